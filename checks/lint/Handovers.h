// A kernel's address may be handed to a launcher whose code is not in the
// project. Nothing is known of that launch, but it must have a row.
#pragma once

#include "link/Linker.h"
#include "model/Finding.h"

namespace launchlint {

/// A row for each call in the linted file that gives a kernel to such code.
std::vector<LaunchRow> findHandovers(Linker &Link);

} // namespace launchlint
