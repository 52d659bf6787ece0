// The values of `inspect --with`.
#pragma once

#include "model/Launch.h"
#include "rules/Registry.h"

namespace launchlint {

/// Makes them a condition of the launch. Gives a name that the launch has no
/// value for; empty if there is none.
std::string pinValues(const GivenValues &Given, const Program &P, Launch &L);

} // namespace launchlint
