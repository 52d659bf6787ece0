// A launcher is linted as if any input could reach it. Where other files call
// it, they have the last word, as callers in its own file do.
#pragma once

#include "run/Neighbours.h"
#include "run/UnitRunner.h"

namespace launchlint {

/// Lints each job again together with each of its callers, and drops from
/// \p Done the findings whose inputs none of them can pass.
void applyCallers(llvm::ArrayRef<Job> Jobs,
                  llvm::MutableArrayRef<UnitResult> Done, Project &Sources,
                  Neighbours &Nearby, UnitRunner &Runner);

} // namespace launchlint
