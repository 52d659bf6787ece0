#include "runtime_probe/Verdict.h"

#include "runtime_probe/Timing.h"
#include "runtime_probe/ToolReports.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using llvm::formatv;

namespace launchlint::probe {
namespace {

/// Runs the subject, then the controls until one passes.
class Hearing {
public:
  Hearing(const Case &C, Bench &Gpu, Action Does, Tool Under = Tool::None)
      : C(C), Gpu(Gpu), Does(Does), Under(Under),
        Subject(observe(C.Plan.Subject)) {}

  const Observation &subject() const { return Subject; }
  const Outcome &outcome() const { return Subject.Outcomes.front(); }

  /// The subject showed no fault.
  Verdict acquit(const std::string &What) const {
    if (!C.Plan.BlindSpot.empty())
      return conclude(Answer::Inconclusive, What + ", but " + C.Plan.BlindSpot);
    return conclude(Answer::Refuted, What);
  }

  /// The subject did something that is not what the finding predicts.
  Verdict dismiss() const {
    if (!Subject.Failure.empty())
      return inconclusive(Subject.Failure);
    return conclude(Answer::Inconclusive,
                    "ends with " + Subject.problem() +
                        ", which the made-up inputs may have caused");
  }

  /// The subject showed the fault. \p Clean judges a control that ran through.
  Verdict convict(const std::string &What, llvm::StringRef Passes,
                  llvm::function_ref<bool(const Observation &, const Replay &)>
                      Clean = {}) const {
    std::string Objection = "there is no control run to set beside it";
    for (const Control &Each : C.Plan.Controls) {
      const Observation Seen = observe(Each.Run);
      if (!Seen.passed() || (Clean && !Clean(Seen, Each.Run))) {
        Objection = formatv("the control run {0} fails too{1}", Each.Difference,
                            Seen.passed() ? "" : " (" + Seen.problem() + ")");
        continue;
      }
      Verdict Result = conclude(Answer::Confirmed, What);
      Result.Control = formatv("{0}, {1} {2}", Each.Difference,
                               Each.Run.Config.str(), Passes);
      Result.Evidence["control"] = evidence(Each.Run, Seen);
      return Result;
    }
    return conclude(Answer::Inconclusive, What + ", but " + Objection);
  }

private:
  Observation observe(const Replay &Launch) const {
    Trial Wanted{Does, {{C.Module, Launch}}, C.Plan.Offsets};
    llvm::erase_if(Wanted.Offsets, [&](int64_t Offset) {
      return Offset >= Launch.TargetBytes;
    });
    return Gpu.observe(Wanted, Under);
  }

  llvm::json::Object evidence(const Replay &Launch,
                              const Observation &Seen) const {
    llvm::json::Object Json{{"configuration", Launch.Config}};
    if (Seen.Outcomes.empty())
      return Json;
    const Outcome &Result = Seen.Outcomes.front();
    Json["launch"] = Result.Launch;
    Json["synchronize"] = Result.Synchronize;
    if (Does != Action::Run)
      Json["elements"] = Result.Elements;
    return Json;
  }

  Verdict conclude(Answer Is, const std::string &What) const {
    const std::string &Setting = C.Plan.Setting;
    return {.Is = Is,
            .Summary = (Setting.empty() ? "" : Setting + ", ") +
                       C.Plan.Subject.Config.str() + " " + What,
            .Evidence = llvm::json::Object{
                {"subject", evidence(C.Plan.Subject, Subject)}}};
  }

