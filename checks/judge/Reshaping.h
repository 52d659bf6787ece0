// Finds output that a launch leaves out, by running it in other shapes. What a
// kernel writes must not depend on how many threads it is given.
#pragma once

#include "simulate/Simulator.h"

namespace launchlint {

/// \p Run runs a trial with the launch's kernel. `Offset` is the first byte
/// that is left out, and `Name` says which shape writes it.
std::optional<simulate::Fault> findNeverWritten(
    simulate::Trial Given, bool MayGrowBlock,
    llvm::function_ref<simulate::Run(const simulate::Trial &)> Run);

} // namespace launchlint
