#include "rules/Rules.h"

#include "analysis/Conflicts.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

namespace launchlint {
namespace {

constexpr size_t MaxOperations = 8;

Expr lacks(Expr Mask, Expr Lane) {
  return Mask.is(UINT32_MAX)
             ? 0
             : equal(apply(Op::BitAnd, apply(Op::Shr, Mask, Lane), 1), 0);
}

std::string maskText(const WarpOperation &Exchange, const Assignment &Values) {
  return "0x" + llvm::utohexstr(Values.at(Exchange.Mask), /*LowerCase=*/true,
                                /*Width=*/8);
}

bool checkMembership(RuleContext &C, const WarpOperation &Exchange) {
  const Expr Lane = threadRank(C.L) % WarpSize;
  const Expr Fault = Exchange.Guard && lacks(Exchange.Mask, Lane);
  std::optional<Witness> Found =
      C.check({.Claim = "each lane that calls is in the mask",
               .Where = Exchange.Where,
               .Fault = Fault});
  if (!Found)
    return false;
  const Assignment Values = Found->Values.fork();
  C.report(Exchange.Where,
           formatv("lane {0} takes part in this warp operation, but is not in "
                   "its mask {1}",
                   Values.at(Lane), maskText(Exchange, Values)),
           std::move(*Found), Fault)
      .during(Exchange)
      .note(C.L.Syntax.Whole,
            formatv("{0}{1} is that lane, and its result is undefined",
                    C.with(Values, volume(C.L.Block)), C.thread(Values)))
      .advise(Exchange.MaskSpelling.valid() ? Exchange.MaskSpelling
                                            : Exchange.Where,
              "give each lane a mask that names it and the lanes that call "
              "with it");
  return true;
}

/// A lane that the block does not have is left to cuda-partial-warp.
bool checkSource(RuleContext &C, const WarpOperation &Exchange) {
  const Expr Rank = threadRank(C.L);
  const Expr From = Rank / Exchange.Width * Exchange.Width + Exchange.Source;
  ExprList Tests = conjuncts(Exchange.Guard);
  llvm::erase_if(Tests, [](Expr Test) {
    return !Test.has(kind::ThreadIdx | kind::Opaque);
  });
  OtherThread Source(C.A, kind::ThreadIdx);
  const Expr Skips =
      Source.started() && equal(Source(Rank), From) && !Source(allOf(Tests));
  // A sum over the first 8 or 16 lanes shifts down; only lane 0 keeps its
  // result.
  const Int Named = Exchange.Mask.constant().value_or(UINT32_MAX);
  const Expr FeedsNothing = Named < UINT32_MAX && isPowerOfTwo(Named + 1)
                                ? From > Rank && Rank % WarpSize > 0
                                : 0;
  const Expr Fault =
      Exchange.Guard && Exchange.Source >= 0 &&
      Exchange.Source < Exchange.Width && From < volume(C.L.Block) &&
      (lacks(Exchange.Mask, From % WarpSize) || Skips) && !FeedsNothing &&
      goesOnToWrite(*C.L.Body, Exchange.NextAccess);
  std::optional<Witness> Found =
      C.check({.Claim = "each lane whose value is used takes part",
               .Where = Exchange.Where,
               .Fault = Fault,
               .IsInferred = true,
               .MayChooseLengths = true});
  if (!Found)
    return false;
  const Assignment Values = Found->Values.fork();
  const Int Lane = Values.at(From % WarpSize);
  const bool IsMasked = Values.holds(lacks(Exchange.Mask, Lane));
  C.report(Exchange.Where,
           formatv("this shuffle takes a value from lane {0}, which {1}", Lane,
                   IsMasked ? "is not in its mask " + maskText(Exchange, Values)
                            : "does not get here"),
           std::move(*Found), Fault)
      .during(Exchange)
      .fact("sourceThread", Values.at(From))
      .note(C.L.Syntax.Whole,
            formatv("{0}{1} gets an undefined value, and goes on to write a "
                    "result",
                    C.with(Values, {Exchange.Guard, volume(C.L.Block)}),
                    C.thread(Values)))
      .advise(Exchange.Where,
              "let every lane take part, those without an element with a "
              "neutral value");
  return true;
}

} // namespace

void checkWarpMask(RuleContext &C) {
  if (!C.L.Body || C.reported("cuda-swapped-config"))
    return;
  const SideBudget Own(C.A);
  llvm::DenseSet<std::tuple<Expr, Expr, Expr>> Seen;
  for (const WarpOperation &Exchange : C.L.Body->WarpOperations) {
    const Obligation Duty{.Claim = "the lanes are those of the mask",
                          .Where = Exchange.Where};
    const bool IsWholeWarp =
        Exchange.Mask.is(UINT32_MAX) &&
        (!Exchange.Source.valid() ||
         !Exchange.Guard.has(kind::ThreadIdx | kind::Opaque));
    if (IsWholeWarp)
      C.record(Duty, {Verdict::Proved});
    else if (Exchange.Mask.has(kind::Opaque))
      C.record(Duty, {.Detail = "the mask is made at run time"});
    else if (!Seen.insert({Exchange.Guard, Exchange.Mask, Exchange.Source})
                  .second)
      continue;
    else if (Seen.size() > MaxOperations)
      C.record(Duty, {.Detail = "the kernel has too many warp operations to "
                                "try them all"});
    else if (checkMembership(C, Exchange) ||
             (Exchange.Source.valid() &&
              !C.reported("cuda-divergent-barrier") &&
              checkSource(C, Exchange)))
      return;
  }
}

} // namespace launchlint
