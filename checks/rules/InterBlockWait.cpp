#include "rules/Rules.h"

#include "contract/OtherThread.h"
#include "rules/Unmodelled.h"

namespace launchlint {

void checkInterBlockWait(RuleContext &C) {
  const Launch &L = C.L;
  if (!L.Body || L.Cooperative)
    return;
  const Kernel &K = *L.Body;
  const char *Advice = "launch with cudaLaunchCooperativeKernel and use "
                       "grid.sync(), or split the kernel in two";
  if (L.HasUnreadAttributes) {
    if (K.GridBarrier.valid() ||
        llvm::any_of(K.Accesses, [](const Access &Use) {
          return Use.Atomic || Use.Volatile;
        }))
      C.leaveOpen("no block waits for another", {},
                  "whether the launch is cooperative is not known");
    return;
  }
  if (K.GridBarrier.valid()) {
    C.report(L.Syntax.Whole,
             formatv("{0} synchronises the whole grid, but the launch is not "
                     "cooperative",
                     C.kernelName()),
             C.anyInputs(1))
        .note(K.GridBarrier,
              "this barrier stops the kernel unless the launch is cooperative")
        .advise(L.Syntax.Whole, "launch with cudaLaunchCooperativeKernel");
    return;
  }
  for (const Loop &Spin : K.Loops)
    for (const Access &Poll :
         llvm::ArrayRef(K.Accesses)
             .slice(Spin.FirstAccess, Spin.EndAccess - Spin.FirstAccess)) {
      // A lock or a retry changes what it reads, and waits for no one to start.
      if (Poll.writes() || !Poll.Target->isGlobal() ||
          !(Poll.Atomic || Poll.Volatile) || !Poll.Value.valid() ||
          !contains(Spin.Repeats, Poll.Value) ||
          contains(Poll.Offset, Spin.Counter) || Spin.Trips.valid())
        continue;
      for (const Access &Signal : K.Accesses) {
        if (Signal.Target != Poll.Target || !Signal.writes())
          continue;
        OtherThread Setter(C.A, kind::Index | kind::Counter);
        Expr Apart = 0;
        for (Expr Block : L.BlockIdx)
          Apart = Apart || !equal(Setter(Block), Block);
        const Expr Fault = Poll.Guard && Setter.started() &&
                           Setter(Signal.Guard) && Apart &&
                           equal(Setter(Signal.Offset), Poll.Offset);
        std::optional<Witness> Found = C.check(
            {.Claim = "no block waits for another",
             .Where = Poll.Where,
             .Fault = Fault,
             .Provisos = provisosOnSharing(C, Poll),
             .Does = Obligation::Inferred}); // It depends on the scheduler.
        if (!Found)
          continue;
        const Assignment Values = Found->Values.fork();
        C.report(Poll.Where,
                 "this loop waits for another block, which may not start until "
                 "this one ends",
                 std::move(*Found), Fault)
            .about(Poll, Poll.Target->Bytes)
            .note(Signal.Where, formatv("{0} waits for block {1} to write here",
                                        C.thread(Values),
                                        indexText(Setter(L.BlockIdx), Values)))
            .advise(L.Syntax.Whole, Advice);
        break;
      }
    }
}

} // namespace launchlint
