// --fix and --export-fixes.
#pragma once

#include "gate/Gate.h"

namespace launchlint {

using Linting = llvm::function_ref<llvm::Expected<GatedResults>()>;

/// Calls \p Lint, and exports or applies its fixes as the options say. Returns
/// what is left to report. \p Last, if given, makes that report, and is called
/// just once.
llvm::Expected<GatedResults> lintAndFix(Linting Lint, Linting Last = {});

} // namespace launchlint
