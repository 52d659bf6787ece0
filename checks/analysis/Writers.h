// Has some thread of the launch written the bytes that an access reads?
#pragma once

#include "analysis/LaunchAnalysis.h"

namespace launchlint {

/// Holds only where an earlier write has. For each such write it tries the
/// reader itself, and the one thread that the index points to.
Expr wasWritten(const Access &Read, const LaunchAnalysis &A);

/// That is about the read's first byte, and any order. This holds only where
/// every byte has been written, by the reader or before a barrier.
Expr isWhollyWritten(const Access &Read, const LaunchAnalysis &A);

/// A thread whose read no write of the launch can have come before.
std::optional<Assignment> findUnwritten(const Access &Read, Expr Unwritten,
                                        LaunchAnalysis &A,
                                        const Assignment &Scenario);

} // namespace launchlint
