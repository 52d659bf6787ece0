// The list of checks, and running them over a model.
#pragma once

#include "model/Architecture.h"
#include "model/Finding.h"
#include "model/Launch.h"

#include <map>
#include <set>

namespace launchlint {

class RuleContext;
struct Simulation;

struct Check {
  llvm::StringLiteral Name;
  llvm::StringLiteral Summary;
  void (*Rule)(RuleContext &);
  bool OnByDefault = true;
};

llvm::ArrayRef<Check> allChecks();

using GivenValues = std::map<std::string, int64_t>;

struct RuleOptions {
  std::set<std::string, std::less<>> Enabled;
  bool Strict = false;
  /// Null if neither an option nor the compile command names one.
  const Architecture *Arch = nullptr;
  /// Set for the probe, which needs an experiment for each finding.
  const Planning *PlanExperiments = nullptr;
  /// The file includes PyTorch, so fixes may use its macros.
  bool UsesPyTorch = false;
  /// Compiled with --default-stream per-thread.
  bool HasPerThreadStreams = false;
  /// The oldest that the build is for; null if it names none.
  const Architecture *OldestArch = nullptr;
  /// The statement that calls a handler which the configuration names.
  std::string LaunchCheck;
  /// The user asks about these launches, and may give values by name.
  bool Inspects = false;
  GivenValues Given;
};

/// The findings for one launch in one calling context. With \p Runs, its
/// kernel is also run.
std::vector<Finding> runRules(RuleContext &C, llvm::StringRef EntryPoint,
                              const Simulation *Runs);

} // namespace launchlint
