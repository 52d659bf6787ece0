// Which findings a change is answerable for.
#pragma once

#include "gate/Changes.h"
#include "project/Settings.h"
#include "support/Results.h"

namespace launchlint {

/// For each finding of \p Run, whether it is in changed code or is new. The
/// second test lints the old text too: a fault often comes from a line that is
/// in neither the launch nor the kernel, such as a `#define` or a removed
/// check.
llvm::Expected<std::vector<bool>> blameOnChanges(const Results &Run,
                                                 const Changes &Diff,
                                                 Settings Given,
                                                 const Overrides &Unsaved);

} // namespace launchlint
