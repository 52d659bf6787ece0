// What it takes for a launch to reach every element that its kernel means to,
// as a condition on all inputs.
#pragma once

#include "judge/Layout.h"

namespace launchlint {

/// Holds where more blocks or threads would find work that none of the launch's
/// own does, or where the grid or whole vectors stop short of a size.
Expr mayFallShort(const Access &Use, const Contract &A);

/// Where `mayFallShort` does not speak for an index of the access: holds for a
/// thread beyond the launch that may find work of its own.
struct Surplus {
  /// The guard depends on the index, in a way that is not read as a limit.
  Expr PassesGuard = 0;
  /// Nothing in the kernel or the launch says where the work ends.
  Expr HasNoEnd = 0;
};
Surplus surplusThreads(const Access &Use, const Contract &A);

/// The test that keeps threads from the access as \p Index grows.
std::optional<UpperBound> limitOn(Expr Index, unsigned Axis, const Access &Use,
                                  const Contract &A, const Assignment &S);

/// Holds if a later iteration or block takes each position that \p Index would
/// give from \p Size on, as in a grid-stride loop.
Expr othersTakeOver(Expr Index, Expr Size, const UpperBound &Bound,
                    const Launch &L, const Assignment &S);

/// For a write with no guard: a length that is allocated, told to the kernel
/// and put into the grid. None if there is none.
Expr toldLength(const Access &Use, const Contract &A);

/// The index of an access to n / 4 elements of a type four times as wide.
std::optional<Coordinate> wholeVectors(const Access &Use, const Contract &A,
                                       const Assignment &S);

/// Holds where one block starts among the elements of the one before.
Expr blocksOverlap(const UpperBound &Bound, const Launch &L);

} // namespace launchlint
