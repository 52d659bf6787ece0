// What the probe is told of a finding, so that it can plan an experiment.
#pragma once

#include "contract/Contract.h"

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
  /// In a race, the other thread's access and its indices.
  const Access *Theirs = nullptr;
  Dim3 TheirBlock = {}, TheirThread = {};
  const WarpOperation *Exchange = nullptr;
  /// A barrier that the thread reaches, and a thread that stays away.
  const Barrier *Waits = nullptr;
  Dim3 Absent = {};
  /// Of a fault that a run has shown: the byte that was touched, and the data
  /// that was made up for each region.
  std::optional<int64_t> Offset = {};
  std::vector<std::vector<Poke>> Data = {};
  const Assertion *Failed = nullptr;
  const Loop *Drifting = nullptr;   ///< Its moves of pointers add up.
  const HostEvent *Event = nullptr; ///< What the host does wrong.
};

/// Null unless the probe has compiled the kernel of \p L.
inline const CompiledKernel *compiledKernel(const Launch &L,
                                            const Planning *Given) {
  if (!Given || !L.Body)
    return nullptr;
  const auto Found =
      Given->Compiled.find({locate(L.Body->Where).File, L.Body->MangledName});
  return Found == Given->Compiled.end() ? nullptr : &Found->second;
}

/// The probe's planners, which are called while the model is alive.
struct Planners {
  Experiment (*ForFinding)(const Finding &, const Evidence &, Contract &,
                           const Planning &);
  LaunchPlan (*ForLaunch)(Contract &, const Planning &);
};

} // namespace launchlint
