// One mistake often breaks several obligations: a swapped stride also leaves
// the buffer. Each check reports what it sees. Afterwards, this marks the
// findings that only show what another's fault leads to.
#pragma once

#include "model/Kernel.h"

namespace launchlint {

class Diagnosis;
class RuleContext;

/// What a fault makes go wrong.
struct Effects {
  /// A mistake can only explain findings of the kinds after its own.
  enum Mistake : uint8_t {
    GridForBlock,
    BlockSize,
    WrappedSize,
    SharedSize,
    Pitch,
    Stride,
    WrappedIndex,
    Axis,
    Distribution, ///< Of the elements among the threads.
    Overrun,
    SplitBarrier,
    Nothing,
  };
  Mistake Is = Nothing;
  /// The accesses whose index it makes wrong.
  std::vector<const Access *> Misplaced = {};
  /// Holds for the threads that it leads astray.
  Expr Astray = {};
};

/// The accesses that place a thread in the whole grid. A slip in the launch's
/// shape or in the formula of that place misplaces them all.
std::vector<const Access *> placedInGrid(RuleContext &C);

/// Sets Finding::FollowsFrom.
void traceConsequences(RuleContext &C);
/// The same for a cause that has been found since.
void traceConsequencesOf(RuleContext &C, const Diagnosis &Cause);

} // namespace launchlint
