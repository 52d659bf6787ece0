// Experiments that time a kernel: against its fix, and over block sizes.
#pragma once

#include "runtime_probe/Verdict.h"

namespace launchlint::probe {

Verdict judgeTiming(const Case &C, Bench &Gpu);

struct SweepPoint {
  Geometry Config;
  double Milliseconds = 0, Spread = 0;
  int64_t Occupancy = 0;
  bool AsWritten = false;
  bool Suggested = false; ///< By the occupancy API.

  static void fields(auto &Self, auto Field) {
    Field("configuration", Self.Config);
    Field("milliseconds", Self.Milliseconds);
    Field("spread", Self.Spread);
    Field("occupancy", Self.Occupancy);
    Field("asWritten", Self.AsWritten);
    Field("suggested", Self.Suggested);
  }
};

/// Times the usual block sizes, by rising size. Those under which the kernel
/// gives another output are left out.
llvm::Expected<std::vector<SweepPoint>> sweep(const LaunchPlan &Plan,
                                              const std::string &Module,
                                              const CompiledKernel &Uses,
                                              Bench &Gpu);

} // namespace launchlint::probe
