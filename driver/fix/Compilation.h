// Whether fixed text still parses, in every build and includer.
#pragma once

#include "model/Finding.h"
#include "project/Settings.h"
#include "support/Files.h"

namespace launchlint {

/// Those of \p Fixes that bring a new parse error, each with that error. They
/// apply to \p Draft, and do not overlap.
llvm::Expected<std::map<const Fix *, std::string>>
findBreaking(llvm::ArrayRef<const Fix *> Fixes, const Settings &Given,
             const Overrides &Draft);

} // namespace launchlint
