// The launches in other files that one file's code leads to.
#pragma once

#include "link/ModuleSource.h"

namespace launchlint {

/// The other units with a launch that is called, at a few removes, by a
/// function written in \p Own's own file.
std::vector<std::string> launchersCalledBy(const ir::Module &Own,
                                           ModuleSource &Others);

} // namespace launchlint
