#include "rules/Rules.h"

#include "judge/Conflicts.h"
#include "rules/Fixes.h"

namespace launchlint {

namespace {

constexpr int FewBlocks = 8;

/// Whether it matters to \p Use that \p Warps leaves the last one out. A read
/// that the count turns away loses nothing if no thread has written there.
bool missesLastWarp(RuleContext &C, const Assignment &Values, const Access &Use,
                    Expr Warps) {
  if (contains(Use.Offset, Warps))
    return true;
  if (!contains(Use.Guard, Warps))
    return false;
  const Kernel &K = *C.L.Body;
  if (Use.writes() || !Use.Target->isShared() || K.escapes(Use.Target) ||
      Use.Guard.has(kind::Counter))
    return true;
  Substitution OneMore;
  OneMore.replace(Warps, Warps + 1);
  OtherThread Writer(C.A, kind::ThreadIdx | kind::Counter);
  const Expr IsTurnedAway = C.A.started() && OneMore(Use.Guard) && !Use.Guard;
  return llvm::any_of(llvm::ArrayRef(K.Accesses).take_front(K.positionOf(Use)),
                      [&](const Access &Write) {
                        return Write.Target == Use.Target && Write.writes() &&
                               !isImpossible(IsTurnedAway && Writer.started() &&
                                                 Writer(Write.Guard) &&
                                                 overlap(Use, Write, Writer),
                                             Values, C.A.budget());
                      });
}

/// A place where the kernel takes its last warp to be full; none if there is
/// none.
Span assumesFullWarps(RuleContext &C, const Assignment &Values) {
  const Kernel &K = *C.L.Body;
  const Int Threads = Values.at(volume(C.L.Block));
  const Expr InLastWarp = threadRank(C.L) >= Threads / WarpSize * WarpSize;
  for (const WarpOperation &Exchange : K.WarpOperations)
    if (Exchange.Source.valid() && Exchange.Mask.is(UINT32_MAX) &&
        C.A.findThreadIn(Values,
                         Exchange.Guard && InLastWarp &&
                             Exchange.Source < Exchange.Width &&
                             threadRank(C.L) / Exchange.Width * Exchange.Width +
                                     Exchange.Source >=
                                 Threads))
      return Exchange.Where;
  ExprList Used;
  for (const Access &Use : K.Accesses)
    Used.append({Use.Offset, Use.Guard});
  Span CountsWarps;
  walk(Used, [&](Expr E) {
    const bool ByWarp = (E.op() == Op::Div && E.operand(1).is(WarpSize)) ||
                        (E.op() == Op::Shr && E.operand(1).is(5));
    if (ByWarp && E.has(kind::BlockDim) && !E.has(kind::Varying) &&
        Values[E.operand(0)] == Threads && C.spelling(E) &&
        llvm::any_of(K.Accesses, [&](const Access &Use) {
          return missesLastWarp(C, Values, Use, E);
        }))
      CountsWarps = C.spelling(E)->Whole;
    return E.has(kind::BlockDim);
  });
  return CountsWarps;
}

/// One arm of a choice among block sizes, for a problem that small.
bool isSmallArm(const Launch &L, Int Threads) {
  return Threads < WarpSize && llvm::any_of(
                                   conjuncts(L.Condition),
                                   [&](Expr Part) {
                                     return Part.op() == Op::Equal &&
                                            Part.operand(1).is(Threads);
                                   });
}

bool isDeliberate(const RuleContext &C) {
  const Launch &L = C.L;
  if (volume(L.Grid).range().Hi <= FewBlocks)
    return true;

  // A tile and its halo: the tile is what has the round size.
  const std::optional<GridAxis> &Tiles = C.A.axis(0);
  return Tiles && C.A.always(Tiles->PerBlock < L.Block[0] &&
                             Tiles->PerBlock * 2 > L.Block[0]);
}

} // namespace

void checkPartialWarp(RuleContext &C) {
  const Expr Size = volume(C.L.Block);
  const Expr Fault = Size % WarpSize > 0 && Size <= MaxBlockThreads;
  // Past one warp first: a lone partial warp often works by luck.
  if (!inputsOf(Size).empty() && isSubset(inputsOf(Size), C.A.configuration()))
    return;
  const Range Ordinary{1, LargestSide};
  std::optional<Assignment> Uneven =
      C.A.findInputs(Fault && Size > WarpSize, Ordinary);
  if (!Uneven)
    Uneven = C.A.findInputs(Fault, Ordinary);
  if (!Uneven || isSmallArm(C.L, Uneven->at(Size)))
    return;
  const Span Assumes =
      C.L.Body && Uneven->at(Size) > 1 ? assumesFullWarps(C, *Uneven) : Span();
  std::optional<Witness> Found = C.J.observe(Uneven->fork(), Fault);
  if (Assumes.valid())
    Found = C.check({.Claim = "the block is whole warps, as the kernel assumes",
                     .Where = C.L.Syntax.Block,
                     .Fault = Size % WarpSize > 0,
                     .About = Obligation::KernelsNeed,
                     .Does = Obligation::Inferred});
  if (!Found)
    return;
  Found->Values = Uneven->fork();
  const Assignment Values = std::move(*Uneven);
  const Int Threads = Values.at(Size),
            Lanes = ceilDiv(Threads, WarpSize) * WarpSize;
  // A size that follows the data cannot be whole warps for every input.
  const bool FollowsData = llvm::any_of(C.L.Block, [&](Expr Side) {
    return Side.has(kind::Input | kind::Hardware) && Side.op() != Op::Select;
  });
  if (!Assumes.valid() && (FollowsData || isDeliberate(C)))
    return;

  const Int Nearest =
      std::max<Int>((Threads + WarpSize / 2) / WarpSize, 1) * WarpSize;
  const Int Suggested = Assumes.valid() ? Lanes : Nearest;
  Diagnosis &D = C.report(
      C.L.Syntax.Block,
      formatv("a block of {0} {1} is not a whole number of warps{2}", Threads,
              Threads == 1 ? "thread" : "threads",
              Assumes.valid()
                  ? ", but " + C.kernelName() + " assumes full warps"
                  : formatv(": {0}% of its lanes are idle",
                            ceilDiv((Lanes - Threads) * 200, Lanes) / 2)
                        .str()),
      std::move(*Found), Fault);
  D.fact("idleLanes", Lanes - Threads)
      .fact("suggestedBlock", Suggested)
      .fact("predictedSlowdown",
            llvm::json::Value(static_cast<double>(Lanes) /
                              static_cast<double>(Threads)));
  D.NeedsRun =
      Assumes.valid() && std::ranges::count(C.L.Body->WarpOperations, Assumes,
                                            &WarpOperation::Where) > 0;
  if (Assumes.valid())
    D.note(Assumes, formatv("{0}the last warp has only {1} threads here",
                            C.with(Values, Size), Threads % WarpSize));
  else
    D.remark();
  D.fix(changeBlockSize(C, Suggested,
                        FollowsData
                            ? "round the block up to a multiple of 32"
                            : formatv("use {0} threads", Suggested).str()));
}

} // namespace launchlint
