// An assertion in a kernel must hold for the values that the launch gives it.
#include "rules/Rules.h"

namespace launchlint {

void checkFailedAssertion(RuleContext &C) {
  if (!C.L.Body)
    return;
  const SideBudget Own(C.A);
  for (const Assertion &Each : C.L.Body->Assertions) {
    Obligation Goal{.Claim = "the assertion holds",
                    .Where = Each.Where,
                    .Fault = Each.Fails};
    if (Each.IsPremise) {
      // The judge takes it for a fact, so only the host's own tests can show
      // it.
      Goal.Fault = 0;
      if (!isImpossible(C.L.Condition && C.A.started() && Each.Fails, {},
                        C.A.budget()))
        Goal.Provisos = {{assuming("the callers and the data keep to it")}};
    } else if (Each.IsUnconditional) {
      Goal.OnlyProof = "it marks code that this instantiation or architecture "
                       "is not meant to reach";
    }
    std::optional<Witness> Found = C.check(Goal);
    if (!Found)
      continue;
    const Assignment Values = Found->Values.fork();
    Diagnosis &D = C.report(
        Each.Where,
        formatv("this assertion {0} for the launch of {1}",
                Found->Sureness == Certainty::Definite ? "fails" : "can fail",
                C.kernelName()),
        std::move(*Found), Each.Fails);
    D.Why.Failed = &Each;
    D.note(C.L.Syntax.Whole,
           formatv("{0}this launch starts {1}, and {2} breaks it",
                   C.with(Values, Each.Fails), C.shape(Values),
                   C.thread(Values)))
        .advise(C.L.Syntax.Whole,
                "launch the kernel with the values that it asserts");
  }
}

} // namespace launchlint
