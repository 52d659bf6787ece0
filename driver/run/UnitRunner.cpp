#include "run/UnitRunner.h"

#include "run/Workers.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace launchlint {

std::vector<UnitResult> UnitRunner::run(ArrayRef<Job> Jobs) {
  std::vector<UnitResult> Done(Jobs.size());
  runInWorkers(
      Jobs.size(),
      {hardware_concurrency(Given.Jobs).compute_thread_count(),
       Given.SecondsPerFile},
      [&](size_t I) {
        return formatv("{0}", toJSON(lintUnit(Jobs[I], Cuda, "",
                                              Given.PlanExperiments, Unsaved)))
            .str();
      },
      [&](size_t I, Expected<std::string> Output) {
        if (Error E = Output
                          ? json::parse<UnitResult>(*Output).moveInto(Done[I])
                          : Output.takeError())
          Done[I].Report.Failure = toString(std::move(E));
      });
  return Done;
}

} // namespace launchlint
