// Faults that no single run shows, since the lengths of the buffers are not
// known. They show when one thing is changed, and the traces are compared.
#pragma once

#include "contract/RunInputs.h"
#include "judge/Runs.h"

namespace launchlint {

struct Comparison {
  Contract &A;
  RunInputs &Given;
  /// What the code takes for granted of its inputs.
  llvm::function_ref<Expr()> Preconditions;
  /// Empty if the run does not end.
  llvm::function_ref<simulate::Traces(simulate::Trial)> Trace;
  std::vector<Observed> &Faults;

  simulate::Trial trialOf(const Assignment &Values,
                          std::vector<Shape> Blocks) const {
    return {.Launch = Given.describe(Values), .Traced = std::move(Blocks)};
  }
  /// A fault of the visit \p Made of \p At, in \p Block.
  Observed faultOf(simulate::Fault::Kind Is, const Assignment &Values,
                   const simulate::Trace &At, simulate::Trace::Visit Made,
                   const Shape &Block = {}) const;
};

/// Trips.cpp: a thread's trips of a grid-stride loop must do what the threads
/// of a larger grid do in one trip each.
void compareTrips(const Comparison &With, const Loop &Each);

// Resizing.cpp
/// If a size ends one access to some elements, it must end the others too.
void compareEnds(const Comparison &With);
/// The accesses to one buffer must step from row to row by the same stride.
void compareStrides(const Comparison &With);
/// A block that makes as many stores as its share has elements must make them
/// all to different ones.
void compareShares(const Comparison &With);

} // namespace launchlint
