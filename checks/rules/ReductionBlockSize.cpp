#include "rules/Rules.h"

namespace launchlint {

namespace {

/// Code that mends an odd step looks at the step's low bit.
bool handlesOddSteps(llvm::ArrayRef<Access> Uses, const Induction &Step) {
  bool Handles = false;
  for (const Access &Use : Uses)
    walk(Use.Guard, [&](Expr E) {
      Handles |= (E.op() == Op::Rem || E.op() == Op::BitAnd) &&
                 E.has(Step.Value.node()->Contains & kind::Counter);
      return !Handles;
    });
  return Handles;
}

} // namespace

void checkReductionBlockSize(RuleContext &C) {
  if (!C.L.Body)
    return;
  for (const Loop &Halving : C.L.Body->Loops)
    for (const Induction &Step : Halving.Inductions) {
      llvm::ArrayRef<Access> Uses =
          llvm::ArrayRef(C.L.Body->Accesses)
              .slice(Halving.FirstAccess,
                     Halving.EndAccess - Halving.FirstAccess);
      const Access *Partner = llvm::find_if(Uses, [&](const Access &Use) {
        return Use.reads() && Use.Offset.has(kind::ThreadIdx) &&
               contains(Use.Offset, Step.Value);
      });
      if (Step.Changes != Induction::Halves || !Step.Step.is(1) ||
          Partner == Uses.end() || handlesOddSteps(Uses, Step))
        continue;
      for (Expr Width : {C.L.Block[0], C.L.Block[1], volume(C.L.Block)}) {
        if (!C.A.alwaysEqual(Step.Start, Width / 2) &&
            !C.A.alwaysEqual(Step.Start, Width))
          continue;
        const Expr Fault = Width > 2 && Width <= MaxBlockThreads &&
                           apply(Op::BitAnd, Width, Width - 1) > 0;
        std::optional<Witness> Found =
            C.findAnyInputs(Fault, LaunchAnalysis::Inputs::AnyBlock);
        if (!Found || !C.A.findThreadIn(Found->Values, Partner->Guard))
          continue;
        const Int Threads = Found->Values.at(Width);
        Int Odd = Threads;
        while (Odd % 2 == 0)
          Odd /= 2;
        const std::string Lost = formatv("{0}the halving comes to {1} values, "
                                         "and the last of them is never added",
                                         C.with(Found->Values, Width), Odd);
        C.report(C.L.Syntax.Block,
                 formatv("{0} reduces by halving, but its block of {1} threads "
                         "is not a power of two",
                         C.kernelName(), Threads),
                 std::move(*Found), Fault)
            .note(Partner->Where, Lost)
            .advise(C.L.Syntax.Block, "round the block up to a power of two, "
                                      "and let the extra threads add zero");
        return;
      }
    }
}

} // namespace launchlint
