#include "model/Experiment.h"

#include "model/Architecture.h"

#include "llvm/Support/MathExtras.h"

namespace launchlint {

std::optional<Replay> Resizing::apply(Replay Run, int64_t Threads) const {
  Geometry &Config = Run.Config;
  const int64_t Before = Config.Block[Axis];
  const int64_t Others = Config.Block.volume() / Before;
  if (Threads <= 0 || Threads > MaxThreads || Threads % Others != 0)
    return std::nullopt;
  const int64_t After = Threads / Others;
  Config.Block[Axis] = After;
  if (GridFollows)
    Config.Grid[Axis] =
        llvm::divideCeilSigned(Config.Grid[Axis] * Before, After);
  // Dynamic shared memory may or may not be per thread: more is safe for both.
  Config.SharedBytes *= llvm::divideCeilSigned(After, Before);
  if (Config.Grid[Axis] > MaxGridDim[Axis] ||
      Config.SharedBytes >
          std::max<int64_t>(Run.SharedOptIn, DefaultSharedBytes))
    return std::nullopt;
  return Run;
}

} // namespace launchlint
