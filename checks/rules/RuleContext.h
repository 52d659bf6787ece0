// What a rule is given: one launch, the questions to ask about it, and a way to
// report.
#pragma once

#include "judge/Evidence.h"
#include "judge/Judge.h"
#include "judge/Overrun.h"
#include "judge/Shortfall.h"
#include "rules/Registry.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

#include "rules/Consequences.h"
#include <deque>
#include <map>

template <> struct llvm::format_provider<launchlint::Int> {
  static void format(const launchlint::Int &Value, raw_ostream &Out,
                     StringRef /*Style*/) {
    Out << launchlint::toString(Value);
  }
};

namespace launchlint {

using llvm::formatv;

/// A finding that is being put together.
class Diagnosis {
public:
  Diagnosis &note(const Span &Where, const std::string &Message);
  /// Advice without edits.
  Diagnosis &advise(const Span &Where, const std::string &Message);
  Diagnosis &fix(Fix Suggested);
  /// Makes it a remark about performance.
  Diagnosis &remark();
  /// Adds a number or a list to the witness.
  Diagnosis &fact(llvm::StringRef Key, llvm::json::Value Value);
  Diagnosis &fact(llvm::StringRef Key, Int Value);
  /// Names the access at fault, and the bytes of its buffer that matter.
  Diagnosis &about(const Access &Use, Expr Extent = {});

  /// Names the other thread's access in a race, and that thread.
  Diagnosis &against(const Access &Theirs, const Dim3 &Block,
                     const Dim3 &Thread);
  Diagnosis &during(const WarpOperation &Exchange);
  Diagnosis &during(const HostEvent &Event);
  Diagnosis &during(const Barrier &Waits, const Dim3 &Absent);
  Diagnosis &during(const Loop &Drifting);

  /// Says that it holds whichever inputs reach the launch.
  Diagnosis &forAllInputs();
  /// Findings of one check with the same cause are shown as one.
  Diagnosis &causedAt(const Span &Where);
  /// Says what else goes wrong because of it.
  Diagnosis &upsets(Effects What);

  Finding Found;
  Span Place;
  Evidence Why;
  Effects Upsets;
  Expr Precondition;
  bool NeedsInputs = false;
  /// Whether it does harm depends on where values go, which only a run follows.
  /// It is withdrawn if a run with its witness is flawless.
  bool NeedsRun = false;
};

/// A fault, and the judge's evidence for it.
template <typename Fault> struct Shown : Fault {
  Witness Found;
};

class RuleContext {
public:
  RuleContext(const Program &P, Contract &A, const RuleOptions &Options);

  const Program &P;
  const Launch &L;
  Contract &A;
  const RuleOptions &Options;
  Judge J;
  std::vector<Outcome> Outcomes;
  RunTally Runs;

  const Architecture &arch() const {
    return Options.Arch ? *Options.Arch : defaultArchitecture();
  }
  /// The kernel's accesses without repeats; none if the kernel is not known.
  llvm::ArrayRef<const Access *> accesses();

  /// Puts it to the judge and records the outcome. A witness if it is violated.
  std::optional<Witness> check(const Obligation &Goal);
  void record(const Obligation &Goal, const Ruling &Ruled);
  /// For a claim that the model cannot put to the judge.
  void leaveOpen(std::string Claim, const Span &Where, std::string Reason) {
    record({.Claim = std::move(Claim), .Where = Where},
           Ruling::unknown(std::move(Reason)));
  }
  /// The first scenario, as the witness of something that holds in all.
  Witness anyInputs(Expr RestsOn) const;
  /// The same for a fault that is inferred from how the code is written.
  Witness suspicion() const;

  // Extents.cpp: questions that several checks diagnose. Each is answered once,
  // on a budget of its own, so it does not matter which check asks first.
  const std::optional<Shown<Overrun>> &overrun(const Access &Use);
  const std::optional<Shown<Shortfall>> &shortfall();

  Diagnosis &report(const Span &Where, const std::string &Message,
                    Witness Found, Expr Fault = {});
  /// The place shows the fault of this check's finding at \p Reported too.
  Diagnosis *alsoAt(const Span &Reported, const Span &Where);

  /// Runs one check, on a budget of its own.
  void run(const Check &Rule);
  std::deque<Diagnosis> &diagnoses() { return Made; }
  /// The work of all searches so far, and whether any check ran out.
  int64_t SearchWork = 0;
  bool IsOverBudget = false;

  // Wording.cpp
  /// \p Value as the code around the launch, or the kernel, would write it.
  std::string hostText(Expr Value) const;
  std::string kernelText(Expr Value) const;
  /// A condition in the launching function's own names; empty if it has none
  /// for some part.
  std::string conditionText(Expr Condition) const;
  /// "with n = 1000 ", for the named values that \p Involved depends on.
  std::string with(const Assignment &Values,
                   llvm::ArrayRef<Expr> Involved) const;
  /// "3907 x 256 threads".
  std::string shape(const Assignment &Values) const;
  /// "thread 64 of block 3".
  std::string thread(const Assignment &Values) const;
  std::string kernelName() const;
  llvm::json::Object describeWitness(const Assignment &Values) const;
  const Spelling *spelling(Expr Value) const;
  /// A parameter or outermost local of the kernel that always holds \p Value.
  const Variable *kernelVariable(Expr Value) const;

private:
  /// Runs \p Search on \p Work, and counts what it takes.
  void spend(Budget &Work, llvm::function_ref<void()> Search);
  std::optional<Shown<Overrun>> ruleOnBounds(const Access &Use);
  std::optional<Shown<Shortfall>> ruleOnCoverage();

  std::deque<Diagnosis> Made;
  llvm::StringRef Running;
  std::optional<std::vector<const Access *>> Accesses;
  Budget ForBounds;
  llvm::SmallDenseMap<const Buffer *, bool> Divided;
  std::map<const Access *, std::optional<Shown<Overrun>>> Overruns;
  std::optional<std::optional<Shown<Shortfall>>> Missed;
};

/// While it lives, searches draw on a smaller budget, for a check that tries
/// many pairs of threads.
class SideBudget {
public:
  explicit SideBudget(Contract &A)
      : Own(A.budget(), {.Left = 1'000'000, .SolverLeft = 130'000}) {}

private:
  llvm::SaveAndRestore<Budget> Own;
};

/// "256", or "(16, 16)".
std::string dimsText(const Dim3 &Sizes, const Assignment &Values);
/// "64", or "(3, 1)".
std::string indexText(const Dim3 &Index, const Assignment &Values);
/// The access as written, or its buffer's name where a macro hides it.
std::string accessText(const Access &Use);
std::string bufferName(const Buffer &Target);

} // namespace launchlint
