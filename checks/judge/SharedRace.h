// Witnesses of races in shared memory, where data decides part of the way.
#pragma once

#include "contract/OtherThread.h"

namespace launchlint {

/// An index that is data and nothing else may name any element, such as the
/// first, as long as the other side's index is followed.
Access withDataIndexAtStart(const Access &Use, const Access &Other);

/// A test on data that guards a barrier is passed by the whole block at times,
/// as in a loop that takes work from a queue.
Expr withoutBlockWideTests(const Kernel &Body, const Access &Use,
                           const Access &Other);

/// Where both sides take their index from data, the indices may be distinct by
/// contract.
bool meetsAtAnyIndex(const Kernel &Body, const Access &Write,
                     const Access &Read);

/// \p Fault between the first two trips of a loop that data ends. The whole
/// block goes round again at times, or the loop would not be there. None if no
/// such loop holds both accesses.
Expr inFirstTwoTrips(const Kernel &Body, const Access &Theirs,
                     const Access &Own, OtherThread &Writer, Expr Fault);

/// One reader against every writer is a far smaller search.
std::optional<Assignment> findRacingPair(Contract &A, const Assignment &S,
                                         Expr Reads, Expr Fault);

} // namespace launchlint
