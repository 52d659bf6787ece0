// Chooses the inputs that a launch is run with, and decides which of the faults
// that the runs show are evidence. A made-up value is never the reason for one.
#pragma once

#include "judge/Judge.h"
#include "simulate/Simulator.h"

#include <set>

namespace launchlint {

/// What the runs of one launch have taken, over all its calling contexts.
struct RunEffort {
  int64_t Steps = 0, StepsToConfirm = 0;
  std::map<std::pair<const ir::Function *, Shape>, unsigned> Contexts;
  /// The comparisons that have been made; for one of trips, the loop's offset.
  std::set<int64_t> Compared;
};

struct Simulation {
  simulate::Simulator &Engine;
  const ir::Function &Kernel;
  RunEffort &Effort;
  /// The user has asked about this launch: it gets more steps, and is run even
  /// if all of it is proved.
  bool IsInspected = false;
  /// The user has given its sizes, so no precondition rules a fault out.
  bool HasGivenSizes = false;
  bool KeepsData = false;
};

struct Observed {
  simulate::Fault Seen;
  /// None if other inputs or other data do not show it too.
  std::optional<Witness> Found = {};
  std::vector<std::vector<Poke>> Data = {};
  const Buffer *Target = nullptr; ///< If it is in a region.
  // What a comparison of traces has changed.
  const Loop *In = nullptr;
  Expr Size = {}, WrongSize = {};
  bool IsScaledDown = false; ///< The runs were smaller than the witness.
};

struct RunResults {
  RunTally Tally;
  std::vector<Observed> Faults;
};

/// \p Values, with the indices of the thread that has this rank.
Assignment withThread(const Launch &L, Assignment Values, const Shape &Block,
                      unsigned Rank);

/// With \p MayFallShort it also looks for output that no thread writes.
RunResults runLaunch(const Program &P, Contract &A, Judge &J,
                     const Simulation &With, bool MayFallShort);

/// Whether runs with these values end, and show nothing amiss. \p OfRace lets
/// poison pass, which has no bearing on whether two threads meet.
bool runsFlawlessly(const Program &P, Contract &A, Judge &J,
                    const Simulation &With, const Assignment &Values,
                    bool OfRace);

} // namespace launchlint