  const Case &C;
  Bench &Gpu;
  Action Does;
  Tool Under;
  Observation Subject;
};

constexpr llvm::StringLiteral RunsCleanly = "runs without an error";

Verdict judgeRejection(const Case &C, Bench &Gpu) {
  const Hearing H(C, Gpu, Action::Run);
  if (!H.subject().Failure.empty())
    return H.dismiss();
  if (H.outcome().accepted())
    return H.acquit("is accepted");
  return H.convict(
      formatv("is rejected with {0}, and a synchronize after it returns {1}",
              H.outcome().Launch, H.outcome().Synchronize),
      RunsCleanly);
}

bool diedOfAnAddress(const Observation &Seen) {
  constexpr std::array Faults{"CUDA_ERROR_ILLEGAL_ADDRESS",
                              "CUDA_ERROR_MISALIGNED_ADDRESS"};
  return Seen.Failure.empty() &&
         llvm::is_contained(Faults, Seen.Outcomes.front().Synchronize);
}

Verdict judgeFault(const Case &C, Bench &Gpu) {
  const Hearing H(C, Gpu, Action::Run);
  if (diedOfAnAddress(H.subject()))
    return H.convict("dies with " + H.outcome().Synchronize, RunsCleanly);
  if (!H.subject().passed())
    return H.dismiss();
  const bool UsesHostMemory =
      llvm::any_of(C.Plan.Subject.Regions,
                   [](const Region &R) { return R.Place == Placement::Host; });
  if (UsesHostMemory && H.subject().Gpu.ReadsHostMemory)
    return inconclusive("this system lets kernels use pageable host memory; "
                        "on most others the launch fails");
  return H.acquit(RunsCleanly.str());
}

/// A finding at the launch names its access in a note.
bool isAbout(const SanitizerError &Error, const Finding &Found) {
  // A race in a collective's storage is placed in CUB's own headers.
  static const llvm::Regex InCub("[ /](block|warp|thread)_[a-z_]+\\.cuh:");
  return (Found.Witness.get("storage") && InCub.match(Error.Text)) ||
         Error.mentions(Found.Where.File, Found.Where.Line) ||
         llvm::any_of(Found.Notes, [&](const Note &N) {
           return Error.mentions(N.Where.File, N.Where.Line);
         });
}

Verdict judgeSanitized(const Case &C, Bench &Gpu, Tool Wanted) {
  const bool Installed = Gpu.has(Wanted);
  const Hearing H(C, Gpu, Action::Run, Installed ? Wanted : Tool::None);
  auto Quiet = [](const Observation &Seen, const Replay &) {
    return sanitizerErrors(Seen.ToolReport).empty();
  };
  const std::vector<SanitizerError> Errors =
      sanitizerErrors(H.subject().ToolReport);
  for (const SanitizerError &Error : Errors)
    if (isAbout(Error, C.Found))
      return H.convict("makes compute-sanitizer report \"" + Error.Headline +
                           "\"",
                       "gets no report", Quiet);
  if (!Errors.empty())
    return inconclusive("compute-sanitizer reports \"" +
                        Errors.front().Headline + "\" on another line");
  // The hardware itself notices an address far outside shared memory.
  if (Wanted == Tool::Memcheck && diedOfAnAddress(H.subject()))
    return H.convict("dies with " + H.outcome().Synchronize, RunsCleanly);
  if (!H.subject().passed())
    return H.dismiss();
  if (!Installed)
    return inconclusive("this experiment needs compute-sanitizer, which is "
                        "not installed");
  return H.acquit("gets no report from compute-sanitizer");
}

/// \p Fate completes "elements ...", as in "are never written".
Verdict judgeLostElements(const Case &C, Bench &Gpu, Action Does,
                          llvm::StringRef Fate) {
  const Hearing H(C, Gpu, Does);
  if (!H.subject().passed())
    return H.dismiss();
  const Tally &Lost = H.outcome().Elements;
  if (Lost.Count == 0)
    return H.acquit(
        formatv("handles all {0} elements of '{1}'", Lost.Of, Lost.Region));
  // Padding stays unwritten under any launch, so on the same data fewer will
  // do.
  auto Better = [&](const Observation &Seen, const Replay &Launch) {
    const Tally &Still = Seen.Outcomes.front().Elements;
    const bool SameData =
        Still.Of == Lost.Of && Launch.Scalars == C.Plan.Subject.Scalars;
    return Still.Of > 0 && Still.Count < (SameData ? Lost.Count : 1);
  };
  return H.convict(formatv("leaves {0} of {1} elements {2}, first {3}[{4}]",
                           Lost.Count, Lost.Of, Fate, Lost.Region, Lost.First),
                   "handles them", Better);
}

Verdict judgeOvertaking(const Case &C, Bench &Gpu) {
  const Hearing H(C, Gpu, Action::Overtake);
  if (!H.subject().passed())
    return H.dismiss();
  const Tally &Stale = H.outcome().Elements;
  if (Stale.Count == 0)
    return H.acquit("shows nothing stale");
  return H.convict(
      formatv("has not yet written {0} of the first {1} elements of '{2}'",
              Stale.Count, Stale.Of, Stale.Region),
      "has written them", [](const Observation &Seen, const Replay &) {
        return Seen.Outcomes.front().Elements.Count == 0;
      });
}

Verdict judgeTransfer(const Case &C, Bench &Gpu) {
  auto Try = [&](const Replay &Sizes) {
    return Gpu.observe({Action::Transfer, {{"", Sizes}}}, Tool::None);
  };
  auto IsWhole = [](const Observation &Seen) {
    return Seen.passed() && Seen.Outcomes.front().Elements.Count == 0;
  };
  const Observation Seen = Try(C.Plan.Subject);
  if (!Seen.Failure.empty())
    return inconclusive(Seen.Failure);
  const std::string Attempt = formatv("{0}, setting {1} bytes ", C.Plan.Setting,
                                      C.Plan.Subject.TargetBytes);
  if (IsWhole(Seen) || !IsWhole(Try(C.Plan.Controls.front().Run)))
    return inconclusive(Attempt + "shows no difference; " + C.Plan.BlindSpot);
  return {.Is = Answer::Confirmed,
          .Summary =
              Attempt + (Seen.passed()
                             ? formatv("leaves {0} as they were",
                                       Seen.Outcomes.front().Elements.Count)
                                   .str()
                             : "fails with " + Seen.problem()),
          .Control = "with the allocation's size, it sets them all"};
}

Verdict judgeComparison(const Case &C, Bench &Gpu) {
  if (!C.Fixed && C.Plan.Controls.empty())
    return inconclusive(C.WhyNotFixed);
  // The fixed kernel goes twice: its agreeing with itself is the control.
  const Run Reference = withRoomFor(
      C.Fixed ? *C.Fixed : Run{C.Module, C.Plan.Controls.front().Run},
      C.Plan.Subject);
  const Observation Seen = Gpu.observe(
      {Action::Compare, {Reference, Reference, {C.Module, C.Plan.Subject}}},
      Tool::None);
  if (!Seen.passed())
    return inconclusive("the comparison with the fixed kernel ended with " +
                        Seen.problem());
  if (Seen.Outcomes[1].Elements.Count > 0)
    return inconclusive("the kernel's output changes from run to run");
  const Tally &Wrong = Seen.Outcomes[2].Elements;
  if (Wrong.Of == 0)
    return inconclusive("the kernel writes nothing that could be compared");
  Verdict Result{.Is = Wrong.Count > 0 ? Answer::Confirmed : Answer::Refuted,
                 .Summary = C.Plan.Setting + ", ",
                 .Control = "the fixed kernel runs without an error and gives "
                            "the same output twice",
                 .Evidence = llvm::json::Object{{"elements", Wrong}}};
  if (Wrong.Count == 0)
    Result.Summary += "the output equals that of the fixed kernel";
  else
    Result.Summary += formatv("{0}[{1}] is {2} where the fixed kernel gives "
                              "{3}; {4} of {5} elements differ",
                              Wrong.Region, Wrong.First, Wrong.Value,
                              Wrong.Expected, Wrong.Count, Wrong.Of);
  return Result;
}

} // namespace

Verdict judge(const Case &C, Bench &Gpu) {
  switch (C.Plan.How) {
  case Method::None:
    return inconclusive(C.Plan.Setting);
  case Method::Trace:
    return inconclusive("the instrumented copy was not run");
  case Method::Overtaking:
    return judgeOvertaking(C, Gpu);
  case Method::Transfer:
    return judgeTransfer(C, Gpu);
  case Method::Absent:
    return {.Is = Answer::Refuted, .Summary = C.Plan.Setting};
  case Method::Rejection:
    return judgeRejection(C, Gpu);
  case Method::Fault:
    return judgeFault(C, Gpu);
  case Method::Memcheck:
    return judgeSanitized(C, Gpu, Tool::Memcheck);
  case Method::Racecheck:
    return judgeSanitized(C, Gpu, Tool::Racecheck);
  case Method::Synccheck:
    return judgeSanitized(C, Gpu, Tool::Synccheck);
  case Method::Coverage:
    return judgeLostElements(C, Gpu, Action::CountUnwritten, "unwritten");
  case Method::Influence:
    return judgeLostElements(C, Gpu, Action::Perturb,
                             "without effect on the output");
  case Method::Comparison:
    return judgeComparison(C, Gpu);
  case Method::Timing:
    return judgeTiming(C, Gpu);
  }
  llvm_unreachable("unknown method");
}

const Replay *counterpartOf(const Replay &Original,
                            llvm::ArrayRef<LaunchPlan> Plans) {
  auto Matches = [&](const Replay &Other) {
    return Other.Scalars == Original.Scalars &&
           Other.Regions.size() == Original.Regions.size();
  };
  const Replay *Found = nullptr;
  // A fix may change a template argument, and with it the kernel's name.
  auto Consider = [&](const Replay &Other) {
    if (Matches(Other) && (!Found || (Found->Kernel != Original.Kernel &&
                                      Other.Kernel == Original.Kernel)))
      Found = &Other;
  };
  for (const LaunchPlan &Plan : Plans) {
    llvm::for_each(Plan.Ordinary, Consider);
    if (Plan.Large)
      Consider(*Plan.Large);
  }
  return Found;
}

} // namespace launchlint::probe
