// Which findings the base revision has too.
#pragma once

#include "gate/Revision.h"
#include "project/Settings.h"
#include "support/Results.h"

namespace launchlint {

struct Comparison {
  /// For each finding.
  std::vector<bool> IsOld;
  /// Why some may count although they are not new; a line each.
  std::vector<std::string> Doubts;
};

/// Lints \p Base, and matches its findings with those of \p Run as a baseline's
/// are matched.
llvm::Expected<Comparison> compare(const Results &Run, const Revision &Base,
                                   Settings Given, const Overrides &Unsaved);

} // namespace launchlint
