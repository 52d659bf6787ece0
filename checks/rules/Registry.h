// The list of checks, and running them over a model.
#pragma once

#include "model/Architecture.h"
#include "model/Finding.h"
#include "model/Launch.h"

#include <set>

namespace launchlint {

class RuleContext;

struct Check {
  llvm::StringLiteral Name;
  llvm::StringLiteral Summary;
  void (*Rule)(RuleContext &);
  bool OnByDefault = true;
};

/// In the order that they run: a cause comes before its symptoms.
llvm::ArrayRef<Check> allChecks();

struct RuleOptions {
  std::set<std::string, std::less<>> Enabled;
  bool Strict = false;
  /// Null if neither an option nor the compile command names one.
  const Architecture *Arch = nullptr;
  /// Set for the probe, which needs an experiment for each finding.
  const Planning *PlanExperiments = nullptr;
};

/// Adds the findings of \p P to \p Report, and describes its launches there.
void runRules(const Program &P, const RuleOptions &Options, FileReport &Report);

} // namespace launchlint
