#include "lint/ContextBudget.h"

namespace launchlint {
namespace {

/// In operations of the search. Past these, only a new block is worth a look.
constexpr int64_t WorkPerLaunch = 4'000'000, WorkPerCaller = 1'000'000;
constexpr unsigned MaxOverBudget = 3;
/// Each check walks the host's values again, which no search counts.
constexpr int64_t WorkPerNode = 200;

} // namespace

ContextBudget::Block ContextBudget::blockOf(const Launch &L) {
  return {L.Block[0].constant(), L.Block[1].constant(), L.Block[2].constant()};
}

bool ContextBudget::admits(const Launch &L, const LaunchOrigin &Origin) {
  if (Origin.Stack.size() == 1)
    return true;
  const Account &Spent = Sites[L.Site][L.templateName()];
  const int64_t FromHere =
      Spent.WorkFrom.lookup(Origin.Stack.front()->QualifiedName);
  return Spent.OverBudget < MaxOverBudget &&
         (!Spent.Blocks.contains(blockOf(L)) ||
          (Spent.Work < WorkPerLaunch && FromHere < WorkPerCaller) ||
          (FromHere == 0 && L.Body));
}

void ContextBudget::charge(const Launch &L, const Examination &Shown) {
  Account &Spent = Sites[L.Site][L.templateName()];
  int64_t Work = Shown.SearchWork;
  walk(L.Condition, [&](Expr /*Node*/) { return Work += WorkPerNode, true; });
  Spent.Work += Work;
  Spent.OverBudget += Shown.OverBudget ? 1 : 0;
  // One that has told nothing does not stand for others like it.
  if (Shown.IsImpossible)
    return;
  Spent.WorkFrom[Shown.Stack.front()->QualifiedName] += Work;
  Spent.Blocks.insert(blockOf(L));
}

} // namespace launchlint
