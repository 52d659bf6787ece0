// Ordinary values for the indices and lengths that a kernel reads from its
// input, for faults that nearly any data shows.
#pragma once

#include "model/Kernel.h"
#include "model/Traversal.h"

namespace launchlint {

/// The integers in \p Roots that come from a buffer that the kernel only reads,
/// and decide more than a branch.
ExprSet givenDataIn(const Kernel &K, llvm::ArrayRef<Expr> Roots);
/// Whether all threads of a block read it from one place.
bool isBlockWide(Expr Data);
/// Whatever data the two offsets hold, both hold it, for all threads alike.
bool shareBlockWideData(const Kernel &K, const Access &First,
                        const Access &Second);

/// \p Scenario with a small index for each of \p Data that has no value yet.
Assignment withSampleIndices(const Assignment &Scenario, const ExprSet &Data);
/// \p Scenario with \p Length for each of \p Data. Neighbours in one buffer are
/// offsets, and lie that far apart.
Assignment withSampleLengths(const Assignment &Scenario, const ExprSet &Data,
                             Int Length);

} // namespace launchlint
