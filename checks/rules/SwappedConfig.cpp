#include "rules/Rules.h"

#include "rules/Fixes.h"

#include "llvm/ADT/StringExtras.h"

namespace launchlint {

namespace {

bool isLikeABlock(const Contract &A, Expr Count) {
  return A.always(equal(Count % WarpSize, 0) && Count <= MaxBlockThreads);
}

/// A fixed quotient, such as half a tile, says nothing of where the data went.
bool gridIsDivided(const Contract &A, unsigned Axis) {
  return A.axis(Axis) && (!A.launch().Grid[Axis].constant() ||
                          A.launch().Block[Axis].constant());
}

/// A count of blocks is a size divided by the threads of one block, or by the
/// several items that each of them takes.
std::optional<GridAxis> blockCountAsBlock(const Contract &A) {
  const Launch &L = A.launch();
  const bool LikeABlock = isLikeABlock(A, volume(L.Grid));
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const Expr Threads = L.Grid[Axis];
    std::optional<GridAxis> Divided = findGridAxis(L.Block[Axis], A);
    if (!Divided || gridIsDivided(A, Axis) || Threads.is(1) ||
        L.Block[Axis].bare().op() == Op::Min)
      continue;
    const bool PaddedUp = Divided->Extent != Divided->Quotient.operand(0);
    if (Threads.constant()
            ? LikeABlock && A.always(equal(Divided->PerBlock % Threads, 0))
            : A.alwaysEqual(Divided->PerBlock, Threads) &&
                  (LikeABlock || (PaddedUp && !A.isPassed(Threads))))
      return Divided;
  }
  return std::nullopt;
}

Fix exchange(const LaunchSyntax &Syntax) {
  Fix Exchanged{.Where = locate(Syntax.Whole),
                .Message = "give the grid first, then the block"};
  if (Syntax.Grid.Exact && Syntax.Block.Exact)
    Exchanged.Edits = {replaceWith(Syntax.Grid, Syntax.Block.text().str()),
                       replaceWith(Syntax.Block, Syntax.Grid.text().str())};
  return Exchanged;
}

/// A loop that starts at threadIdx shows which block the kernel expects.
bool stepsThroughBlockBy(const RuleContext &C, Expr Step) {
  return C.L.Body && llvm::any_of(C.L.Body->Loops, [&](const Loop &Over) {
           return llvm::any_of(Over.Inductions, [&](const Induction &Index) {
             return Index.Changes == Induction::Adds &&
                    Index.Start.bare() == C.L.ThreadIdx[0] &&
                    C.A.alwaysEqual(Index.Step, Step) &&
                    !Index.Step.has(kind::GridDim | kind::BlockDim) &&
                    contains(Over.Guard, Index.Value);
           });
         });
}

/// What shows that a grid of a block's size was meant as the block.
std::string signInValues(const RuleContext &C) {
  const Launch &L = C.L;
  const Expr Threads = volume(L.Block), Blocks = volume(L.Grid);
  if (!isLikeABlock(C.A, Blocks) || C.A.axis(0) || C.A.axis(1))
    return "";
  if (Threads.is(1) && L.Body && (L.Body->Reads & kind::BlockIdx) == 0 &&
      llvm::any_of(L.Body->Accesses, [](const Access &Use) {
        return Use.Offset.has(kind::threadIdx(0));
      }))
    return "a block has one thread, and the kernel indexes by threadIdx alone";
  if (Threads.constant() && !Threads.is(1))
    return "";
  const ExprSet Sources = symbolsOf(Threads, kind::OfHost);
  if (Blocks.constant() && Sources.size() == 1 &&
      Sources.front().symbol().Name == "multiProcessorCount")
    return "the block size comes from the number of SMs";
  if (stepsThroughBlockBy(C, Blocks))
    return formatv("the kernel's threads step by {0}, which is the size of the "
                   "grid",
                   C.A.scenarios().front().at(Blocks));
  return "";
}

/// One name given twice, where a grid of that size leaves work undone.
void checkBlockAsGrid(RuleContext &C) {
  const Launch &L = C.L;
  if (L.Grid != L.Block || L.Syntax.Grid.text() != L.Syntax.Block.text() ||
      !isName(L.Syntax.Grid.text()) ||
      llvm::isDigit(L.Syntax.Grid.text().front()) || !C.shortfall())
    return;
  const Shown<Shortfall> &Missed = *C.shortfall();
  const Assignment &Values = Missed.Found.Values;
  C.report(L.Syntax.Whole,
           formatv("the block size '{0}' is given as the grid too",
                   L.Syntax.Block.text()),
           Missed.Found)
      .upsets({Effects::GridForBlock})
      .about(*Missed.Use, Missed.Extent)
      .note(Missed.Use->Where,
            formatv("{0}the launch starts {1}, which is too few",
                    C.with(Values, Missed.Limit), C.shape(Values)))
      .advise(L.Syntax.Grid,
              formatv("size the grid from '{0}'", C.hostText(Missed.Limit)));
}

/// Then any grid and block with as many threads give the same results.
bool usesOnlyGlobalIndex(const Kernel &K) {
  auto IsFlat = [](Expr Value) {
    return !Value.valid() ||
           Value.has(kind::ThreadIdx) == Value.has(kind::BlockIdx);
  };
  // Indices that go into floating-point values are not followed.
  return !threadsCooperate(K) && !hasOtherEffects(K) &&
         occurrences("threadIdx", K.Where).size() <= 1 &&
         occurrences("blockIdx", K.Where).size() <= 1 &&
         llvm::all_of(K.Accesses, [&](const Access &Use) {
           return IsFlat(Use.Offset) && IsFlat(Use.Guard) && IsFlat(Use.Value);
         });
}

} // namespace

