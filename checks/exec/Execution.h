// Runs an entry point, and again whenever a launch proves to rest on code that
// had not been loaded.
#pragma once

#include "exec/Environment.h"
#include "exec/Launcher.h"

namespace launchlint {

/// In a library, the callers of a function this large are not worth their cost.
inline constexpr uint64_t CostlySteps = 15'000;

struct Execution {
  /// Owns every expression here. Only the newest Execution may be used.
  ExprArena Arena;
  Program Model;
  std::vector<LaunchOrigin> Origins;
  uint64_t Steps = 0; ///< Of the host code.
  bool RanOutOfSteps = false;
};

enum class Depth : uint8_t {
  /// A trial: no kernel is run, and the effort for each site is not counted.
  HostOnly,
  WithKernels,
};

std::unique_ptr<Execution> execute(Environment &Env, const ir::Function &Entry,
                                   Depth Wanted);
/// For a caller in another file: it is not worth following for its values.
bool isTooLarge(Environment &Env, const ir::Function &Entry);
/// Enough to see whether the launches are checked: only the calls that lead to
/// them are followed.
std::unique_ptr<Execution> executeForStatus(Environment &Env,
                                            const ir::Function &Entry);

} // namespace launchlint
