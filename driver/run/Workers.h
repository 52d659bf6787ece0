// Runs tasks in child processes, so that a crash or a hang costs one task.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace launchlint {

struct WorkerLimits {
  unsigned Parallel = 1, Seconds = 60;
  /// Asked now and then, if set. True ends all tasks.
  std::function<bool()> IsCancelled;
};

/// Calls \p Task in a forked child for each index below \p Count, and \p Done
/// in this process with what it returned, or with why it did not return.
void runInWorkers(
    size_t Count, const WorkerLimits &Limits,
    llvm::function_ref<std::string(size_t)> Task,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

/// One task in a child, for a worker's own use. It ends with the worker.
llvm::Expected<std::string> runInChild(llvm::function_ref<std::string()> Task);

} // namespace launchlint
