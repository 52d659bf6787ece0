#include "runtime_probe/plan/Plan.h"

#include "model/Linear.h"
#include "runtime_probe/plan/Planner.h"
#include "runtime_probe/plan/Retries.h"
#include "runtime_probe/plan/Sightings.h"
#include "runtime_probe/plan/Sizes.h"

#include "llvm/ADT/StringSwitch.h"

namespace launchlint {
namespace {

using Recipe = Planner::Recipe;

Recipe recipeFor(llvm::StringRef Check) {
  Check.consume_front("cuda-");
  return llvm::StringSwitch<Recipe>(Check)
      .Cases({"block-limit", "grid-limit", "empty-launch", "launch-bounds",
              "swapped-config", "cluster-dims"},
             &Planner::rejection)
      .Case("unchecked-launch", &Planner::forcedRejection)
      .Case("shared-memory-size", &Planner::sharedMemorySize)
      .Case("missing-bounds-check", &Planner::overrun)
      .Case("index-overflow", &Planner::overflow)
      .Case("misaligned-access", &Planner::misalignment)
      .Case("host-pointer", &Planner::hostPointer)
      .Case("missing-barrier", &Planner::race)
      .Cases({"data-race", "uninitialized-memory", "warp-mask"},
             &Planner::traceOnly)
      .Cases({"default-stream", "missing-synchronize"}, &Planner::overtaking)
      .Case("transfer-size", &Planner::transfer)
      .Case("argument-mismatch", &Planner::wrongArgument)
      .Case("divergent-barrier", &Planner::barrier)
      .Cases({"grid-coverage", "dimension-mismatch"}, &Planner::coverage)
      .Cases({"swapped-stride", "pitch-misuse"}, &Planner::wrongLayout)
      .Case("reduction-block-size", &Planner::brokenReduction)
      .Case("partial-warp", &Planner::partialWarp)
      .Cases({"uncoalesced-access", "bank-conflict", "low-occupancy"},
             &Planner::timing)
      .Default(nullptr);
}

/// What a watched program's launches say about a fault.
struct Testimony {
  std::optional<Assignment> Witness;
  int64_t Harmless = 0;  ///< Launches that cannot have had the fault.
  bool Doubtful = false; ///< Some launches are not accounted for.
};

Testimony hear(Expr Fault, Contract &A, llvm::ArrayRef<Sighting> Seen) {
  Testimony Heard;
  for (const Occurrence &Each : occurrencesOf(A, Seen)) {
    const Sighting &Record = Seen[Each.Position];
    if (Record.Count == 0)
      continue;
    Budget Work{200'000};
    const Expr Happens = A.started(Fault.node()->Contains) && Fault;
    if (Record.Config && isImpossible(Happens, Each.Values, Work)) {
      Heard.Harmless += Record.Count;
      continue;
    }
    const bool Determined = llvm::all_of(inputsOf(Happens), [&](Expr Input) {
      return Each.Values.lookup(Input).has_value();
    });
    if (Determined && (Each.Complete || Record.Status != 0))
      Heard.Witness =
          findWitness(Happens, Situation(A, Each.Values).values(), Work);
    if (Heard.Witness)
      return {.Witness = std::move(Heard.Witness)};
    Heard.Doubtful = true;
  }
  return Heard;
}

/// For a fault with no condition to test: only a replay can tell.
Testimony firstSizes(const Contract &A, llvm::ArrayRef<Sighting> Seen) {
  Testimony Heard;
  for (const Occurrence &Each : occurrencesOf(A, Seen))
    if (Each.Complete && !Heard.Witness)
      Heard.Witness = Each.Values;
    else if (Seen[Each.Position].Count > 0)
      Heard.Doubtful = true;
  return Heard;
}

/// A kernel of wide accesses would trip over an odd size that the fault does
/// not need, and its control with it.
Evidence withOtherSizesRound(Evidence Why, Contract &A) {
  constexpr Int Round = 128;
  const Launch &L = A.launch();
  if (!Why.Fault.valid() ||
      llvm::none_of(L.Body->Accesses, [](const Access &Use) {
        return Use.Offset.has(kind::Input) &&
               powerOfTwoIn(Use.Offset) < Use.Alignment;
      }))
    return Why;
  const Expr Needed = Why.Fault && A.started() && A.reached();
  const ExprSet Involved = inputsOf({Why.Fault, A.started()});
  for (const Expr Input : inputsOf(L.numbers())) {
    if (Involved.contains(Input) || Why.Values.at(Input) < Round)
      continue;
    Assignment Changed = Why.Values.fork();
    Changed.set(Input,
                llvm::bit_floor(static_cast<uint64_t>(Why.Values.at(Input))));
    if (Changed[Needed] == Why.Values[Needed])
      Why.Values = Changed.fork();
  }
  return Why;
}

bool needsData(const Evidence &Why) {
  return llvm::any_of(
      symbolsOf({Why.Fault, Why.Use ? Why.Use->Guard : Expr()}, kind::Opaque),
      [](Expr Sym) { return Sym.symbol().IsData; });
}

} // namespace

Experiment planExperiment(const Finding &Found, const Evidence &Why,
                          Contract &Analysis, const Planning &Given) {
  const Recipe Make = recipeFor(Found.Check);
  if (!Make)
    return noExperiment("this check has no experiment");
  if (!Analysis.launch().Body)
    return noExperiment("the kernel's body was not modelled for this launch");

  Testimony Heard;
  if (Found.Level != Severity::Remark && Make != &Planner::forcedRejection &&
      Make != &Planner::transfer)
    Heard = Why.Fault.valid() ? hear(Why.Fault, Analysis, Given.Seen)
                              : firstSizes(Analysis, Given.Seen);
  if (Heard.Witness) {
    Evidence Real = Why;
    Real.Values = std::move(*Heard.Witness);
    Experiment Plan = Planner(Found, Real, Analysis, Given).plan(Make);
    if (Plan.How != Method::None)
      Plan.Setting.insert(0, Plan.Setting.empty() ? "as in the watched run"
                                                  : "as in the watched run, ");
    if (Heard.Doubtful && Plan.BlindSpot.empty())
      Plan.BlindSpot = "the run used other sizes too";
    return Plan;
  }
  if (Heard.Harmless > 0 && !Heard.Doubtful && Given.SawAll &&
      Found.Sureness != Certainty::Definite)
    return {.How = Method::Absent,
            .Setting = "the sizes of the watched run cannot cause it (" +
                       std::to_string(Heard.Harmless) +
                       (Heard.Harmless == 1 ? " launch)" : " launches)") +
                       "; other inputs still may"};
  const Evidence Eased = withOtherSizesRound(Why, Analysis);
  Experiment Plan = Planner(Found, Eased, Analysis, Given).plan(Make);
  if (Plan.BlindSpot.empty() && needsData(Why))
    Plan.BlindSpot = "the fault needs data that takes a branch, and the "
                     "experiment's data may not";
  if (!allowsRetries(Plan.How))
    return Plan;
  std::vector<Experiment> Retries{Plan};
  for (const Int Size : {256, 16})
    if (const std::optional<Evidence> Other = withSizesAt(Size, Why, Analysis))
      Retries.push_back(Planner(Found, *Other, Analysis, Given).plan(Make));
  for (Experiment &Retry : Retries)
    if (allowsRetries(Retry.How)) {
      soften(Retry);
      Plan.Retries.push_back(std::move(Retry));
    }
  return Plan;
}

LaunchPlan planLaunch(Contract &Analysis, const Planning &Given) {
  const Launch &L = Analysis.launch();
  LaunchPlan Plan{.KernelFile = asUtf8(locate(L.Body->Where).File),
                  .Large = largeReplay(Analysis)};
  for (const Assignment &Scenario : Analysis.scenarios())
    Plan.Ordinary.push_back(Situation(Analysis, Scenario).replay());
  for (const Occurrence &Each : occurrencesOf(Analysis, Given.Seen)) {
    Plan.Seen.push_back(Each.Position);
    if (Each.Complete)
      Plan.Ordinary.push_back(Situation(Analysis, Each.Values).replay());
  }
  if (Plan.Large)
    Plan.Resize = resizingOf(Analysis, Plan.Large->Config);
  return Plan;
}

} // namespace launchlint
