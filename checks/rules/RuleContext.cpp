#include "rules/RuleContext.h"

#include "judge/Overrun.h"
#include "rules/Preconditions.h"

namespace launchlint {

Diagnosis &Diagnosis::note(const Span &Where, const std::string &Message) {
  if (Where.valid())
    Found.Notes.push_back({locate(Where), Message});
  return *this;
}

Diagnosis &Diagnosis::advise(const Span &Where, const std::string &Message) {
  return fix({.Where = locate(Where), .Message = Message});
}

Diagnosis &Diagnosis::fix(Fix Suggested) {
  if (Suggested.Where.File.empty())
    Suggested.Where = Found.Where;
  Suggested.Safe &= !Suggested.Edits.empty();
  if (Suggested.Edits.empty())
    Suggested.WhyUnsafe.clear();
  else if (!Suggested.Safe && Suggested.WhyUnsafe.empty())
    Suggested.WhyUnsafe =
        "it changes what the code does, and rests on a guess at what was meant";
  Found.Fixes.push_back(std::move(Suggested));
  return *this;
}

Diagnosis &Diagnosis::forAllInputs() {
  NeedsInputs = false;
  return *this;
}

Diagnosis &Diagnosis::causedAt(const Span &Where) {
  if (Where.valid())
    Found.Cause = {locate(Where), ""};
  return *this;
}

Diagnosis &Diagnosis::upsets(Effects What) {
  Upsets = std::move(What);
  return *this;
}

Diagnosis &Diagnosis::remark() {
  Found.Level = Severity::Remark;
  return *this;
}

Diagnosis &Diagnosis::fact(llvm::StringRef Key, llvm::json::Value Value) {
  Found.Witness[Key.str()] = std::move(Value);
  return *this;
}

Diagnosis &Diagnosis::fact(llvm::StringRef Key, Int Value) {
  return fact(Key, llvm::json::Value(static_cast<int64_t>(Value)));
}

Diagnosis &Diagnosis::about(const Access &Use, Expr Extent) {
  Why.Use = &Use;
  Why.Extent = Extent;
  fact("buffer", asUtf8(bufferName(*Use.Target)))
      .fact("elementBytes", Int(Use.Bytes));
  if (std::optional<Int> Bytes = Why.Values[Extent]; Bytes && Use.Bytes > 0)
    fact("extent", *Bytes / Use.Bytes);
  return *this;
}

Diagnosis &Diagnosis::against(const Access &Theirs, const Dim3 &Block,
                              const Dim3 &Thread) {
  Why.TheirThread = Thread;
  Why.Theirs = &Theirs;
  Why.TheirBlock = Block;
  return *this;
}

Diagnosis &Diagnosis::during(const WarpOperation &Exchange) {
  Why.Exchange = &Exchange;
  return *this;
}

Diagnosis &Diagnosis::during(const HostEvent &Event) {
  Why.Event = &Event;
  return *this;
}

Diagnosis &Diagnosis::during(const Barrier &Waits, const Dim3 &Absent) {
  Why.Waits = &Waits;
  Why.Absent = Absent;
  return *this;
}

Diagnosis &Diagnosis::during(const Loop &Drifting) {
  Why.Drifting = &Drifting;
  return *this;
}

RuleContext::RuleContext(const Program &P, Contract &A,
                         const RuleOptions &Options)
    : P(P), L(A.launch()), A(A), Options(Options),
      J(P, A, Options.Strict, [this](Expr Value) {
        const std::string Own = conditionText(Value);
        return Own.empty() ? hostText(Value) : Own;
      }) {}

llvm::ArrayRef<const Access *> RuleContext::accesses() {
  if (!Accesses)
    Accesses =
        L.Body ? distinctAccesses(*L.Body) : std::vector<const Access *>();
  return *Accesses;
}

void RuleContext::record(const Obligation &Goal, const Ruling &Ruled) {
  Outcomes.push_back(
      {.Check = Running.str(),
       .Claim = Goal.Claim,
       .Line = locate(Goal.Where.valid() ? Goal.Where : L.Syntax.Whole).Line,
       .Result = Ruled.result(),
       .Detail = Ruled.detail()});
}

std::optional<Witness> RuleContext::check(const Obligation &Goal) {
  Ruling Ruled = J.rule(Goal);
  record(Goal, Ruled);
  return std::move(Ruled.Found);
}

Witness RuleContext::anyInputs(Expr RestsOn) const {
  return J.observe(A.scenarios().front().fork(), RestsOn);
}

Witness RuleContext::suspicion() const {
  return Judge::suspect(A.scenarios().front().fork());
}

Diagnosis &RuleContext::report(const Span &Where, const std::string &Message,
                               Witness Found, Expr Fault) {
  Diagnosis &D = Made.emplace_back();
  D.Found.Check = Running.str();
  D.Found.Sureness = Found.Sureness;
  D.Found.Level = Found.Sureness == Certainty::Definite ? Severity::Error
                                                        : Severity::Warning;
  D.Place = Where.valid() ? Where : L.Syntax.Whole;
  D.Found.Where = locate(D.Place);
  D.Found.Message = Message;
  D.Found.Witness = describeWitness(Found.Values);
  D.Found.Launch = locate(L.Syntax.Whole);
  D.Found.Kernel = L.KernelName;
  if (L.Body)
    D.Found.KernelBody = locate(L.Body->Where);
  D.NeedsInputs = Found.Sureness != Certainty::Definite && A.hasInputs();
  D.Why.Values = std::move(Found.Values);
  D.Why.Fault = Fault;
  D.Precondition = Found.Precondition;
  return D;
}

Diagnosis *RuleContext::alsoAt(const Span &Reported, const Span &Where) {
  const Location First = locate(Reported), Other = locate(Where);
  const auto Found = llvm::find_if(Made, [&](const Diagnosis &D) {
    return D.Found.Check == Running && D.Found.Where == First;
  });
  if (Found == Made.end())
    return nullptr;
  if (Other != First && !llvm::is_contained(Found->Found.AlsoAt, Other))
    Found->Found.AlsoAt.push_back(Other);
  return &*Found;
}

void RuleContext::spend(Budget &Work, llvm::function_ref<void()> Search) {
  const llvm::SaveAndRestore Own(A.budget(), Work);
  Search();
  SearchWork += A.budget().workSince(Work);
  IsOverBudget |= A.budget().spent();
  Work = A.budget();
}

void RuleContext::run(const Check &Rule) {
  const auto First = std::ssize(Made);
  Running = Rule.Name;
  Budget Work;
  spend(Work, [&] { Rule.Rule(*this); });

  // The judge has turned away the faults; this turns away the remarks.
  Made.erase(std::remove_if(Made.begin() + First, Made.end(),
                            [&](const Diagnosis &D) {
                              return D.NeedsInputs &&
                                     L.Expects == Expectation::NoInput;
                            }),
             Made.end());
  for (Diagnosis &D : llvm::drop_begin(Made, First)) {
    if (D.Precondition.valid())
      statePrecondition(*this, D);
    const bool IsCounted = llvm::any_of(Outcomes, [&](const Outcome &Each) {
      return Each.Check == Rule.Name && Each.Result == Verdict::Violated;
    });
    if (D.Found.Level != Severity::Remark && !IsCounted)
      Outcomes.push_back({.Check = D.Found.Check,
                          .Claim = "there is no sign of: " + Rule.Summary.str(),
                          .Line = D.Found.Where.Line,
                          .Result = Verdict::Violated});
  }
}

} // namespace launchlint
