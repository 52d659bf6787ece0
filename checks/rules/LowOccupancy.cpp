#include "rules/Rules.h"

#include "model/Occupancy.h"
#include "rules/Fixes.h"

namespace launchlint {

void checkLowOccupancy(RuleContext &C) {
  constexpr int LowPercent = 50;
  const Launch &L = C.L;
  const std::optional<Int> Threads = volume(L.Block).constant();
  const std::optional<Int> Dynamic = L.SharedBytes.constant();
  // A grid that cannot fill the GPU anyway is another matter.
  if (!L.Body || !Threads || !Dynamic ||
      volume(L.Grid).range().Hi <= C.arch().SmCount)
    return;
  const int64_t Shared = *Dynamic + L.Body->StaticSharedBytes;
  const CompiledKernel *Compiled = compiledKernel(L, C.Options.PlanExperiments);
  const int Registers = Compiled ? Compiled->Registers : 0;
  const Occupancy Now = occupancyOf(C.arch(), *Threads, Shared, Registers);
  if (Now.BlocksPerSm == 0 || Now.Percent > LowPercent)
    return;
  int Better = 0;
  Occupancy Best = Now;
  for (int Size : {256, 128, 512}) {
    // Shared memory that is sized by the block grows with it.
    const bool PerThread = Shared % *Threads == 0 && Shared / *Threads <= 64;
    const Occupancy Fit =
        occupancyOf(C.arch(), Size,
                    PerThread ? Shared / *Threads * Size : Shared, Registers);
    if (Fit.Percent > Best.Percent)
      std::tie(Better, Best) = std::pair(Size, Fit);
  }
  if (Best.Percent * 2 < Now.Percent * 3 && Now.Percent * 2 > LowPercent)
    return;
  Diagnosis &D =
      C.report(L.Syntax.Block,
               formatv("blocks of {0} threads fill {1}% of an SM on sm_{2}, "
                       "limited by {3}",
                       *Threads, Now.Percent, C.arch().Capability,
                       Now.limiterName()),
               C.anyInputs(1))
          .remark()
          .fact("occupancy", Int(Now.Percent))
          .note(
              L.Syntax.Whole,
              formatv(
                  "{0} blocks with {1} bytes of shared memory each fit at once",
                  Now.BlocksPerSm, Shared));
  if (Compiled)
    D.fact("registers", Int(Registers))
        .note(L.Body->Where,
              formatv("each thread uses {0} registers and spills {1} bytes",
                      Registers, Compiled->SpilledBytes));
  if (Better == 0)
    D.advise(L.Syntax.Whole, Now.LimitedBy == Occupancy::Registers
                                 ? "ask for more blocks an SM with "
                                   "__launch_bounds__, which caps the registers"
                                 : "use less shared memory for each block");
  else
    D.fact("suggestedBlock", Int(Better))
        .fix(changeBlockSize(C, Better,
                             formatv("{0} threads a block would reach {1}%",
                                     Better, Best.Percent)));
}

} // namespace launchlint
