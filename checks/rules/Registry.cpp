#include "rules/Registry.h"

#include "rules/Observed.h"
#include "rules/Rules.h"

#include "llvm/ADT/StringExtras.h"

namespace launchlint {
namespace {

void noteKernelEdits(const Launch &L, Fix &Remedy) {
  const Span Body = L.Body ? L.Body->Where : Span();
  Remedy.EditsKernel =
      Body.valid() && llvm::any_of(Remedy.Edits, [&](const Edit &Each) {
        return Each.File == Body.File->Path && Body.Begin <= Each.Offset &&
               Each.Offset <= Body.End;
      });
  // What other macros make of the kernel has not been seen.
  if (Remedy.EditsKernel &&
      llvm::any_of(llvm::split(Body.text(), '\n'), [](llvm::StringRef Line) {
        return Line.ltrim().starts_with("#") &&
               Line.ltrim("# \t").starts_with("if");
      }))
    Remedy.require(false, "the kernel has an '#if'");
}

std::string macroName(const Span &InBody) {
  return InBody.wholeDirective()
      .text()
      .split("define")
      .second.ltrim()
      .take_while([](char C) { return llvm::isAlnum(C) || C == '_'; })
      .str();
}

/// The use of a macro shows neither the code at fault nor what launched it.
void noteMacros(const Launch &L, Diagnosis &D) {
  for (const Span &Step : D.Place.macros())
    D.Found.InMacros.push_back(locate(Step.front()));
  for (const Span &Step : L.Syntax.Whole.macros())
    D.Found.InMacros.push_back(locate(Step.wholeDirective()));
  if (D.Place.macros().empty())
    return;
  const Span &Spelled = D.Place.macros().front();
  D.note(Spelled, "it is written here, in macro '" + macroName(Spelled) + "'");
  if (llvm::any_of(D.Found.Notes, [&](const Note &Each) {
        return Each.Where == D.Found.Launch;
      }))
    return;
  if (!L.Syntax.Whole.covers(D.Place))
    D.note(L.Syntax.Whole, "the kernel is launched here");
}

/// A device function, or a launch in a helper, may serve many kernels.
void noteKernel(const Launch &L, Diagnosis &D) {
  if (L.Body && !L.Body->Where.covers(D.Place) &&
      D.Found.Level != Severity::Remark &&
      !L.Syntax.Whole.text().contains(L.templateName()))
    D.note(L.Body->Where.front(), "the kernel is '" + L.KernelName + "'");
}

} // namespace

llvm::ArrayRef<Check> allChecks() {
  static constexpr Check Table[] = {
#define CHECK(Function, Name, OnByDefault, Summary)                            \
  {Name, Summary, Function, OnByDefault},
#include "rules/Checks.def"
  };
  return Table;
}

/// The proofs have left open whether the threads get to the end of the work, or
/// have not followed where they write.
static bool mayFallShort(const RuleContext &C) {
  return llvm::any_of(C.Outcomes,
                      [](const Outcome &Each) {
                        return Each.Check == "cuda-grid-coverage" &&
                               Each.Result == Verdict::Unknown;
                      }) ||
         (C.Options.Enabled.contains("cuda-grid-coverage") &&
          llvm::any_of(C.L.Body->Accesses, [](const Access &Use) {
            return Use.writes() && Use.Target->isGlobal() &&
                   Use.Offset.has(kind::Opaque);
          }));
}

std::vector<Finding> runRules(RuleContext &C, llvm::StringRef EntryPoint,
                              const Simulation *Runs) {
  if (C.A.scenarios().empty()) {
    C.Runs.Reason = "no input is known to reach it";
    return {};
  }
  for (const Check &Rule : allChecks())
    if (C.Options.Enabled.contains(Rule.Name))
      C.run(Rule);
  if (Runs)
    withdrawUnseen(C, *Runs);
  traceConsequences(C);
  if (Runs &&
      (Runs->IsInspected || llvm::any_of(C.Outcomes, [](const Outcome &Each) {
         return Each.Result != Verdict::Proved;
       }))) {
    // Choosing inputs is no part of what the checks may spend.
    const llvm::SaveAndRestore Own(C.A.budget(), Budget());
    const RunResults Results = runLaunch(C.P, C.A, C.J, *Runs, mayFallShort(C));
    C.Runs = Results.Tally;
    reportRuns(C, Results);
  } else if (Runs) {
    C.Runs.Reason = "all of it is proved";
  }

  std::vector<Finding> Found;
  for (Diagnosis &D : C.diagnoses()) {
    for (Fix &Remedy : D.Found.Fixes)
      noteKernelEdits(C.L, Remedy);
    noteMacros(C.L, D);
    noteKernel(C.L, D);
    if (const Planning *Wanted = C.Options.PlanExperiments)
      D.Found.Plan = Wanted->Plan->ForFinding(D.Found, D.Why, C.A, *Wanted);
    if (D.NeedsInputs || D.Found.Check == "cuda-unchecked-launch")
      D.Found.EntryPoint = EntryPoint;
    Found.push_back(D.Found);
  }
  return Found;
}

} // namespace launchlint
