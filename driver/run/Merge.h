// Joins the reports of translation units that share headers and callers.
#pragma once

#include "support/Results.h"

namespace launchlint {

/// One finding per check and place, the most certain; one row per launch site,
/// the best analysed. Drops unchecked launches that all known callers check.
Results mergeReports(llvm::ArrayRef<const FileReport *> Reports);

/// An unchecked launch whose status a caller in another file could still read.
bool callersMayCheck(const Finding &F);

} // namespace launchlint
