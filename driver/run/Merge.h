// Joins the reports of translation units that share headers and callers.
#pragma once

#include "support/Results.h"

namespace launchlint {

/// One finding per check, place and launch, the most certain; one row per
/// launch.
Results mergeReports(llvm::ArrayRef<FileReport> Reports);

} // namespace launchlint
