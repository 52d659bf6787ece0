// Decides which findings count: NOLINT comments, the baseline and the diff.
#pragma once

#include "project/Settings.h"
#include "support/Files.h"
#include "support/Results.h"

namespace launchlint {

struct GateSettings {
  std::string Baseline, WriteBaseline, Diff;
  bool UnusedNoLint = false;
  /// Leaves the configuration's baseline unread.
  bool NoBaseline = false;
  /// Told the findings that are sure to count, as their files finish. That is
  /// none where a baseline or a revision has a say.
  std::function<void(llvm::ArrayRef<Finding>)> OnSettled;
};

struct GatedResults : Results {
  /// Lines for the summary, such as the stale entries of a baseline.
  std::string Account;
  /// What was held back or written, as in "3 findings in the baseline".
  std::vector<std::string> HeldBack;
  /// A baseline or a revision has said what is new.
  bool IsCompared = false;
};

/// `lintPaths`, less the findings that do not count, and with fingerprints. A
/// bad baseline or revision fails before any file is linted.
llvm::Expected<GatedResults> lintThroughGate(llvm::ArrayRef<std::string> Paths,
                                             const Settings &Given,
                                             const GateSettings &Gate,
                                             const Overrides &Unsaved = {});

} // namespace launchlint
