// Slips that a grid-stride loop hides until it comes round a second time.
#include "rules/Rules.h"

#include "judge/Layout.h"
#include "rules/Fixes.h"

namespace launchlint {
namespace {

Expr inTrip(Expr E, const Loop &Each, int Trip) {
  Substitution Fixed;
  Fixed.replace(Each.Counter, Trip);
  return Fixed(E);
}

/// Holds for a thread with work for a second trip; 0 in other kinds of loop.
Expr hasSecondTrip(const Loop &Each) {
  for (const Induction &Index : Each.Inductions)
    if (Index.Changes == Induction::Adds && Index.Step.has(kind::GridDim))
      for (const Expr Test : conjuncts(Each.Guard))
        if (contains(Test, Index.Value) && !Test.has(kind::Opaque))
          return inTrip(Each.Guard, Each, 0) && inTrip(Test, Each, 1);
  return 0;
}

llvm::ArrayRef<Access> accessesIn(const Loop &Each, const Kernel &K) {
  return llvm::ArrayRef(K.Accesses)
      .slice(Each.FirstAccess, Each.EndAccess - Each.FirstAccess);
}

/// Whether the exit is decided by this trip's own element.
bool testsOwnData(const RuleContext &C, const Loop &Each, Expr Test) {
  ExprSet Unknown = symbolsOf(Test, kind::Opaque);
  Unknown.remove_if([&](Expr Sym) { return C.A.isOfHost(Sym); });
  return llvm::any_of(Unknown, [&](Expr Sym) {
    const Symbol &S = Sym.symbol();
    return S.IsData &&
           (S.Sources.empty() || contains(S.Sources.front(), Each.Counter));
  });
}

} // namespace

void checkReturnInLoop(RuleContext &C) {
  for (const Loop &Each : C.L.Body->Loops) {
    const Expr Again = Each.Returns.empty() ? 0 : hasSecondTrip(Each);
    const llvm::ArrayRef<Access> Inside = accessesIn(Each, *C.L.Body);
    for (const LoopExit &Exit : Again.is(0) ? llvm::ArrayRef<LoopExit>()
                                            : llvm::ArrayRef(Each.Returns)) {
      // A search stores its answer, and is done.
      const bool IsSearch = llvm::any_of(Inside, [&](const Access &Use) {
        return Use.writes() && Use.Guard == Exit.Guard &&
               !contains(Use.Offset, Each.Counter);
      });
      const Access *Result = llvm::find_if(Inside, [&](const Access &Use) {
        return Use.writes() && Use.Target->isGlobal() &&
               Use.Guard != Exit.Guard;
      });
      if (IsSearch || Result == Inside.end())
        continue;
      const Expr Fault = testsOwnData(C, Each, Exit.Test)
                             ? Again
                             : Again && inTrip(Exit.Guard, Each, 0) &&
                                   !inTrip(Exit.Test, Each, 1);
      std::optional<Witness> Found = C.check(
          {.Claim = "the 'return' abandons no later element",
           .Where = Exit.Where,
           .Fault = Fault,
           .Provisos = {{unknownBecause("a later trip may return early"),
                         Again}},
           .Does = Obligation::Inferred});
      if (!Found)
        continue;
      const Assignment Values = Found->Values.fork();
      Fix GoOn{.Message = "write 'continue'"};
      const bool IsNested =
          llvm::any_of(C.L.Body->Loops, [&](const Loop &Inner) {
            return &Inner != &Each && Each.Where.covers(Inner.Where) &&
                   Inner.Where.covers(Exit.Where);
          });
      if (Exit.Where.Exact && Exit.Where.text() == "return" && !IsNested &&
          Each.Where.text().find("while") != 0)
        GoOn.Edits = {replaceWith(Exit.Where, "continue")};
      C.report(Exit.Where,
               "this 'return' in a grid-stride loop also gives up the "
               "thread's later elements",
               std::move(*Found), Fault)
          .note(C.L.Syntax.Whole,
                formatv("{0}the launch starts {1}, so {2} has more than one "
                        "element",
                        C.with(Values, Fault), C.shape(Values),
                        C.thread(Values)))
          .fix(std::move(GoOn));
    }
  }
}

void checkPointerDrift(RuleContext &C) {
  for (const Loop &Each : C.L.Body->Loops)
    for (const Drift &Moved : Each.Drifts) {
      const llvm::ArrayRef<Access> Inside = accessesIn(Each, *C.L.Body);
      const Access *Use =
          std::ranges::find(Inside, Moved.Target, &Access::Target);
      const Expr First = inTrip(Moved.Step, Each, 0);
      const Expr Fault = hasSecondTrip(Each) && First > 0;
      if (Use == Inside.end() || Fault.is(0) || !First.has(kind::Index))
        continue;
      // The step is often a quotient, which is 0 unless the divisors are small.
      auto Confirm = [&](const Assignment &S) -> std::optional<Assignment> {
        // At the least size, only the first thread comes round again.
        for (const Int Factor : {1, 2}) {
          Assignment Small;
          for (const Expr Input : inputsOf(hasSecondTrip(Each) + C.A.started()))
            Small.set(Input, S.at(Input) * Factor);
          for (const Expr Input : inputsOf(First))
            if (!Small.lookup(Input))
              Small.set(Input, 8);
          const std::optional<Assignment> Near = C.A.scenarioWith(Small);
          if (std::optional<Assignment> Found =
                  C.A.findThreadIn(Near ? C.A.withoutUnknownSizes(*Near) : S,
                                   Fault, preferLastThread))
            return Found;
        }
        return std::nullopt;
      };
      std::optional<Witness> Found = C.check(
          {.Claim = formatv("'{0}' starts afresh in each trip", Moved.Name),
           .Where = Use->Where,
           .Fault = hasSecondTrip(Each),
           .Confirm = Confirm,
           .Does = Obligation::Inferred});
      if (!Found)
        continue;
      const Assignment Values = Found->Values.fork();
      C.report(Use->Where,
               formatv("'{0}' is moved to each element's place within a "
                       "grid-stride loop, so the moves add up and it leaves "
                       "its array",
                       Moved.Name),
               std::move(*Found), Fault)
          .during(Each)
          .note(C.L.Syntax.Whole,
                formatv("{0}{1} comes round again, and is then {2} bytes too "
                        "far",
                        C.with(Values, Fault), C.thread(Values),
                        Values.at(First)))
          .advise(Use->Where,
                  "compute a new pointer in each trip, and leave '" +
                      Moved.Name + "' as it is")
          .causedAt(Each.Where);
    }
}

} // namespace launchlint
