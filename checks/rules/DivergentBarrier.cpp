#include "rules/Rules.h"

#include "analysis/OtherThread.h"
#include "analysis/SampleData.h"

namespace launchlint {

namespace {

bool dependsOnOwnData(const LaunchAnalysis &A, llvm::ArrayRef<Expr> Tests) {
  const ExprSet Given = givenDataIn(*A.launch().Body, Tests);
  return llvm::any_of(symbolsOf(Tests, kind::Opaque), [&](Expr Sym) {
    return !A.isOfHost(Sym) && !(Given.contains(Sym) && isBlockWide(Sym));
  });
}

bool happensForSomeData(LaunchAnalysis &A, Expr Condition) {
  return llvm::any_of(A.fullScenarios(), [&](const Assignment &Scenario) {
    return solve(A.started() && Condition, Scenario, A.budget()).Witness;
  });
}

/// A barrier does not wait for threads that have returned. That does harm only
/// if the others read what those would have written, or need them in a
/// collective.
bool needsLeavers(RuleContext &C, const Barrier &Waits) {
  const Kernel &K = *C.L.Body;
  if (!K.Collectives.empty() || K.MayWait ||
      llvm::any_of(K.Escaped, std::mem_fn(&Buffer::isShared)))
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

} // namespace

void checkDivergentBarrier(RuleContext &C) {
  if (!C.L.Body)
    return;
  ExprSet Tried;
  bool HasExtreme = false;
  for (const Barrier &Waits : C.L.Body->Barriers) {
    if (!Tried.insert(Waits.Guard))
      continue;
    OtherThread Absent(C.A, kind::ThreadIdx);
    const Expr Fault =
        Absent(Waits.Guard) == Waits.Guard
            ? 0
            : Waits.Guard && Absent.started() && !Absent(Waits.Guard);
    std::optional<Witness> Found = C.check(
        {.Claim = "every thread of a block reaches the barrier",
         .Where = Waits.Where,
         .Fault = Fault,
         .OnlyProof = C.A.boundsFollowShape(Waits.Guard, kind::ThreadIdx)
                          ? ""
                          : "the guard and the block come from separate "
                            "inputs; assert how they relate",
         .MayChooseLengths = true,
         .IsHarmless = !Waits.Returned.is(0) && !C.J.rulesOut(Fault) &&
                       C.J.rulesOut(Fault && !Absent(Waits.Returned)) &&
                       !needsLeavers(C, Waits)});
    if (!Found || (Found->Sureness == Certainty::Extreme &&
                   std::exchange(HasExtreme, true)))
      continue;
    const Assignment Values = Found->Values.fork();
    C.report(Waits.Where, "only some threads of a block reach this barrier",
             std::move(*Found), Fault)
        .during(Waits, Absent(C.L.ThreadIdx))
        .note(
            C.L.Syntax.Whole,
            formatv(
                "{0}{1} waits here, and thread {2} of the same block does not",
                C.with(Values, Waits.Guard), C.thread(Values),
                indexText(Absent(C.L.ThreadIdx), Values)))
        .advise(Waits.Where, "let every thread reach the barrier, and guard "
                             "only the work around it");
    if (C.reported("cuda-divergent-barrier"))
      return;
  }
}

} // namespace launchlint
