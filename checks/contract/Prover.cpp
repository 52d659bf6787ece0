#include "contract/Prover.h"

namespace launchlint {
namespace {

/// Facts further than this from a condition's own symbols seldom bear on it.
constexpr int FactDistance = 3;
constexpr size_t MaxFacts = 48;
/// A larger one costs every search much, and seldom tells anything.
constexpr size_t LargestFact = 150;
constexpr Kinds Chosen = kind::Input | kind::Hardware;

bool isSmall(Expr Fact) {
  size_t Size = 0;
  walk(Fact, [&](Expr E) { return !E.constant() && ++Size <= LargestFact; });
  return Size <= LargestFact;
}

bool comparesWithConstant(Expr E) {
  auto IsPlain = [](Expr Side) {
    return Side.constant() || Side.bare().op() == Op::Symbol;
  };
  return (E.op() == Op::Less || E.op() == Op::Equal) && IsPlain(E.operand(0)) &&
         IsPlain(E.operand(1)) &&
         (E.operand(0).constant() || E.operand(1).constant());
}

} // namespace

Prover::Prover(Contract &A) : A(A) {
  if (A.scenarios().empty())
    return;
  for (const Expr Limit : conjuncts(A.legal()))
    if (A.fullScenarios().front().holds(Limit))
      Facts.push_back({Limit, symbolsOf(Limit, kind::OfHost), true});
  // The nearest to the launch first.
  for (const ExprList Path = conjuncts(A.reached());
       const Expr Test : llvm::reverse(Path))
    if (isSmall(Test))
      Facts.push_back({Test, symbolsOf(Test, kind::OfHost)});
  classify();
}

void Prover::classify() {
  const Launch &L = A.launch();
  ExprList Used(L.Grid.begin(), L.Grid.end());
  Used.append(L.Block.begin(), L.Block.end());
  walk(Used, [&](Expr E) {
    if (E.op() == Op::Min || (E.op() == Op::Less && E.has(kind::Input)))
      Capped.insert_range(inputsOf(E));
    return E.has(kind::Input);
  });
  Used.push_back(L.SharedBytes);
  if (L.Body)
    for (const Access &Use : L.Body->Accesses)
      Used.append({Use.Offset, Use.Guard, Use.Target->Bytes});
  walk(Used, [&](Expr E) {
    if (E.op() == Op::Symbol && E.range().Hi > 1)
      Computed.insert(E);
    return E.has(Chosen | kind::Opaque) && !comparesWithConstant(E);
  });
}

Expr Prover::factsFor(Expr Condition, bool IsAccepted) const {
  ExprSet Near = symbolsOf(Condition, kind::OfHost), Taken;
  for (int Step = 0; Step < FactDistance; ++Step) {
    ExprSet Further;
    for (const Fact &Each : Facts)
      if ((IsAccepted || !Each.IsLimit) && Taken.size() < MaxFacts &&
          (Step == 0 || !Each.IsLimit) && intersects(Each.Symbols, Near) &&
          Taken.insert(Each.Holds) && !Each.IsLimit)
        Further.insert_range(Each.Symbols);
    Near = std::move(Further);
  }
  return allOf(Taken.getArrayRef());
}

bool Prover::isSize(Expr Sym) const {
  return A.fullScenarios().front().lookup(Sym) &&
         ((Sym.symbol().Kind == kind::Input && !isSwitch(Sym)) ||
          A.unknownSizes().contains(Sym));
}

ExprSet Prover::sizesIn(Expr Condition) const {
  ExprSet Sizes = symbolsOf(Condition, kind::Input | kind::Opaque);
  // A host loop or a path may tie the condition's symbols to other sizes.
  if (Condition.has(kind::OfHost))
    Sizes.insert_range(symbolsOf(factsFor(Condition, /*IsAccepted=*/false),
                                 kind::Input | kind::Opaque));
  Sizes.remove_if([&](Expr Sym) { return !isSize(Sym); });
  return Sizes;
}

SearchResult Prover::find(Expr Condition, Scope Within) {
  if (Condition.is(0))
    return {.Witness = std::nullopt, .Impossible = true};
  const Assignment &Usual = A.fullScenarios().front();
  return decideWithoutOverflow(
      Condition && factsFor(Condition, Within.IsAccepted), {}, A.budget(),
      [&](Expr Sym) -> Choice {
        const std::optional<Int> Value = Usual.lookup(Sym);
        if (Within.IsUnlimited || !isSize(Sym))
          return {{}, Value.value_or(0)};
        // The path may force a value that would otherwise be extreme.
        const bool IsOpen = Capped.contains(Sym) || *Value > Within.Largest;
        return {{*Value < 0 ? -Infinity : std::min<Int>(*Value, 1),
                 IsOpen ? Infinity : Within.Largest},
                *Value};
      });
}

bool Prover::rulesOut(Expr Condition, Scope Within) {
  const std::tuple Key(Condition, static_cast<int64_t>(Within.Largest),
                       unsigned{Within.IsAccepted} +
                           2 * unsigned{Within.IsUnlimited});
  if (const auto Known = RuledOut.find(Key); Known != RuledOut.end())
    return Known->second;
  const bool Is = find(Condition, Within).Impossible;
  // More work may yet decide what a brief search has left open.
  if (Is || Within.IsUnlimited || !A.budget().IsBrief)
    RuledOut[Key] = Is;
  return Is;
}

} // namespace launchlint
