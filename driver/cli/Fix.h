// --fix and --export-fixes.
#pragma once

#include "cli/Options.h"
#include "gate/Gate.h"

namespace launchlint {

/// Lints, and exports or applies the fixes as the options say. Returns what is
/// left to report. \p Last, if given, makes that report, and is called just
/// once.
llvm::Expected<GatedResults>
lintAndFix(const Options &Given,
           llvm::function_ref<llvm::Expected<GatedResults>()> Last = {});

/// The standard output has a diff in place of the report.
bool printsDiff(const Options &Given);

} // namespace launchlint
