#include "lint/Examination.h"

#include "judge/Runs.h"
#include "lint/Description.h"

namespace launchlint {
namespace {

std::string whyUnknown(const RuleContext &C) {
  if (C.A.unexplored())
    return "no inputs were found that reach this launch";
  if (C.A.scenarios().empty())
    return "";
  const Assignment &Scenario = C.A.scenarios().front();
  for (const auto &[Sizes, What] :
       {std::pair(&C.L.Block, "block"), std::pair(&C.L.Grid, "grid")}) {
    if (Scenario[volume(*Sizes)])
      continue;
    for (const Expr Unknown : symbolsOf(*Sizes, kind::Opaque))
      if (!Scenario.lookup(Unknown) && !Unknown.symbol().Name.empty())
        return formatv(
            "the {0} depends on '{1}', whose value is not known here", What,
            Unknown.symbol().Name);
    return formatv("the {0} depends on a value that is not followed", What);
  }
  return "";
}

/// As `n % 4 == 0` and `n <= 1024` do.
bool roundsOrLimits(Expr Test) {
  bool Does = false;
  walk(Test, [&](Expr E) {
    Does |= E.op() == Op::Rem || E.op() == Op::BitAnd;
    return !Does;
  });
  const bool Negated = Test.op() == Op::Not;
  const Expr Less = Negated ? Test.operand(0) : Test;
  return !Test.has(kind::HostCounter) &&
         (Does ||
          (Less.op() == Op::Less && Less.operand(Negated ? 0 : 1).constant()));
}

/// Unseen code that computes a size may round or limit it too.
bool areVetted(const ExprSet &Unknown, Expr Ensured) {
  ExprList Tests = conjuncts(Ensured);
  llvm::erase_if(Tests, std::not_fn(roundsOrLimits));
  return intersects(Unknown, symbolsOf(Tests, kind::Opaque)) ||
         llvm::any_of(Unknown,
                      [](Expr Sym) { return !Sym.symbol().Sources.empty(); });
}

/// What the model of the host code takes for granted.
std::vector<Caveat> caveatsOnTheWay(const LaunchOrigin &Origin) {
  std::vector<Caveat> All;
  for (const ir::Function *F : Origin.Stack) {
    if (F->has(ir::Function::IsTrial))
      All.push_back(assuming(
          "'" + F->Name +
          "', which nothing here instantiates, is used with float and int"));
    if (!F->Error.empty())
      All.push_back(assuming("what did not parse in '" + F->Name +
                             "' has no bearing on it"));
  }
  return All;
}

std::vector<Finding> findingsOf(RuleContext &C, const LaunchOrigin &Origin,
                                const Simulation *Runs = nullptr) {
  const ir::Function &Entry = *Origin.Stack.front();
  std::vector<Finding> Found = runRules(
      C, Entry.has(ir::Function::IsMain) ? "" : Entry.QualifiedName, Runs);
  for (Finding &Each : Found)
    for (const ir::Function *Caller : Origin.Stack)
      if (const std::string File = locate(Caller->Where).File;
          !File.empty() && File != Each.Launch.File &&
          !llvm::is_contained(Each.CallerFiles, File))
        Each.CallerFiles.push_back(File);
  return Found;
}

bool needsInput(const Finding &F) {
  return F.Level == Severity::Warning && F.Sureness == Certainty::Possible &&
         !F.EntryPoint.empty() && F.Check != "cuda-unchecked-launch" &&
         F.Check != "cuda-default-stream";
}

} // namespace

bool restsOnInputs(const Examination &Shown) {
  return llvm::any_of(Shown.Findings, needsInput);
}

void allowForKept(const Program &P, const Launch &L, const LaunchOrigin &Origin,
                  llvm::ArrayRef<KeptByCallers> Kept,
                  const RuleOptions &Options, const Simulation *Runs,
                  Examination &Shown) {
  if (Kept.empty())
    return;
  Launch Narrowed = L;
  for (const KeptByCallers &Each : Kept) {
    Narrowed.Condition = Narrowed.Condition && Each.Holds;
    Shown.Described.Assumptions.push_back(
        {Each.At, print(Each.Holds) + " in all of the project's calls"});
  }
  if (!restsOnInputs(Shown))
    return;
  RunEffort Afresh;
  std::optional<Simulation> Again;
  if (Runs)
    Again.emplace(Runs->Engine, Runs->Kernel, Afresh, Runs->IsInspected,
                  Runs->HasGivenSizes, Runs->KeepsData);
  Examination Within =
      examine(P, Narrowed, Origin, Options, Again ? &*Again : nullptr);
  Shown.SearchWork += Within.SearchWork;
  if (Within.IsImpossible || Within.Unexplored || Within.OverBudget)
    return;
  for (Finding &F : Shown.Findings) {
    if (!needsInput(F))
      continue;
    const auto Stays = llvm::find_if(Within.Findings, [&](const Finding &Each) {
      return Each.Check == F.Check && Each.Where == F.Where &&
             Each.Sureness != Certainty::Extreme;
    });
    if (Stays == Within.Findings.end())
      Judge::ruleOut(F);
    else
      F = *Stays;
  }
  if (Options.Strict)
    return;
  llvm::erase_if(Shown.Findings, [](const Finding &F) {
    return F.Sureness == Certainty::Extreme;
  });
  // Callers outside the project are not bound by it.
  for (Outcome &Each : Shown.Outcomes)
    if (Each.Result == Verdict::Violated &&
        std::ranges::count(Shown.Findings, Each.Check, &Finding::Check) == 0) {
      Each.Result = Verdict::Unknown;
      Each.Detail = "it fails for values that no caller in the project passes; "
                    "assert what they keep";
    }
}

Examination examineStatus(const Program &P, const Launch &L,
                          const LaunchOrigin &Origin, RuleOptions Options) {
  std::erase_if(Options.Enabled, [](llvm::StringRef Name) {
    return Name != "cuda-unchecked-launch";
  });
  Examination Result{.Stack = Origin.Stack};
  if ((L.Unchecked.empty() && !L.CheckCaveat) || Options.Enabled.empty())
    return Result;
  Contract A(L);
  RuleContext C(P, A, Options);
  Result.Findings = findingsOf(C, Origin);
  Result.Outcomes = std::move(C.Outcomes);
  return Result;
}

Examination examine(const Program &P, const Launch &L,
                    const LaunchOrigin &Origin, const RuleOptions &Options,
                    const Simulation *Runs) {
  Contract A(L);
  RuleContext C(P, A, Options);
  Examination Result{.Stack = Origin.Stack};
  Result.Findings = findingsOf(C, Origin, Runs);
  Result.Runs = C.Runs;
  const std::vector<Caveat> Caveats = caveatsOnTheWay(Origin);
  for (Finding &F : Result.Findings)
    for (Fix &Each : F.Fixes) {
      for (const Caveat &Limit : Caveats)
        Each.require(Each.KeepsMeaning, Limit.Text);
      if (Each.Safe)
        Result.SafeEdits.push_back(Each.Edits);
    }
  Result.Gap = L.Gap;
  Result.SearchWork = A.budget().workSince({}) + C.SearchWork;
  Result.OverBudget = A.budget().spent() || C.IsOverBudget;
  Result.UnknownSizes = whyUnknown(C);
  // What a parse error has lost may be a constant, unless it is a member or a
  // global variable.
  const bool HasErrors = llvm::any_of(
      Origin.Stack, [](const ir::Function *F) { return !F->Error.empty(); });
  for (const Expr Size : A.unknownSizes()) {
    const Symbol &Lost = Size.symbol();
    const std::string Name =
        Lost.Name.empty() ? P.HostNames.lookup(Size) : Lost.Name;
    const bool IsVariable =
        (Lost.HeldIn && Lost.HeldIn->Where == Space::Unknown) ||
        llvm::StringRef(Name).contains('.') ||
        llvm::StringRef(Name).contains("->") ||
        (Lost.HeldIn && Lost.HeldIn->Where == Space::HostStatic &&
         Lost.HeldIn->Origin.valid());
    if (!Name.empty() && inputsOf(Lost.Sources).empty() &&
        (!HasErrors || IsVariable))
      Result.Untraced.push_back(Name);
  }
  Result.IsConfigured = !A.configuration().empty();
  for (const auto [F, Ensured] : llvm::zip(Origin.Stack, Origin.Ensured))
    if (areVetted(A.unknownSizes(), Ensured))
      Result.GivenVettedSizes.push_back(F);
  Result.KnowsIndices = !L.Gap.empty() || A.knowsIndices();
  Result.HasInputs = !inputsOf(L.numbers()).empty();
  Result.Sampled = L.Sampled;
  Result.Outcomes = std::move(C.Outcomes);
  std::erase_if(Result.Outcomes, [&](const Outcome &Each) {
    return !Options.Enabled.contains(Each.Check);
  });
  for (const Caveat &Limit : Caveats)
    for (Outcome &Each : Result.Outcomes)
      Each.qualify(Limit);
  Result.Unexplored = A.unexplored();
  Result.IsImpossible = A.scenarios().empty() && !A.unexplored();
  Result.Extent = locate(L.Syntax.Whole);
  if (L.Body)
    Result.KernelBody = locate(L.Body->Where);
  Result.Shape = describeShape(C);
  Result.Described = describeContext(C, Origin.Stack);
  if (Options.PlanExperiments && L.Body && !A.scenarios().empty())
    Result.Plan =
        Options.PlanExperiments->Plan->ForLaunch(A, *Options.PlanExperiments);
  return Result;
}

} // namespace launchlint
