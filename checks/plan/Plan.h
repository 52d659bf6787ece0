// Turns a finding's witness into an experiment for the probe.
#pragma once

#include "analysis/LaunchAnalysis.h"

namespace launchlint {

/// What a rule found, while the model is still alive.
struct Evidence {
  /// The inputs; for a fault of one thread, its indices and counters too.
  Assignment Values;
  /// Holds under those values and describes the fault. It is in terms of the
  /// host's values alone for a fault of the configuration.
  Expr Fault = {};
  const Access *Use = nullptr; ///< The access at fault, if one is.
  /// The bytes of its buffer that are taken to exist or to need handling.
  Expr Extent = {};
};

/// Uses the sizes that a watched program used, where they show the fault.
Experiment planExperiment(const Finding &Found, const Evidence &Why,
                          LaunchAnalysis &Analysis, const Planning &Given);

/// Null unless the probe has compiled the kernel of \p L.
const CompiledKernel *compiledKernel(const Launch &L, const Planning *Given);

/// For a launch whose kernel was modelled, and that some scenario reaches.
LaunchPlan planLaunch(LaunchAnalysis &Analysis, const Planning &Given);

} // namespace launchlint
