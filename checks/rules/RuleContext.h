// What a rule is given: one launch, the questions to ask about it, and a way to
// report.
#pragma once

#include "analysis/Shortfall.h"
#include "plan/Plan.h"
#include "rules/Registry.h"

#include "llvm/Support/FormatVariadic.h"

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

  /// Says that it holds whichever inputs reach the launch.
  Diagnosis &forAllInputs();

  Finding Found;
  Evidence Why;
  bool NeedsInputs = false;
};

class RuleContext {
public:
  RuleContext(const Program &P, LaunchAnalysis &A, const RuleOptions &Options)
      : P(P), L(A.launch()), A(A), Options(Options) {}

  const Program &P;
  const Launch &L;
  LaunchAnalysis &A;
  const RuleOptions &Options;

  const Architecture &arch() const {
    return Options.Arch ? *Options.Arch : defaultArchitecture();
  }
  /// The kernel's accesses without repeats; none if the kernel is not known.
  llvm::ArrayRef<const Access *> accesses();
  const std::optional<Shortfall> &shortfall();
  /// The analysis with guesses for the grid's and block's unknown sizes; null
  /// if there are none.
  LaunchAnalysis *withGuessedSizes();
  /// Inputs for \p Fault: ordinary ones if there are any, else extreme ones.
  std::optional<Witness> findAnyInputs(
      Expr Fault,
      LaunchAnalysis::Inputs Unusual = LaunchAnalysis::Inputs::Extreme);
  /// The same for a fault that only a size at the edge of its range causes.
  std::optional<Witness> findEdgeInputs(Expr Fault);
  /// The first scenario, as the witness of something that holds in all.
  Witness anyInputs(Expr Involved) const;

  Diagnosis &report(const Span &Where, const std::string &Message,
                    Witness Found, Expr Fault = {});
  /// Whether an earlier check has reported this launch.
  bool reported(llvm::StringRef CheckName) const;
  /// Runs one check, and returns the findings that pass the options.
  llvm::MutableArrayRef<Diagnosis> run(const Check &Rule);

  // Wording.cpp
  /// \p Value as the code around the launch, or the kernel, would write it.
  std::string hostText(Expr Value) const;
  std::string kernelText(Expr Value) const;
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
  std::vector<Diagnosis> Made;
  llvm::StringRef Running;
  std::optional<std::vector<const Access *>> Accesses;
  std::optional<std::optional<Shortfall>> Missed;
  std::optional<LaunchAnalysis> Guessing;
};

/// "256", or "(16, 16)".
std::string dimsText(const Dim3 &Sizes, const Assignment &Values);
/// "64", or "(3, 1)".
std::string indexText(const Dim3 &Index, const Assignment &Values);
/// The access as written, or its buffer's name where a macro hides it.
std::string accessText(const Access &Use);
std::string bufferName(const Buffer &Target);

} // namespace launchlint
