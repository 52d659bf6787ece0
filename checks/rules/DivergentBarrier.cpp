#include "rules/Rules.h"

#include "analysis/OtherThread.h"

namespace launchlint {

void checkDivergentBarrier(RuleContext &C) {
  if (!C.L.Body)
    return;
  ExprSet Tried;
  for (const Barrier &Waits : C.L.Body->Barriers) {
    if (!Waits.Guard.has(kind::ThreadIdx) || !Tried.insert(Waits.Guard) ||
        !C.A.boundsFollowShape(Waits.Guard, kind::ThreadIdx))
      continue;
    OtherThread Absent(C.A, kind::ThreadIdx);
    const Expr Fault = Waits.Guard && Absent.started() && !Absent(Waits.Guard);
    std::optional<Witness> Found = C.A.findThread(Fault);
    if (!Found)
      continue;
    const Assignment Values = Found->Values.fork();
    C.report(Waits.Where, "only some threads of a block reach this barrier",
             std::move(*Found), Fault)
        .note(
            C.L.Syntax.Whole,
            formatv(
                "{0}{1} waits here, and thread {2} of the same block does not",
                C.with(Values, Waits.Guard), C.thread(Values),
                indexText(Absent(C.L.ThreadIdx), Values)))
        .advise(Waits.Where, "let every thread reach the barrier, and guard "
                             "only the work around it");
    return;
  }
}

} // namespace launchlint
