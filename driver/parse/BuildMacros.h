// The values that a project's build files give to macros.
#pragma once

#include "project/Project.h"

#include <set>

namespace launchlint {

/// A `-DNAME=VALUE` for each of \p Names that a build file in a folder above
/// \p Unit spells out. The files that were read go into \p Read.
std::vector<std::string>
macrosFromBuildFiles(const Job &Unit, const std::set<std::string> &Names,
                     const Overrides &Unsaved, FileHashes &Read);

} // namespace launchlint
