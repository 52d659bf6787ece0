// Runs an instrumented kernel and reads what it has logged.
#pragma once

#include "runtime_probe/replay/LoadedKernel.h"

namespace launchlint::probe {

/// \p Target is the address of the replay's target region.
void runTraced(LoadedKernel &Kernel, const Watchpoint &Watched,
               cuda::Address Target, Outcome &Result);

} // namespace launchlint::probe
