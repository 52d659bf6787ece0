// The part of the judge that looks for inputs that break an obligation, and for
// the precondition that would rule them out.
#include "judge/Judge.h"

#include "contract/Footprint.h"
#include "judge/Overrun.h"

namespace launchlint {
namespace {

constexpr Int LargestReadable = 4096;
constexpr size_t MaxPreconditions = 12;

} // namespace

std::optional<Assignment> Judge::confirm(const Obligation &Goal,
                                         const Assignment &Scenario) {
  const Assignment Known = Goal.About == Obligation::Indexing
                               ? Scenario.fork()
                               : A.withoutUnknownSizes(Scenario);
  return Goal.Confirm ? Goal.Confirm(Known) : A.findThreadIn(Known, Goal.Fault);
}

/// No tiny size, and the block and the device that the scenarios have.
Expr Judge::usualValues(Expr Fault, Int Smallest) const {
  Expr Usual = 1;
  for (const Expr Sym : symbolsOf(Fault, kind::Input | kind::Hardware)) {
    const std::optional<Int> Value = A.scenarios().front().lookup(Sym);
    if (!Value || Proofs.isSwitch(Sym))
      continue;
    if (Sym.has(kind::Hardware) || A.configuration().contains(Sym))
      Usual = Usual && equal(Sym, *Value);
    else if (*Value >= 2)
      Usual = Usual && Sym >= std::min(*Value, Smallest);
  }
  return Usual;
}

std::optional<Assignment> Judge::findScenario(const Obligation &Goal,
                                              Expr Fault, Expr Keeping,
                                              InputRange Allowed) {
  const bool IsFixed =
      !Fault.has(kind::OfHost) &&
      !(Goal.RestsOn.valid() && Goal.RestsOn.has(kind::OfHost));
  for (const Assignment &Scenario :
       A.fullScenarios().take_front(IsFixed ? 1 : SIZE_MAX))
    if (Allowed == InputRange::Usual && Scenario.holds(Keeping) &&
        (IsFixed || !overflows(L.numbers(), Scenario)) &&
        confirm(Goal, Scenario))
      return Scenario.fork();

  // The scenarios are only what reads best. The solver has all inputs.
  Expr Wanted = Fault && Keeping;
  if (IsFixed || whateverIsOpaque(Wanted, A.fullScenarios().front()).is(0))
    return std::nullopt;
  if (Allowed == InputRange::Usual)
    Wanted = Wanted && usualValues(Wanted, Goal.About == Obligation::Indexing
                                               ? 2
                                               : SmallestUsual);
  if (Proofs.rulesOut(Wanted, {}))
    return std::nullopt;
  Expr Readable = 1, FewBlocks = 1;
  for (const Expr Input : inputsOf(Wanted))
    Readable = Readable && Input <= LargestReadable;
  // Beside one long size, the others must be short for the data to fit.
  for (const Expr Blocks : L.Grid)
    if (const Expr Count = Blocks.bare(); Count.op() == Op::Symbol)
      FewBlocks =
          FewBlocks &&
          Count <= (Goal.About == Obligation::Indexing ? 2 : SmallestUsual);
  for (const Expr Size :
       ExprSet(llvm::from_range, std::array{Readable, Expr(1), FewBlocks}))
    if (const auto Hint = Proofs.find(Wanted && Size, {}).Witness)
      if (std::optional<Assignment> Scenario = A.scenarioWith(*Hint);
          Scenario && Scenario->holds(Keeping) &&
          !overflows(L.numbers(), *Scenario) &&
          (*Scenario)[A.legal()] == A.fullScenarios().front()[A.legal()] &&
          (Size == Readable || footprint(L, *Scenario) < INT32_MAX) &&
          confirm(Goal, *Scenario))
        return Scenario;
  return std::nullopt;
}

/// The least that the code would have to take for granted for the fault to go
/// away; none if it does not go away, or if the code expects otherwise.
Expr Judge::findPrecondition(const Obligation &Goal, Expr Fault,
                             const Assignment &Known) {
  ExprList Kept =
      Expected.evidentPreconditions(inputsOf({Fault, Goal.RestsOn}));
  Kept.truncate(std::min(Kept.size(), MaxPreconditions));
  auto Persists = [&](llvm::ArrayRef<Expr> Keeping) {
    const Expr All = allOf(Keeping);
    return Known.holds(All) ||
           findScenario(Goal, Fault, All, InputRange::Usual);
  };
  if (Persists(Kept))
    return {};
  ExprList Widths = Kept;
  llvm::erase_if(Widths,
                 [&](Expr Each) { return !Expected.isVectorWidth(Each); });
  for (const Expr Each : Widths)
    if (!Persists(Each))
      return Each;
  if (Widths.size() > 1 && !Persists(Widths))
    return allOf(Widths);
  const size_t Evident = Kept.size();
  llvm::erase_if(Kept, [&](Expr Each) { return Expected.contradict(Each); });
  if (Kept.size() < Evident && Persists(Kept))
    return {};
  for (size_t I = Kept.size(); I-- > 0 && Kept.size() > 1;) {
    ExprList Fewer = Kept;
    Fewer.erase(Fewer.begin() + I);
    if (!Persists(Fewer))
      Kept = std::move(Fewer);
  }
  return Expected.contradict(allOf(Kept)) ? Expr() : allOf(Kept);
}

Expr Judge::evidentPreconditions() {
  ExprList Kept = Expected.evidentPreconditions(inputsOf(L.numbers()));
  Kept.truncate(std::min(Kept.size(), MaxPreconditions));
  llvm::erase_if(Kept, [&](Expr Each) {
    return !Expected.isVectorWidth(Each) && Expected.contradict(Each);
  });
  return allOf(Kept);
}

/// The largest value of one input up to which the fault cannot happen.
Expr Judge::findUpperLimit(Expr Fault) {
  for (const ExprSet Inputs = inputsOf(Fault);
       const Expr Input : Inputs.getArrayRef().take_front(3)) {
    Range Limit{2, LargestSide};
    if (Proofs.isSwitch(Input) ||
        !Proofs.rulesOut(Fault && Input <= Limit.Lo, {}))
      continue;
    while (!Limit.isPoint()) {
      const Int Middle = (Limit.Lo + Limit.Hi + 1) / 2;
      if (Proofs.rulesOut(Fault && Input <= Middle, {}))
        Limit.Lo = Middle;
      else
        Limit.Hi = Middle - 1;
    }
    if (!Expected.contradict(Input <= Limit.Lo))
      return Input <= Limit.Lo;
  }
  return {};
}

} // namespace launchlint
