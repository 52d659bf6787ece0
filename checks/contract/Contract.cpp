#include "contract/Contract.h"

#include "model/Architecture.h"

#include "llvm/ADT/STLExtras.h"

namespace launchlint {

Contract::Contract(const Launch &L) : L(L) {
  classifyInputs();
  chooseScenarios();
  for (unsigned Axis = 0; Axis < 3 && !Scenarios.empty(); ++Axis)
    if (Axes[Axis] = findGridAxis(L.Grid[Axis], *this); Axes[Axis])
      confirmRounding(*Axes[Axis], L.Grid[Axis]);
}

Expr Contract::legal() const {
  Expr Legal = volume(L.Block) <= MaxBlockThreads;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Legal = Legal && within(L.Block[Axis], {1, MaxBlockDim[Axis]}) &&
            within(L.Grid[Axis], {1, MaxGridDim[Axis]});
  return Legal;
}

Expr Contract::hostLoopBounds(Expr Value) const {
  if (!Value.has(kind::HostCounter))
    return 1;
  const ExprSet Counters = symbolsOf(Value, kind::HostCounter);
  ExprList Tests = conjuncts(L.Condition);
  llvm::erase_if(Tests, [&](Expr Test) {
    return !intersects(symbolsOf(Test, kind::HostCounter), Counters);
  });
  return allOf(Tests);
}

ExprSet Contract::sizesIn(Expr Value) const {
  ExprSet Chosen = inputsOf(Value);
  for (Expr Unknown : symbolsOf(Value, kind::Opaque))
    if (UnknownSizes.contains(Unknown))
      Chosen.insert(Unknown);
  return Chosen;
}

bool Contract::knowsIndices() const {
  if (!L.Body || Scenarios.empty())
    return L.Gap.empty();
  ExprList Indexing;
  for (const Access &Use : L.Body->Accesses)
    Indexing.append({Use.Offset, Use.Guard});
  return L.Gap.empty() &&
         llvm::none_of(symbolsOf(Indexing, kind::Opaque), [&](Expr Unknown) {
           return Symbols.contains(Unknown) && !Unknown.node()->IsPointer &&
                  !Scenarios.front().lookup(Unknown);
         });
}

bool Contract::boundsFollowShape(Expr Guard, Kinds Indices) const {
  return llvm::all_of(conjuncts(Guard), [&](Expr Part) {
    if (!Part.has(Indices) || !Part.has(kind::Input))
      return true;
    return !started(Part.node()->Contains).has(kind::Input) ||
           isSubset(inputsOf(Part), ShapeInputs);
  });
}

bool Contract::isPassed(Expr Value) const {
  return llvm::any_of(L.Arguments, [&](const Argument &Arg) {
    return llvm::any_of(Arg.Fields, [&](const Field &F) {
      return F.Type == Element::Integer && F.Value.bare() == Value.bare();
    });
  });
}

bool Contract::always(Expr Condition) const {
  return !Scenarios.empty() && llvm::all_of(Full, [&](const Assignment &S) {
    return S.holds(Condition);
  });
}

bool Contract::alwaysEqual(Expr A, Expr B) const {
  return A.bare() == B.bare() || always(equal(A, B));
}

std::optional<Assignment> Contract::findThreadIn(const Assignment &Scenario,
                                                 Expr Fault, Chooser Choose) {
  Kinds Used = Fault.node()->Contains & kind::Index;
  // An opaque size leaves the first index, and no other, certain to exist.
  Assignment First;
  const Assignment *Known = &Scenario;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    for (auto [Index, Size] : {std::pair(L.ThreadIdx[Axis], L.Block[Axis]),
                               std::pair(L.BlockIdx[Axis], L.Grid[Axis])})
      if (Index.has(Used) && !Scenario[Size] && !Known->lookup(Index)) {
        First = Known->fork();
        First.set(Index, 0);
        Known = &First;
      }
  std::optional<Assignment> Values =
      findWitness(started(Used) && Fault, *Known, Work, Choose);
  if (!Values)
    return std::nullopt;
  for (const Dim3 &Indices : {L.ThreadIdx, L.BlockIdx})
    for (Expr Index : Indices)
      if (!Values->lookup(Index))
        Values->set(Index, 0);
  return Values;
}

std::optional<Assignment> Contract::findThread(Expr Fault) {
  // One scenario is as good as another for a fault that no input affects.
  bool Fixed = !(started(Fault.node()->Contains) && Fault).has(kind::OfHost);
  for (const Assignment &Scenario : Scenarios) {
    if (std::optional<Assignment> Found = findThreadIn(Scenario, Fault))
      return Found;
    if (Fixed)
      break;
  }
  return std::nullopt;
}

} // namespace launchlint
