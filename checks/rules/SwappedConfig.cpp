#include "rules/Rules.h"

#include "rules/Fixes.h"

#include "llvm/ADT/StringExtras.h"

namespace launchlint {

namespace {

/// A count of blocks is a size divided by the threads of one block, or by the
/// several items that each of them takes.
std::optional<GridAxis> blockCountAsBlock(const RuleContext &C) {
  const Launch &L = C.L;
  const bool LikeABlock = C.A.always(equal(volume(L.Grid) % WarpSize, 0) &&
                                     volume(L.Grid) <= MaxBlockThreads);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const Expr Threads = L.Grid[Axis];
    std::optional<GridAxis> Divided = findGridAxis(L.Block[Axis], C.A);
    if (!Divided || C.A.axis(Axis) || Threads.is(1) ||
        L.Block[Axis].bare().op() == Op::Min)
      continue;
    const bool PaddedUp = Divided->Extent != Divided->Quotient.operand(0);
    if (Threads.constant()
            ? LikeABlock && C.A.always(equal(Divided->PerBlock % Threads, 0))
            : C.A.alwaysEqual(Divided->PerBlock, Threads) &&
                  (LikeABlock || (PaddedUp && !C.A.isPassed(Threads))))
      return Divided;
  }
  return std::nullopt;
}

/// One name given twice, where a grid of that size leaves work undone.
void checkBlockAsGrid(RuleContext &C) {
  const Launch &L = C.L;
  if (L.Grid != L.Block || !isName(L.Syntax.Grid.text()) ||
      llvm::isDigit(L.Syntax.Grid.text().front()) || !C.shortfall())
    return;
  const Shortfall &Missed = *C.shortfall();
  const Assignment &Values = Missed.Found.Values;
  C.report(L.Syntax.Whole,
           formatv("the block size '{0}' is given as the grid too",
                   L.Syntax.Block.text()),
           {Values.fork(kind::Varying), Missed.Found.Sureness})
      .about(*Missed.Use, Missed.Extent)
      .note(Missed.Use->Where,
            formatv("{0}the launch starts {1}, which is too few",
                    C.with(Values, Missed.Limit), C.shape(Values)))
      .advise(L.Syntax.Grid,
              formatv("size the grid from '{0}'", C.hostText(Missed.Limit)));
}

} // namespace

void checkSwappedConfig(RuleContext &C) {
  const Launch &L = C.L;
  const std::optional<GridAxis> Count = blockCountAsBlock(C);
  const bool Twice = !Count && L.Grid == L.Block && C.A.axis(0) &&
                     C.A.axis(0)->RoundsUp && !C.A.axis(0)->PerBlock.is(1) &&
                     !C.A.alwaysEqual(C.A.axis(0)->PerBlock, L.Block[0]);
  if (!Count && !Twice)
    return checkBlockAsGrid(C);
  const Expr Rejected = !C.A.legal();
  std::optional<Witness> Found =
      C.A.findInputs(Rejected, LaunchAnalysis::Inputs::Ordinary);
  if (!Found && Count && Count->Extent == Count->Quotient.operand(0) &&
      L.Block[0].constant())
    return; // Two fixed sizes that multiply to the total: either can be the
            // block.
  if (!Found)
    Found = C.A.findInputs(Rejected, LaunchAnalysis::Inputs::Extreme);
  const bool Fails = Found.has_value();
  if (!Found)
    Found = C.anyInputs(1);
  if (!Fails || Found->Sureness == Certainty::Extreme)
    Found->Sureness = Certainty::Possible;

  const GridAxis &Divided = Count ? *Count : *C.A.axis(0);
  const std::string Launched = formatv(
      "{0}this starts {1}{2}", C.with(Found->Values, L.Block),
      C.shape(Found->Values),
      Fails ? ", which the GPU rejects"
            : "; the block grows with the data until the GPU rejects it");
  Diagnosis &D = C.report(L.Syntax.Whole,
                          formatv("{0}: the block size is '{1}' divided by "
                                  "{2}, which is a count of blocks",
                                  Twice ? "the grid is given as the block too"
                                        : "grid and block are exchanged",
                                  C.hostText(Divided.Extent),
                                  C.hostText(Divided.PerBlock)),
                          std::move(*Found), Fails ? Rejected : Expr())
                     .note(L.Syntax.Block, Launched);
  if (Twice) {
    D.advise(L.Syntax.Block, formatv("pass {0} as the block size",
                                     C.hostText(Divided.PerBlock)));
    return;
  }
  Fix Exchange{.Where = locate(L.Syntax.Whole),
               .Message = "give the grid first, then the block"};
  // In a wrapper the sizes are parameters, and other callers may have them
  // right.
  const Spelling *Division = C.spelling(Divided.Quotient);
  const bool Named = L.Grid[0].op() == Op::Label && C.spelling(L.Grid[0]) &&
                     L.Syntax.Function.covers(C.spelling(L.Grid[0])->Whole);
  if (L.Syntax.Grid.Exact && L.Syntax.Block.Exact) {
    Exchange.Edits = {replaceWith(L.Syntax.Grid, L.Syntax.Block.text().str()),
                      replaceWith(L.Syntax.Block, L.Syntax.Grid.text().str())};
    Exchange.Safe =
        L.Body && !threadsCooperate(*L.Body) && Divided.RoundsUp &&
        (Named || (Division && L.Syntax.Function.covers(Division->Whole)));
  }
  D.fix(std::move(Exchange));
}

} // namespace launchlint
