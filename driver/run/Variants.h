// A file reads differently for the host and the device, and under other macros.
// This lints each launch in the first variant that has it, and again for each
// other architecture of the build that may read it differently.
#pragma once

#include "lint/Lint.h"
#include "run/ProjectModules.h"

namespace launchlint {

/// Every launch in the file's text gets a row, also one that no variant has.
FileReport lintVariants(const Job &Unit, const LoweredUnit &Own,
                        ProjectModules &Others, LintOptions Options);

} // namespace launchlint
