#include "rules/Preconditions.h"

#include "rules/Fixes.h"

namespace launchlint {
namespace {

Fix addAssertion(const RuleContext &C, const std::string &Condition) {
  const LaunchSyntax &Syntax = C.L.Syntax;
  const std::string &Own = C.P.AssertionMacro;
  const bool UsesOwn = !Own.empty() && !isDefinedAfter(Own, Syntax.Whole);
  const std::string Macro = UsesOwn                 ? Own
                            : C.Options.UsesPyTorch ? "TORCH_CHECK"
                                                    : "assert";
  const std::string Statement = Macro + "(" + Condition + ");";
  Fix Added{.Where = locate(Syntax.Whole),
            .Message = "add '" + Statement + "' before the launch",
            .WhyUnsafe =
                "a caller that breaks the condition would stop the program"};
  if (!Syntax.Statement.valid())
    return Added;
  Added.Edits = insertBeside(Syntax, {Statement}, {});
  if (Macro == "assert")
    addIncludes(Added, Syntax.Whole, {"assert"});
  return Added;
}

} // namespace

void statePrecondition(const RuleContext &C, Diagnosis &D) {
  const std::string Condition = C.conditionText(D.Precondition);
  const std::string Text =
      Condition.empty() ? C.hostText(D.Precondition) : Condition;
  D.note(C.L.Syntax.Whole,
         "the launch relies on '" + Text + "', which nothing states");
  D.Found.Cause = {locate(C.L.Syntax.Function), Text};
  // Making the kernel take such inputs is the other way out, and is advice.
  for (Fix &Other : D.Found.Fixes)
    Other = {.Where = Other.Where, .Message = Other.Message};
  if (!Condition.empty())
    D.Found.Fixes.insert(D.Found.Fixes.begin(), addAssertion(C, Condition));
}

} // namespace launchlint
