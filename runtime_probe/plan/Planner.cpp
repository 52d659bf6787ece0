// What the experiments share, and those on a launch's configuration and speed.

#include "runtime_probe/plan/Planner.h"

#include "model/Architecture.h"
#include "runtime_probe/plan/Sizes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchlint {
namespace {

constexpr size_t MostArgumentsNamed = 4;
/// A control only has to show that the kernel can run.
constexpr int64_t MostControlTraffic = 1 << 30;

/// A rejected launch touches no memory, however much it would need.
Replay withoutData(Replay Run) {
  for (Region &R : Run.Regions)
    R = {.Name = R.Name};
  return Run;
}

} // namespace

std::string describeArguments(const Launch &L, const Replay &Run,
                              const std::string &Detail) {
  std::vector<std::string> Parts;
  const Scalar *Passed = Run.Scalars.data();
  for (const Argument &Arg : L.Arguments)
    for (const Field &Part : Arg.Fields) {
      if (Part.Type == Element::Integer && !Passed->Name.empty() &&
          Parts.size() < MostArgumentsNamed)
        Parts.push_back(Passed->Name + " = " + std::to_string(Passed->Bits));
      ++Passed;
    }
  std::string Text = llvm::join(Parts, ", ");
  if (!Detail.empty())
    Text += (Text.empty() ? "" : " and ") + Detail;
  return Text.empty() ? "" : "with " + Text;
}

Planner::Planner(const Finding &Found, const Evidence &Why, Contract &A,
                 const Planning &Given)
    : Found(Found), Why(Why), A(A), L(A.launch()), Now(A, Why.Values),
      AsWritten(Now.replay()),
      MaxThreads(L.MaxThreads.value_or(MaxBlockThreads)) {
  if (const CompiledKernel *Compiled = compiledKernel(L, &Given))
    MaxThreads = Compiled->MaxThreads;
  AsWritten.Target = target().value_or(0);
  for (auto [Own, Data] : llvm::zip(AsWritten.Regions, Why.Data))
    Own.Pokes = Data;
  // The witness says which data takes its branches.
  for (const Access &Read : L.Body->Accesses) {
    const std::optional<int64_t> Position = Now.regionOf(Read.Target);
    const std::optional<Int> Offset = Why.Values[Read.Offset];
    if (Position && Offset && Read.Does == Access::Read && Read.Value.valid() &&
        Why.Values.lookup(Read.Value))
      AsWritten.Regions[*Position].Pokes.push_back(
          {static_cast<int64_t>(*Offset), Read.Bytes,
           static_cast<int64_t>(Why.Values.at(Read.Value))});
  }
}

Experiment Planner::plan(Recipe Make) {
  Experiment Plan = (this->*Make)();
  if (Plan.How == Method::Timing || Plan.How == Method::Rejection)
    return Plan;
  Plan.Traced = tracing();
  if (Plan.How == Method::None && Plan.Traced &&
      Plan.Traced->For != Sought::Visit) {
    Plan.How = Method::Trace;
    Plan.Setting = describeArguments(L, AsWritten, "");
    Plan.Subject = AsWritten;
  }
  return Plan;
}

void Planner::addClusterControls(Experiment &Plan) const {
  Replay Whole = AsWritten;
  for (auto [Blocks, Side] : llvm::zip(Whole.Config.Grid, *Whole.Cluster))
    Blocks = std::max<int64_t>(Blocks / std::max<int64_t>(Side, 1), 1) * Side;
  Replay Allowed = Whole, Unclustered = Whole;
  Allowed.AllowsLargeClusters = true;
  Unclustered.Cluster.reset();
  Plan.Controls = {{"with whole clusters", std::move(Whole)},
                   {"after opting in to large clusters", std::move(Allowed)},
                   {"without clusters", std::move(Unclustered)}};
}

Experiment Planner::start(Method How, const std::string &Detail) const {
  return {How, describeArguments(L, AsWritten, Detail), AsWritten};
}

std::optional<int64_t> Planner::target() const {
  return Why.Use ? Now.regionOf(Why.Use->Target) : std::nullopt;
}

Expr Planner::extent() const {
  return Why.Extent.valid() || !Why.Use ? Why.Extent : Why.Use->Target->Bytes;
}

