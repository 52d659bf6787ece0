// Gets each job's result, from the cache or from a worker.
#pragma once

#include "parse/LintUnit.h"

namespace launchlint {

class UnitRunner {
public:
  UnitRunner(const Settings &Given, const Toolkit &Cuda,
             const Overrides &Unsaved)
      : Given(Given), Cuda(Cuda), Unsaved(Unsaved) {}

  /// The results are in the order of \p Jobs.
  std::vector<UnitResult> run(llvm::ArrayRef<Job> Jobs);

private:
  const Settings &Given;
  const Toolkit &Cuda;
  const Overrides &Unsaved;
};

} // namespace launchlint