void checkSwappedConfig(RuleContext &C) {
  const Launch &L = C.L;
  std::optional<GridAxis> Count = blockCountAsBlock(C.A);
  // Rounding up shows a count of blocks, whatever the size is.
  if (Count && !Count->RoundsUp && !C.A.scenarios().front()[Count->Extent])
    Count.reset();
  const bool Twice = !Count && L.Grid == L.Block && C.A.axis(0) &&
                     C.A.axis(0)->RoundsUp && !C.A.axis(0)->PerBlock.is(1) &&
                     !C.A.alwaysEqual(C.A.axis(0)->PerBlock, L.Block[0]);
  if (!Count && !Twice) {
    if (const std::string Sign = signInValues(C); !Sign.empty())
      C.report(L.Syntax.Whole, "grid and block are exchanged: " + Sign,
               C.suspicion())
          .upsets({Effects::GridForBlock})
          .forAllInputs()
          .fix(exchange(L.Syntax));
    return checkBlockAsGrid(C);
  }
  const Expr Rejected = !C.A.legal();
  std::optional<Assignment> Values = C.A.findInputs(Rejected, {1, LargestSide});
  if (!Values && Count && Count->Extent == Count->Quotient.operand(0) &&
      L.Block[0].constant())
    return; // Two fixed sizes that multiply to the total: either can be the
            // block.
  if (!Values)
    Values = C.A.findInputs(Rejected, {1, INT32_MAX});
  const bool Fails = Values.has_value();
  std::optional<Witness> Found =
      Fails ? C.J.observe(std::move(*Values), Rejected) : C.suspicion();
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
                     .upsets({Effects::GridForBlock})
                     .forAllInputs()
                     .note(L.Syntax.Block, Launched);
  if (Twice) {
    D.Upsets.Misplaced = placedInGrid(C);
    D.advise(L.Syntax.Block, formatv("pass {0} as the block size",
                                     C.hostText(Divided.PerBlock)));
    return;
  }
  Fix Exchange = exchange(L.Syntax);
  // In a wrapper the sizes are parameters, and other callers may have them
  // right.
  const Spelling *Division = C.spelling(Divided.Quotient);
  const bool Named = L.Grid[0].op() == Op::Label && C.spelling(L.Grid[0]) &&
                     L.Syntax.Function.covers(C.spelling(L.Grid[0])->Whole);
  Exchange.Safe = L.Body && Divided.RoundsUp;
  Exchange.require(Named ||
                       (Division && L.Syntax.Function.covers(Division->Whole)),
                   "other callers may have the sizes right");
  Exchange.require(L.Body && usesOnlyGlobalIndex(*L.Body),
                   "the kernel may depend on how its threads are grouped");
  D.fix(std::move(Exchange));
}

} // namespace launchlint
