// `launchlint probe`: lints, then puts each finding to the test on a GPU.
#pragma once

#include "gate/Gate.h"

namespace launchlint {

struct ProbeSettings {
  std::vector<std::string> Program; ///< To run and watch; empty for none.
  bool Sweep = false;
  bool DryRun = false; ///< Plan the experiments and run none.
  unsigned SecondsPerTrial = 20;
};

/// Fails before it reports anything if there is no GPU or no nvcc.
llvm::Expected<GatedResults> probePaths(llvm::ArrayRef<std::string> Paths,
                                        Settings Lint, const GateSettings &Gate,
                                        const ProbeSettings &Given);

} // namespace launchlint
