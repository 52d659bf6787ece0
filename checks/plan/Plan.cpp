#include "plan/Plan.h"

namespace launchlint {

std::optional<Experiment> planExperiment(const Finding & /*Found*/,
                                         const Evidence & /*Why*/,
                                         LaunchAnalysis &Analysis) {
  const Launch &L = Analysis.launch();
  return L.Body ? std::optional(Experiment{L.Body->MangledName}) : std::nullopt;
}

} // namespace launchlint
