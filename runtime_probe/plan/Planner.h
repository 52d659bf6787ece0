// The kinds of experiment, each laid out for one finding.
#pragma once

#include "contract/Situation.h"
#include "runtime_probe/plan/Plan.h"

namespace launchlint {

inline Experiment noExperiment(std::string Why) {
  return {.Setting = std::move(Why)};
}

class Planner {
public:
  Planner(const Finding &Found, const Evidence &Why, Contract &A,
          const Planning &Given);

  using Recipe = Experiment (Planner::*)();
  /// With an instrumented copy to fall back on, where the finding has a place.
  Experiment plan(Recipe Make);

  // The configuration.
  Experiment rejection();
  Experiment forcedRejection();
  Experiment sharedMemorySize();

  // Addresses.
  Experiment overrun();
  Experiment overflow();
  Experiment misalignment();
  Experiment hostPointer();

  // Results.
  Experiment race();
  Experiment barrier();
  Experiment coverage();
  Experiment wrongLayout();
  Experiment brokenReduction();

  Experiment traceOnly();

  // The host's part.
  Experiment overtaking();
  Experiment transfer();
  Experiment wrongArgument();

  // Speed.
  Experiment partialWarp();
  Experiment timing();

private:
  /// The launch as written is the subject; \p Detail adds to its arguments.
  Experiment start(Method How, const std::string &Detail = "") const;
  Experiment sanitized(Method How) const;
  Experiment countLostElements();
  Experiment drift();
  std::optional<Tracing> tracing();
  Sought sought() const;
  /// False if the copy cannot tell where the array is.
  bool watchElement(Tracing &Traced);
  void addClusterControls(Experiment &Plan) const;
  /// Whether threads that the model can name all affect the output.
  Experiment lostThreads(int64_t GoodThreads);
  void addEvenSizes(Experiment &Plan);
  std::optional<Control> largerGrid(const Replay &Subject);

  /// The region of the access at fault.
  std::optional<int64_t> target() const;
  /// The bytes that the target is taken to have.
  Expr extent() const;
  bool hasEdits() const;

  const Finding &Found;
  const Evidence &Why;
  Contract &A;
  const Launch &L;
  Situation Now;
  Replay AsWritten;
  int64_t MaxThreads; ///< That a block of this kernel may have.
};

/// Such as "with n = 1000, m = 600 and DETAIL"; empty if there is nothing.
std::string describeArguments(const Launch &L, const Replay &Run,
                              const std::string &Detail);

} // namespace launchlint
