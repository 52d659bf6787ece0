// How the error handlers that the configuration names are called.
#pragma once

#include "project/Project.h"

namespace launchlint {

/// A statement that checks the last error with the first of them that the
/// unit's files have, such as "finishLaunch();"; empty if they have none.
std::string launchCheckFor(const Job &Unit, const Overrides &Unsaved);

} // namespace launchlint
