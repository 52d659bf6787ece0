// Gets each job's result, from the cache or from a worker.
#pragma once

#include "run/Cache.h"

namespace launchlint {

class UnitRunner {
public:
  UnitRunner(const Settings &Given, const Toolkit &Cuda,
             const Overrides &Unsaved)
      : Given(Given), Cuda(Cuda), Unsaved(Unsaved),
        Stored(Given.UseCache, Unsaved) {}

  /// The results are in the order of \p Jobs.
  std::vector<UnitResult> run(llvm::ArrayRef<Job> Jobs);

private:
  struct Prelude {
    /// Empty if it is not precompiled.
    std::string File;
    std::map<std::string, uint64_t> Inputs;
  };
  using Arguments = std::vector<std::string>;

  std::string entryFor(const Job &Unit) const;
  void precompile(llvm::ArrayRef<const Job *> Jobs);
  std::vector<UnitResult>
  inWorkers(size_t Count, llvm::StringRef Activity,
            llvm::function_ref<UnitResult(size_t)> Task) const;

  const Settings &Given;
  const Toolkit &Cuda;
  const Overrides &Unsaved;
  Cache Stored;
  std::map<Arguments, Prelude> Preludes;
};

} // namespace launchlint
