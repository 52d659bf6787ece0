#include "rules/Rules.h"

#include "judge/Conflicts.h"

#include "rules/Unmodelled.h"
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

bool checkWidth(RuleContext &C, const WarpOperation &Exchange) {
  const Expr Width = Exchange.Width;
  const Expr Fault =
      Exchange.Guard && (!within(Width, {1, WarpSize}) ||
                         apply(Op::BitAnd, Width, Width - 1) > 0);
  std::optional<Witness> Found =
      Fault.is(0)
          ? std::nullopt
          : C.check(
                {.Claim = "the width is a power of two, up to 32",
                 .Where = Exchange.Where,
                 .Fault = Fault,
                 .OnlyProof =
                     Width.has(kind::Input)
                         ? "the width comes from an input; assert its values"
                         : ""});
  if (!Found)
    return false;
  const Int Given = Found->Values.at(Width);
  C.report(Exchange.Where,
           formatv("this shuffle has a width of {0}; only a power of two up to "
                   "32 is defined",
                   Given),
           std::move(*Found), Fault)
      .advise(Exchange.Where, "exchange values within a warp of 32 lanes, and "
                              "across warps through shared memory");
  return true;
}

/// The operation waits for each lane of its mask that has not returned.
void checkPresence(RuleContext &C, const WarpOperation &Exchange) {
  const Expr Rank = threadRank(C.L);
  OtherThread Named(C.A, kind::ThreadIdx);
  const Expr Skips =
      Named(Exchange.Guard) == Exchange.Guard
          ? 0
          : Exchange.Guard && !Named(Exchange.Guard || Exchange.Returned);
  C.check(
      {.Claim = "each lane of the mask makes the call",
       .Where = Exchange.Where,
       .Fault = (Skips || partsInLoop(*C.L.Body, Exchange, Named)) &&
                Named.started() &&
                equal(Named(Rank) / Exchange.Lanes, Rank / Exchange.Lanes) &&
                !lacks(Exchange.Mask, Named(Rank) % WarpSize),
       .OnlyProof = "a lane may stay away, and whether it then ends or makes a "
                    "like call is not followed"});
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
  std::optional<Witness> Found = C.check(
      {.Claim = "each lane whose value is used takes part",
       .Where = Exchange.Where,
       .Fault = Fault,
       .Provisos = {{unknownBecause(
                         "it may read a lane that takes no part, and where "
                         "that value goes is not followed"),
                     Exchange.Guard && Exchange.Source >= 0 &&
                         Exchange.Source < Exchange.Width &&
                         (From >= volume(C.L.Block) ||
                          lacks(Exchange.Mask, From % WarpSize) || Skips)}},
       .Does = Obligation::Inferred});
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
  if (!C.L.Body)
    return;
  constexpr const char *Claim = "the lanes are those of the mask";
  for (const UnknownWait &Each : C.L.Body->UnknownWaits)
    if (Each.IsInWarp)
      C.leaveOpen("the lanes that " + Each.By + " needs all take part",
                  Each.Where, "it is not modelled");

  const SideBudget Own(C.A);
  llvm::DenseSet<std::tuple<Expr, Expr, Expr, Expr>> Seen;
  // The operations of one reduction go wrong together.
  llvm::DenseMap<std::pair<Expr, Expr>, Span> Reported;
  size_t Searches = 0;
  for (const WarpOperation &Exchange : C.L.Body->WarpOperations) {
    const bool IsWholeWarp =
        Exchange.Mask.is(UINT32_MAX) &&
        !Exchange.Guard.has(kind::ThreadIdx | kind::Opaque);
    const std::pair Lanes(Exchange.Guard, Exchange.Mask);
    if (Reported.contains(Lanes))
      C.alsoAt(Reported[Lanes], Exchange.Where);
    else if (Exchange.Mask.has(kind::Opaque))
      C.leaveOpen(Claim, Exchange.Where, "the mask is made at run time");
    else if (!Seen.insert({Exchange.Guard, Exchange.Mask, Exchange.Source,
                           Exchange.Width})
                  .second)
      continue;
    else if (!IsWholeWarp && ++Searches > MaxOperations)
      C.leaveOpen(Claim, Exchange.Where,
                  "the kernel has too many warp operations to try them all");
    else if (checkWidth(C, Exchange) || checkMembership(C, Exchange) ||
             (Exchange.Source.valid() && checkSource(C, Exchange)))
      Reported[Lanes] = Exchange.Where;
    else
      checkPresence(C, Exchange);
  }
}

} // namespace launchlint