bool Planner::hasEdits() const {
  return llvm::any_of(Found.Fixes,
                      [](const Fix &F) { return !F.Edits.empty(); });
}

void Planner::addEvenSizes(Experiment &Plan) {
  std::optional<Resized> Sizes = evenSizes(Now, A);
  if (!Sizes)
    return;
  Situation Even(A, Now.values(), *Sizes);
  Replay Run = Even.replay();
  if (Plan.Subject.TargetBytes > 0) {
    Run.Target = Plan.Subject.Target;
    Run.TargetBytes = Even.valueOf(extent()).value_or(0);
    Region &Target = Run.Regions[Run.Target];
    Target.Bytes = std::max(Target.Bytes, Run.TargetBytes);
  }
  Plan.Controls.push_back({describeArguments(L, Run, ""), std::move(Run)});
}

Experiment Planner::rejection() {
  const Geometry &Given = AsWritten.Config;
  if (Found.Check == "cuda-swapped-config" &&
      Given.limitedTo(MaxThreads) == Given)
    return noExperiment("the exchanged configuration is legal, and only its "
                        "author knows what it should compute");
  Experiment Plan = start(Method::Rejection);
  Plan.Subject = withoutData(AsWritten);
  if (AsWritten.Cluster)
    addClusterControls(Plan);
  if (AsWritten.traffic() <= MostControlTraffic) {
    Replay Legal = AsWritten;
    Legal.Config = Given.limitedTo(MaxThreads);
    if (Legal.Config != Given)
      Plan.Controls.push_back({"within the limits", std::move(Legal)});
  }
  const std::optional<Assignment> Small = A.scenarioNear(WarpSize);
  Replay One = Small ? Situation(A, *Small).replay() : AsWritten;
  One.Config = One.Config.limitedTo(MaxThreads);
  One.Config.Grid = {1, 1, 1};
  for (Region &R : One.Regions)
    R.Bytes = std::min(R.Bytes, MostControlTraffic);
  Plan.Controls.push_back({"as one legal block", std::move(One)});
  return Plan;
}

Experiment Planner::forcedRejection() {
  Experiment Plan{Method::Rejection, "with a block made too large on purpose",
                  withoutData(AsWritten)};
  Plan.Subject.Config.Block = {MaxBlockThreads + 1, 1, 1};
  Replay Legal = AsWritten;
  Legal.Config = Legal.Config.limitedTo(MaxThreads);
  Plan.Controls.push_back({"with a legal block", std::move(Legal)});
  return Plan;
}

Experiment Planner::sharedMemorySize() {
  if (Why.Use)
    return overrun();
  Experiment Plan = rejection();
  Replay Allowed = AsWritten;
  Allowed.SharedOptIn = Allowed.Config.SharedBytes;
  Replay Less = AsWritten;
  Less.Config.SharedBytes =
      DefaultSharedBytes - static_cast<int64_t>(L.Body->StaticSharedBytes);
  Plan.Controls.insert(
      Plan.Controls.begin(),
      {{"after opting in to that much shared memory", std::move(Allowed)},
       {"with less shared memory", std::move(Less)}});
  return Plan;
}

Experiment Planner::partialWarp() {
  if (Found.Level == Severity::Remark)
    return timing();
  return lostThreads(std::max<int64_t>(WarpSize, AsWritten.Config.Block[0] /
                                                     WarpSize * WarpSize));
}

Experiment Planner::timing() {
  std::optional<Replay> Large = largeReplay(A);
  if (!Large)
    return noExperiment("no legal configuration of this launch is known");
  Experiment Plan{
      Method::Timing,
      describeArguments(
          L, *Large,
          llvm::formatv("up to {0} MB to move",
                        llvm::divideCeil(Large->traffic(), 1'000'000))),
      *Large};
  if (hasOpaqueSizes(A))
    Plan.BlindSpot = "some arguments had to be made up";
  const std::optional<Resizing> Resize = resizingOf(A, Large->Config);
  const std::optional<int64_t> Threads =
      Found.Witness.getInteger("suggestedBlock");
  if (Resize && Threads)
    if (std::optional<Replay> Better = Resize->apply(*Large, *Threads))
      Plan.Controls.push_back(
          {llvm::formatv("with {0} threads", *Threads), std::move(*Better)});
  return Plan;
}

} // namespace launchlint
