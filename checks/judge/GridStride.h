// Loops in which the whole grid steps through the work.
#pragma once

#include "model/Kernel.h"

namespace launchlint {

struct GridStride {
  const Induction *Index = nullptr;
  Expr Test;         ///< Ends the loop, by that index.
  unsigned Axis = 0; ///< The slowest one in its step.
};

std::optional<GridStride> gridStrideOf(const Loop &Each);
Expr inTrip(Expr Value, const Loop &Each, Int Trip);
/// Holds for a thread with work for a second trip; 0 in other kinds of loop.
Expr hasSecondTrip(const Loop &Each);
/// One that some trips of a grid-stride loop may take, and others not.
const LoopExit *earlyExit(const Loop &Each);
/// What an earlier trip has left that goes into the address; null if nothing.
const Leftover *leftoverIn(const Access &Use, const Loop &Each);

} // namespace launchlint
