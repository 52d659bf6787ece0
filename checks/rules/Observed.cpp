#include "rules/Observed.h"
#include "llvm/ADT/StringSet.h"

namespace launchlint {
namespace {

using simulate::Fault;

llvm::StringRef checkOf(const Fault &Seen) {
  switch (Seen.Is) {
  case Fault::OutOfBounds:
    return Seen.IsDynamicShared && Seen.Offset >= 0
               ? "cuda-shared-memory-size"
               : "cuda-missing-bounds-check";
  case Fault::Race:
    return Seen.IsGlobal ? "cuda-data-race" : "cuda-missing-barrier";
  case Fault::Misaligned:
    return "cuda-misaligned-access";
  case Fault::Wrapped:
    return "cuda-index-overflow";
  case Fault::NeverWritten:
  case Fault::GivenUp:
  case Fault::Overlaid:
    return "cuda-grid-coverage";
  case Fault::Drifted:
  case Fault::Unguarded:
    return "cuda-missing-bounds-check";
  case Fault::OtherStride:
    return "cuda-swapped-stride";
  case Fault::EarlySignal:
  case Fault::PeerHasEnded:
  case Fault::InFlight:
    return "cuda-missing-barrier";
  case Fault::OtherBarrier:
  case Fault::OtherTrip:
  case Fault::LeftEarly:
    return "cuda-divergent-barrier";
  case Fault::OutsideMask:
  case Fault::BadWidth:
  case Fault::NeverComes:
  case Fault::AbsentLane:
    return "cuda-warp-mask";
  case Fault::UnsharedTotal:
    return "cuda-reduction-block-size";
  case Fault::MissingLane:
    return "cuda-partial-warp";
  case Fault::Unwritten:
  case Fault::Unset:
  case Fault::NotTheHolder:
    return "cuda-uninitialized-memory";
  case Fault::FailedAssertion:
    return "cuda-failed-assertion";
  }
  llvm_unreachable("each kind has a case");
}

bool isFault(const Diagnosis &D) {
  return D.Found.Level != Severity::Remark &&
         D.Found.Sureness != Certainty::Extreme;
}

/// A check has found the same by reasoning, and knows more of its cause.
bool isReported(const Diagnosis &D, const Fault &Seen) {
  if (!isFault(D) || D.Found.Check != checkOf(Seen) ||
      Seen.Is == Fault::GivenUp || Seen.Is == Fault::Drifted)
    return false;
  if (Seen.Is == Fault::Race && (D.Found.Where == locate(Seen.Own.Where) ||
                                 D.Found.Where == locate(Seen.Other.Where)))
    return true;
  if (D.Why.Use && !Seen.IsGlobal)
    return Seen.IsDynamicShared
               ? D.Why.Use->Target->Where == Space::DynamicShared
           : Seen.IsMember ? D.Why.Use->Where.covers(Seen.Own.Where)
                           : D.Why.Use->Target->Origin == Seen.Declared;
  return true;
}

/// An assertion that the launch's own values do not decide is the callers' to
/// keep.
bool isPremise(const Launch &L, const Fault &Seen) {
  return Seen.Is == Fault::FailedAssertion &&
         llvm::any_of(L.Body->Assertions, [&](const Assertion &Each) {
           return Each.Where == Seen.Own.Where &&
                  (Each.IsUnconditional ||
                   (Each.IsPremise &&
                    (Seen.IsGuessed || Each.Fails.has(kind::Input))));
         });
}

/// With the wrong block, too little memory or a broken barrier, much else goes
/// wrong.
bool explains(const Diagnosis &Cause, const Fault &Seen) {
  const Effects::Mistake Is = Cause.Upsets.Is;
  return isFault(Cause) && Cause.Found.Check != checkOf(Seen) &&
         (Is == Effects::GridForBlock || Is == Effects::BlockSize ||
          Is == Effects::SharedSize || Is == Effects::SplitBarrier ||
          (Is == Effects::Overrun &&
           !(Cause.Why.Use && Cause.Why.Use->Target->isGlobal())) ||
          (Seen.IsGlobal && Seen.Is != Fault::EarlySignal &&
           Is != Effects::Nothing) ||
          (Seen.IsGlobal && Seen.Is == Fault::Unwritten &&
           Cause.Found.Check == "cuda-transfer-size") ||
          (Seen.Is >= Fault::Unwritten && Seen.Is != Fault::Unset &&
           llvm::is_contained({"cuda-partial-warp", "cuda-reduction-block-size",
                               "cuda-warp-mask", "cuda-missing-barrier",
                               "cuda-uninitialized-memory"},
                              Cause.Found.Check)));
}

/// What a run has seen fail is not proved, even if it is no evidence.
void recordOutcome(RuleContext &C, const Observed &Shown, bool IsReported) {
  const Fault &Seen = Shown.Seen;
  const llvm::StringRef Check = Seen.Is == Fault::OutOfBounds
                                    ? "cuda-missing-bounds-check"
                                    : checkOf(Seen);
  const int64_t Line =
      locate(Seen.Is == Fault::Unset ? Seen.Other.Where : Seen.Own.Where).Line;
  auto AtLine = [&](int64_t Wanted) {
    return llvm::make_filter_range(C.Outcomes, [=](const Outcome &Each) {
      return Each.Check == Check && Each.Line == Wanted;
    });
  };
  auto IsProved = [](const Outcome &Each) {
    return Each.Result == Verdict::Proved;
  };
  // Inputs outside the contract may break what is proved within it.
  if ((!Seen.IsGlobal || Shown.Found) && Seen.Is != Fault::EarlySignal &&
      llvm::all_of(AtLine(Line), IsProved) &&
      ((Seen.Is != Fault::Race && Seen.Is != Fault::OtherBarrier &&
        Seen.Is != Fault::NeverComes) ||
       llvm::all_of(AtLine(locate(Seen.Other.Where).Line), IsProved)))
    for (Outcome &Each : AtLine(Line))
      Each.qualify(unknownBecause("a run contradicts its proof"));
  if (IsReported)
    C.Outcomes.push_back(
        {Check.str(), "no run shows a fault here", Line, Verdict::Violated});
}

/// The probe instruments the places that the model has for the same code.
void attachEvidence(RuleContext &C, Diagnosis &D, const Observed &Shown) {
  const Kernel &K = *C.L.Body;
  const Fault &Seen = Shown.Seen;
  Shape Sides{};
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Sides[Axis] = D.Why.Values.at(C.L.Block[Axis]);
  const Shape Index = Sides.indexOf(Seen.Other.Thread);
  const Dim3 Other{Index[0], Index[1], Index[2]};
  D.Why.Data = Shown.Data;
  D.fact("simulated", llvm::json::Value(true));
  if (const Access *Use = accessAt(K, Seen.Own); Use && Seen.Object != 0) {
    D.about(*Use, Use->Target->Bytes).Why.Offset = Seen.Offset;
    if (const Access *Theirs =
            Seen.Is == Fault::Race ? accessAt(K, Seen.Other) : nullptr)
      D.against(*Theirs,
                {(*Seen.Other.Block)[0], (*Seen.Other.Block)[1],
                 (*Seen.Other.Block)[2]},
                Other);
  }
  if (const auto Waits =
          std::ranges::find(K.Barriers, Seen.Own.Where, &Barrier::Where);
      Waits != K.Barriers.end() && Seen.isOfBarrier())
    D.during(*Waits, Other);
  if (const auto Exchange = std::ranges::find(K.WarpOperations, Seen.Own.Where,
                                              &WarpOperation::Where);
      Exchange != K.WarpOperations.end() && D.Found.Check == "cuda-warp-mask") {
    D.during(*Exchange);
    if (Seen.Is == Fault::AbsentLane || Seen.Is == Fault::NeverComes)
      D.fact("sourceThread",
             Int(Seen.Own.Thread) / WarpSize * WarpSize + Seen.Lane);
  }
}

} // namespace

const Access *accessAt(const Kernel &K, const simulate::Step &Made) {
  const Access *Found = nullptr;
  for (const Access &Each : K.Accesses)
    if (Each.Where.covers(Made.Where) && Made.Where.covers(Each.Where) &&
        (!Found ||
         (Each.writes() == Made.Writes && Found->writes() != Made.Writes)))
      Found = &Each;
  return Found;
}

void withdrawUnseen(RuleContext &C, const Simulation &With) {
  const llvm::SaveAndRestore Own(C.A.budget(), Budget());
  llvm::StringSet<> Doubted;
  std::erase_if(C.diagnoses(), [&](const Diagnosis &D) {
    const bool IsUnseen =
        D.NeedsRun && runsFlawlessly(C.P, C.A, C.J, With, D.Why.Values,
                                     /*OfRace=*/D.Why.Theirs != nullptr);
    if (IsUnseen)
      Doubted.insert(D.Found.Check);
    return IsUnseen;
  });
  for (const Diagnosis &D : C.diagnoses())
    Doubted.erase(D.Found.Check);
  for (Outcome &Each : C.Outcomes)
    if (Each.Result == Verdict::Violated && Doubted.contains(Each.Check)) {
      Each.Result = Verdict::Unknown;
      Each.Detail =
          "it seems to fail, but a run with those values shows no harm";
    }
}

void reportRuns(RuleContext &C, const RunResults &Results) {
  const size_t Reasoned = C.diagnoses().size();
  llvm::SmallVector<std::pair<Diagnosis *, const Fault *>> Added;
  for (const Observed &Shown : Results.Faults) {
    const Fault &Seen = Shown.Seen;
    if (!C.Options.Enabled.contains(checkOf(Seen)) || isPremise(C.L, Seen))
      continue;
    const bool IsNew =
        Shown.Found &&
        !(C.L.Expects == Expectation::NoInput && C.A.hasInputs()) &&
        std::none_of(C.diagnoses().begin(), C.diagnoses().begin() + Reasoned,
                     [&](const Diagnosis &D) { return isReported(D, Seen); });
    recordOutcome(C, Shown, IsNew);
    if (!IsNew)
      continue;
    Diagnosis &D = explain(C, Shown);
    D.Found.Check = checkOf(Seen);
    attachEvidence(C, D, Shown);
    if (Seen.isOfTraces())
      traceConsequencesOf(C, D);
    else
      Added.emplace_back(&D, &Seen);
  }
  for (const auto [D, Seen] : Added)
    for (const Diagnosis &Cause : C.diagnoses())
      if (!D->Found.FollowsFrom && !Cause.Found.FollowsFrom &&
          explains(Cause, *Seen))
        D->Found.FollowsFrom = {Cause.Found.Where, Cause.Found.Check};
}

} // namespace launchlint
