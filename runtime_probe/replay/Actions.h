// Carries out a trial on the first GPU.
#pragma once

#include "runtime_probe/Trial.h"

namespace launchlint::probe {

Observation carryOut(const Trial &Wanted);

} // namespace launchlint::probe
