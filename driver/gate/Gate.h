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
};

struct GatedResults : Results {
  /// What was held back or written, a line each, for the summary.
  std::string Account;
};

/// `lintPaths`, less the findings that do not count, and with fingerprints. A
/// bad baseline or revision fails before any file is linted.
llvm::Expected<GatedResults> lintThroughGate(llvm::ArrayRef<std::string> Paths,
                                             const Settings &Given,
                                             const GateSettings &Gate,
                                             const Overrides &Unsaved = {});

} // namespace launchlint
