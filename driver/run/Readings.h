// A file reads differently for the host and the device, and under other macros.
// This lints each launch in the first reading that has it, and again for each
// other architecture of the build that may read it differently.
#pragma once

#include "lint/Lint.h"
#include "run/Surroundings.h"

namespace launchlint {

/// Every launch in the file's text gets a row, also one that no reading has.
FileReport lintReadings(const Job &Unit, const LoweredUnit &Own,
                        Surroundings &Around, LintOptions Options);

} // namespace launchlint
