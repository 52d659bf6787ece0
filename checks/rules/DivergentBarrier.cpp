#include "rules/Rules.h"

#include "contract/OtherThread.h"
#include "judge/Conflicts.h"
#include "rules/Unmodelled.h"

namespace launchlint {

namespace {

bool dependsOnOwnData(const Contract &A, llvm::ArrayRef<Expr> Tests) {

  return llvm::any_of(symbolsOf(Tests, kind::Opaque), [&](Expr Sym) {
    return !A.isOfHost(Sym) && !isBlockWideData(*A.launch().Body, Sym);
  });
}

bool happensForSomeData(Contract &A, Expr Condition) {
  return llvm::any_of(A.fullScenarios(), [&](const Assignment &Scenario) {
    return solve(A.started() && Condition, Scenario, A.budget()).Witness;
  });
}

/// A barrier does not wait for threads that have returned. That does harm only
/// if the others read what those would have written, or need them in a
/// collective.
bool needsLeavers(RuleContext &C, const Barrier &Waits) {
  const Kernel &K = *C.L.Body;
  if (!K.Collectives.empty() || K.mayWait() ||
      llvm::any_of(K.Escapes,
                   [](const Escape &Each) { return Each.Target->isShared(); }))
    return true;
  for (const Access &Write : K.Accesses) {
    if (!Write.Target->isShared() || !Write.writes())
      continue;
    ExprList Tests = conjuncts(Write.Guard);
    const size_t All = Tests.size();
    llvm::erase_if(Tests, [&](Expr Test) {
      return Test.has(kind::ThreadIdx | kind::Opaque) &&
             contains(Waits.Returned,
                      Test.op() == Op::Not ? Test.operand(0) : Test);
    });
    // Where data decides on the write, a leaver may have had nothing to say.
    if (Tests.size() == All || dependsOnOwnData(C.A, Tests))
      continue;
    OtherThread Leaver(C.A, kind::ThreadIdx | kind::Counter);
    const Expr Skipped = Leaver(Write.Offset);
    const Expr WouldWrite =
        Leaver.started() && Leaver(Waits.Returned && allOf(Tests));
    for (const Access &Read : K.Accesses) {
      if (Read.Target != Write.Target || !Read.reads() || Read.Atomic)
        continue;
      const Expr Misses = Read.Guard && WouldWrite &&
                          Skipped < Read.Offset + Read.Bytes &&
                          Read.Offset < Skipped + Write.Bytes;
      if (!C.J.rulesOut(Misses) && happensForSomeData(C.A, Misses))
        return true;
    }
  }
  return false;
}

/// The first test on the way that tells one thread from another.
Expr splittingTest(const Barrier &Waits) {
  const ExprList Tests = conjuncts(Waits.Guard);
  const Expr *First =
      llvm::find_if(Tests, [](Expr Test) { return Test.has(kind::ThreadIdx); });
  return First == Tests.end() ? Waits.Guard : *First;
}

struct Question {
  Ruling Ruled;
  Expr Fault;
  Dim3 Absent;
};

constexpr const char *AllArrive = "every thread of a block reaches the barrier";

Question ask(RuleContext &C, const Barrier &Waits) {
  OtherThread Absent(C.A, kind::ThreadIdx);
  const Expr Fault =
      Absent(Waits.Guard) == Waits.Guard
          ? 0
          : Waits.Guard && Absent.started() && !Absent(Waits.Guard);
  return {
      C.J.rule(
          {.Fault = Fault,
           .Provisos =
               {{unknownBecause(
                     "threads may leave the loop around it at different times"),
                 partsInLoop(*C.L.Body, Waits, Absent) && Absent.started()}},
           .OnlyProof = C.A.boundsFollowShape(Waits.Guard, kind::ThreadIdx)
                            ? ""
                            : "the guard and the block come from separate "
                              "inputs; assert how they relate",
           .Does = !Waits.Returned.is(0) && !C.J.rulesOut(Fault) &&
                           C.J.rulesOut(Fault && !Absent(Waits.Returned)) &&
                           !needsLeavers(C, Waits)
                       ? Obligation::None
                       : Obligation::Certain}),
      Fault, Absent(C.L.ThreadIdx)};
}

} // namespace

void checkDivergentBarrier(RuleContext &C) {
  if (!C.L.Body)
    return;
  for (const UnknownWait &Each : C.L.Body->UnknownWaits)
    if (!Each.IsInWarp)
      C.leaveOpen("the threads that " + Each.By + " waits for all come",
                  Each.Where, "it is not modelled");

  llvm::DenseMap<std::pair<Expr, Expr>, Question> Asked;
  llvm::DenseMap<std::pair<Expr, unsigned>, Span> FirstSplitBy;
  for (const Barrier &Waits : C.L.Body->Barriers) {
    const std::pair Key(
        Waits.Guard, Waits.Counters.empty() ? Expr(0) : Waits.Counters.back());
    if (!Asked.contains(Key))
      Asked.try_emplace(Key, ask(C, Waits));
    const auto &[Ruled, Fault, Absent] = Asked.find(Key)->second;
    C.record({.Claim = AllArrive, .Where = Waits.Where}, Ruled);
    if (!Ruled.Found)
      continue;
    // One test that splits the block is one fault, however many barriers
    // follow.
    if (const auto [First, IsNew] = FirstSplitBy.try_emplace(
            {splittingTest(Waits),
             unsigned{Ruled.Found->Sureness == Certainty::Extreme}},
            Waits.Where);
        !IsNew) {
      C.alsoAt(First->second, Waits.Where);
      continue;
    }
    const Assignment &Values = Ruled.Found->Values;
    C.report(Waits.Where, "only some threads of a block reach this barrier",
             *Ruled.Found, Fault)
        .upsets({Effects::SplitBarrier})
        .during(Waits, Absent)
        .note(
            C.L.Syntax.Whole,
            formatv(
                "{0}{1} waits here, and thread {2} of the same block does not",
                C.with(Values, Waits.Guard), C.thread(Values),
                indexText(Absent, Values)))
        .advise(Waits.Where, "let every thread reach the barrier, and guard "
                             "only the work around it")
        .NeedsRun =
        !Waits.Returned.is(0) && Ruled.Found->Sureness != Certainty::Extreme;
  }
}

} // namespace launchlint
