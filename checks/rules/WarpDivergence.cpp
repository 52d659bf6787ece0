#include "rules/Rules.h"

#include "rules/Warp.h"

namespace launchlint {

void checkWarpDivergence(RuleContext &C) {
  constexpr unsigned CostlyArm = 8, CostlyAlone = 100, FewLanes = 2;
  if (!C.L.Body)
    return;
  for (const Branch &Split : C.L.Body->Branches) {
    const bool Repeated = Split.Condition.has(kind::Counter);
    if (std::min(Split.ThenCost, Split.ElseCost) < CostlyArm &&
        std::max(Split.ThenCost, Split.ElseCost) <
            (Repeated ? CostlyArm : CostlyAlone))
      continue;
    // A boundary guard splits one warp; this must split the first and the last.
    std::optional<Assignment> Found;
    unsigned Taken = 0;
    const bool SplitsAll = llvm::all_of(
        std::array{Chooser(preferLastThread), Chooser(preferLow)},
        [&](Chooser Choose) {
          Found = C.A.findThreadIn(C.A.scenarios().back(),
                                   Split.Guard && C.A.started(kind::ThreadIdx),
                                   Choose);
          std::optional<Lanes> Outcomes =
              Found ? evaluateWarp(Split.Condition, Split.Guard, C.L, *Found)
                    : std::nullopt;
          Taken = Outcomes ? llvm::count(*Outcomes, std::optional<Int>(1)) : 0;
          return Outcomes && Taken > 0 && Taken < activeLanes(*Outcomes);
        });
    if (!SplitsAll || Taken <= FewLanes || Taken >= WarpSize - FewLanes ||
        Found->at(volume(C.L.Block)) <= WarpSize)
      continue;
    const double Serial = Split.ThenCost + Split.ElseCost;
    const double Sorted =
        (Split.ThenCost * Taken + Split.ElseCost * (WarpSize - Taken)) /
        double{WarpSize};
    C.report(Split.Where,
             formatv("this branch splits every warp: {0} of 32 lanes take it "
                     "while the rest wait",
                     Taken),
             C.J.observe(std::move(*Found), Split.Guard + volume(C.L.Block)),
             Split.Guard)
        .remark()
        .fact("predictedSlowdown", llvm::json::Value(Serial / Sorted))
        .note(C.L.Syntax.Whole,
              formatv("the branch takes about {0:F1} times as long as it would "
                      "if whole warps agreed",
                      Serial / Sorted))
        .advise(
            Split.Where,
            "arrange the work so that neighbouring threads take the same side");
    return;
  }
}

} // namespace launchlint
