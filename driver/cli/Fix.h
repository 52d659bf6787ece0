// --fix and --export-fixes.
#pragma once

#include "gate/Gate.h"

namespace launchlint {

/// Calls \p Lint, and exports or applies its fixes as the options say. Returns
/// what is left to report.
llvm::Expected<GatedResults>
lintAndFix(llvm::function_ref<llvm::Expected<GatedResults>()> Lint);

} // namespace launchlint
