#include "rules/Rules.h"

namespace launchlint {

namespace {

/// Code that mends an odd step looks at the step's low bit, or keeps the step
/// before it in a second variable.
bool handlesOddSteps(llvm::ArrayRef<Access> Uses, const Loop &Halving,
                     const Induction &Step) {
  bool Handles = false;
  for (const Access &Use : Uses)
    walk(Use.Guard, [&](Expr E) {
      Handles |= (E.op() == Op::Rem || E.op() == Op::BitAnd) &&
                 E.has(kind::Counter | kind::Opaque);
      Handles |=
          E != Step.Value &&
          llvm::any_of(Halving.Inductions, [&](const Induction &Other) {
            return Other.Changes == Induction::Halves && Other.Value == E;
          });
      return !Handles;
    });
  return Handles;
}

/// A larger block is fine as long as its extra threads stay out of the call.
void checkCollective(RuleContext &C, const Collective &Call) {
  const Launch &L = C.L;
  const Expr Threads = volume(L.Block);
  const Expr Rank = L.ThreadIdx[0] +
                    L.Block[0] * (L.ThreadIdx[1] + L.Block[1] * L.ThreadIdx[2]);
  const Expr Fault = Call.Guard && Threads <= MaxBlockThreads &&
                     (Threads < Call.Threads || Rank >= Call.Threads);
  std::optional<Witness> Found = C.check(
      {.Claim =
           formatv("the block has the size that '{0}' is built for", Call.Name),
       .Where = Call.Where,
       .Fault = Fault,
       .OnlyProof = intersects(inputsOf(Threads), C.A.configuration())
                        ? "the block is handed in by callers that were not seen"
                        : "",
       .Does = Call.IsPrefixOnly && C.A.always(Threads < Call.Threads)
                   ? Obligation::None
                   : Obligation::Certain});
  if (!Found || !Found->Values[Threads])
    return;
  const Int Given = Found->Values.at(Threads);
  const std::string Built =
      formatv("{0}'{1}' is built for exactly {2} threads",
              C.with(Found->Values, Threads), Call.Name, Call.Threads);
  C.report(
       L.Syntax.Block,
       formatv("{0} has a block of {1} threads, but calls a collective that "
               "is built for {2}",
               C.kernelName(), Given, Call.Threads),
       std::move(*Found), Fault)
      .note(Call.Where, Built)
      .advise(L.Syntax.Block, "give the launch and the collective's template "
                              "argument the same constant")
      .causedAt(Call.Where);
}

/// Which threads hold a reduction's result is not followed. That matters where
/// others than those which took part go on to write.
void checkHoldersOfResults(RuleContext &C) {
  const Kernel &K = *C.L.Body;
  constexpr const char *Claim = "only threads that hold its result use it";
  for (const Collective &Call : K.Collectives)
    if (llvm::StringRef(Call.Name).ends_with("Reduce"))
      C.leaveOpen(Claim, Call.Where,
                  "which threads use the result is not followed");
  for (const WarpOperation &Exchange : K.WarpOperations) {
    ExprList Tests = conjuncts(Exchange.Guard);
    llvm::erase_if(Tests, [](Expr Test) {
      return !Test.has(kind::ThreadIdx) || Test.has(kind::Counter);
    });
    Expr Outsider = 0;
    for (const Access &Use : llvm::drop_begin(K.Accesses, Exchange.NextAccess))
      if (Exchange.Source.valid() && !Tests.empty() && Use.writes() &&
          Use.Target->isGlobal())
        Outsider = Outsider || (Use.Guard && !allOf(Tests));
    if (!Outsider.is(0) && !C.J.rulesOut(Outsider))
      C.leaveOpen(Claim, Exchange.Where,
                  "threads that took no part go on to write, and their values "
                  "are not followed");
  }
}

} // namespace

void checkReductionBlockSize(RuleContext &C) {
  if (!C.L.Body)
    return;
  for (const Collective &Call : C.L.Body->Collectives)
    checkCollective(C, Call);
  checkHoldersOfResults(C);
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
          Partner == Uses.end() || handlesOddSteps(Uses, Halving, Step))
        continue;
      for (Expr Width : {C.L.Block[0], C.L.Block[1], volume(C.L.Block)}) {
        if (!C.A.alwaysEqual(Step.Start, Width / 2) &&
            !C.A.alwaysEqual(Step.Start, Width))
          continue;
        const Expr Fault = Width > 2 && Width <= MaxBlockThreads &&
                           apply(Op::BitAnd, Width, Width - 1) > 0;
        auto Confirm = [&](const Assignment &Values) {
          return C.A.findThreadIn(Values, Partner->Guard);
        };
        std::optional<Witness> Found = C.check(
            {.Claim = "the block of a halving reduction is a power of two",
             .Where = Halving.Where,
             .Fault = Fault,
             .About = Obligation::KernelsNeed,
             .Confirm = Confirm});
        if (!Found)
          break;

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
            .upsets({Effects::Distribution, {Partner}})
            .note(Partner->Where, Lost)
            .advise(C.L.Syntax.Block, "round the block up to a power of two, "
                                      "and let the extra threads add zero");
        break;
      }
    }
}

} // namespace launchlint
