// Gets each job's result, from the cache or from a worker.
#pragma once

#include "run/LintUnit.h"

namespace launchlint {

class UnitRunner {
public:
  UnitRunner(const Settings &Given, const Toolkit &Cuda,
             const Overrides &Unsaved, Project &Sources, WordIndex &Words)
      : Given(Given), Cuda(Cuda), Unsaved(Unsaved), Sources(Sources),
        Words(Words), Stored(Given.UseCache, Unsaved),
        Lowered(Cuda, Unsaved, Stored) {}

  /// Hands over each result in the order of \p Jobs, as soon as it can.
  void run(llvm::ArrayRef<Job> Jobs,
           llvm::function_ref<void(const Job &, UnitResult)> Take);
  /// The unit's own module, as text.
  llvm::Expected<std::string> printModule(const Job &Unit);
  /// Its result has to wait until PyTorch's headers are precompiled.
  bool awaitsPyTorch(const Job &Unit);

private:
  std::string entryFor(const Job &Unit) const;
  std::optional<UnitResult> cached(const Job &Unit);
  void precompileFor(llvm::ArrayRef<const Job *> Jobs);
  std::string lint(const Job &Unit);
  void inWorkers(
      size_t Count, llvm::StringRef Activity, bool MayCancel,
      llvm::function_ref<std::string(size_t)> Task,
      llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done) const;

  const Settings &Given;
  const Toolkit &Cuda;
  const Overrides &Unsaved;
  Project &Sources;
  WordIndex &Words;
  Cache Stored;
  Modules Lowered;
};

} // namespace launchlint
