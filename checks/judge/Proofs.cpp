// The part of the judge that says how much a ruled-out fault shows: a proof, a
// proof under assumptions, or nothing.
#include "judge/Judge.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {
namespace {

/// These questions only grade a proof, and must not starve the search for
/// faults.
constexpr Budget ForOneQuestion{
    .Left = 60'000, .SolverLeft = 1, .IsBrief = true};
constexpr size_t MaxSizesNamed = 3;

} // namespace

bool Judge::isNeeded(const Proviso &Each) {
  const llvm::SaveAndRestore Own(A.budget(), ForOneQuestion);
  return !Each.Needed.valid() || !rulesOut(Each.Needed);
}

/// None if \p Fault is ruled out for sizes beyond the ordinary ones too.
std::optional<Caveat> Judge::sizesAssumed(Expr Fault, Prover::Scope Ordinary) {
  const ExprSet Sizes = Proofs.sizesIn(Fault);
  const llvm::SaveAndRestore Own(A.budget(), ForOneQuestion);
  if (Sizes.empty() ||
      Proofs.rulesOut(Fault,
                      {.IsAccepted = Ordinary.IsAccepted, .IsUnlimited = true}))
    return std::nullopt;
  std::string Subject = "each size";
  if (Sizes.size() <= MaxSizesNamed)
    Subject = (Sizes.size() == 1 ? "" : "each of ") +
              llvm::join(llvm::map_range(Sizes,
                                         [&](Expr Size) {
                                           return "'" + Spell(Size) + "'";
                                         }),
                         ", ");
  return assuming(Subject + " is from 1 to " + toString(Ordinary.Largest));
}

/// The fault has been ruled out.
Ruling Judge::upheld(const Obligation &Goal, std::optional<Caveat> OfSizes) {
  Outcome Shown{.Result = Verdict::Proved};
  const bool IsOfKernel = L.Body && Goal.isOfThreads();
  if (IsOfKernel && !L.Body->Gap.empty())
    return Ruling::unknown(L.Body->Gap);
  if (IsOfKernel && !L.Body->Assumes.empty())
    Shown.qualify(assuming(L.Body->Assumes));
  for (const Proviso &Each : Goal.Provisos) {
    if (Shown.Result == Verdict::Unknown)
      break;
    if (isNeeded(Each))
      Shown.qualify(Each.Limit);
    else if (Shown.Result == Verdict::Proved && !OfSizes)
      OfSizes = sizesAssumed(
          A.started(Each.Needed.node()->Contains) && Each.Needed, {});
  }
  if (Shown.Result == Verdict::Proved && !OfSizes &&
      Goal.About <= Obligation::Host)
    OfSizes =
        sizesAssumed(A.started(Goal.Fault.node()->Contains) && Goal.Fault, {});
  if (OfSizes)
    Shown.qualify(*OfSizes);
  return {Shown.Result, std::move(Shown.Detail)};
}

} // namespace launchlint
