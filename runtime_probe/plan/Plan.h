// Turns a finding's witness into an experiment for the probe.
#pragma once

#include "judge/Evidence.h"

namespace launchlint {

/// Uses the sizes that a watched program used, where they show the fault.
Experiment planExperiment(const Finding &Found, const Evidence &Why,
                          Contract &Analysis, const Planning &Given);

/// For a launch whose kernel was modelled, and that some scenario reaches.
LaunchPlan planLaunch(Contract &Analysis, const Planning &Given);

} // namespace launchlint
