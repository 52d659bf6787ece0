#include "rules/Rules.h"

namespace launchlint {

void checkArgumentMismatch(RuleContext &C) {
  if (!C.L.Syntax.TakesArray)
    return;
  Obligation Goal{.Claim = "the arguments are what the kernel takes",
                  .Fault = 0,
                  .About = Obligation::Host};
  if (!C.L.Mismatches)
    return C.leaveOpen(Goal.Claim, {},
                       "the types of its arguments are not followed");
  // The first that does harm explains the rest, as a missing entry shifts them.
  const auto Worst = std::ranges::min_element(*C.L.Mismatches, {},
                                              &ArgumentMismatch::IsHarmless);
  if (Worst != C.L.Mismatches->end()) {
    Goal.Fault = 1;
    Goal.Does = Worst->IsHarmless ? Obligation::None : Obligation::Certain;
  }
  std::optional<Witness> Found = C.check(Goal);
  if (!Found)
    return;
  Diagnosis &D = C.report(
      C.L.Syntax.Whole,
      formatv("in the launch of {0}, {1}", C.kernelName(), Worst->Problem),
      std::move(*Found));
  D.note(Worst->Where, "the parameter is declared here")
      .advise(C.L.Syntax.Whole,
              C.L.Syntax.IsInPython
                  ? "pass NumPy scalars and arrays of each parameter's own "
                    "type, as in 'numpy.float32(x)'; nothing converts them"
                  : "give the address of a variable of each parameter's own "
                    "type, in "
                    "the kernel's order; nothing converts them")
      .forAllInputs();
  if (Worst->Parameter)
    D.fact("parameter", static_cast<Int>(*Worst->Parameter));
}

} // namespace launchlint
