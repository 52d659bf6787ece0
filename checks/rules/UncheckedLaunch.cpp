#include "rules/Rules.h"

#include "rules/Fixes.h"

namespace launchlint {

void checkUncheckedLaunch(RuleContext &C) {
  Obligation Goal{.Claim = "its error status is looked at",
                  .Fault = 0,
                  .About = Obligation::Host};
  if (C.L.CheckCaveat)
    Goal.Provisos = {{*C.L.CheckCaveat}};
  if (C.L.Unchecked.empty())
    C.check(Goal);
  for (const UncheckedPath &Path : C.L.Unchecked) {
    Goal.Fault = Path.Condition;
    const Ruling Ruled = C.J.ruleOnPath(Goal);
    C.record(Goal, Ruled);
    if (!Ruled.Found)
      continue;
    Diagnosis &D = C.report(
        C.L.Syntax.Whole,
        C.L.Syntax.IsApiCall
            ? formatv("the status that the launch of {0} returns is ignored",
                      C.kernelName())
                  .str()
            : formatv("the launch of {0} is not checked for errors",
                      C.kernelName())
                  .str(),
        *Ruled.Found);
    D.forAllInputs();
    if (Path.Discarded.valid() && !C.L.Syntax.IsApiCall &&
        Path.Discarded.Begin < Path.Exit.Begin)
      D.note(Path.Discarded,
             "the status is fetched here, but not used on every path");
    else
      D.note(Path.Synchronized,
             "a synchronize does not report a launch that was rejected");
    if (!C.L.Syntax.IsDriverCall)
      D.note(Path.Exit, "this is reached without a look at cudaGetLastError()");
    for (Fix &Way : checkLaunch(C))
      if (D.Found.Fixes.empty())
        D.fix(std::move(Way));
      else
        D.Found.Fallbacks.push_back(std::move(Way));
    return;
  }
}

} // namespace launchlint
