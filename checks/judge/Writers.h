// Has some thread of the launch written the bytes that an access reads?
#pragma once

#include "contract/Contract.h"

namespace launchlint {

/// Holds only where an earlier write has. For each such write it tries the
/// reader itself, and the one thread that the index points to.
Expr wasWritten(const Access &Read, const Contract &A);

/// That is about the read's first byte, and any order. This holds only where
/// every byte has been written, by the reader or before a barrier.
Expr isWhollyWritten(const Access &Read, const Contract &A);

/// A thread whose read no write of the launch can have come before.
std::optional<Assignment> findUnwritten(const Access &Read, Expr Unwritten,
                                        Contract &A,
                                        const Assignment &Scenario);

} // namespace launchlint
