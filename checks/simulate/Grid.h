// Runs the blocks of a launch: one cluster after another, and more at once only
// where they wait for each other.
#pragma once

#include "simulate/Block.h"
#include "simulate/Simulator.h"

namespace launchlint::simulate {

Run runGrid(Compiler &Code, const Trial &Wanted, int64_t MaxSteps,
            std::vector<Context> &Spare);

} // namespace launchlint::simulate
