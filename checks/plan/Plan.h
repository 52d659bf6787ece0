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

/// None if the check has no experiment or the kernel cannot be replayed.
std::optional<Experiment> planExperiment(const Finding &Found,
                                         const Evidence &Why,
                                         LaunchAnalysis &Analysis);

} // namespace launchlint
