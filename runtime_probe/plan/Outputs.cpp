// Experiments on kernels that run to their end and compute the wrong thing.

#include "judge/Layout.h"
#include "model/Architecture.h"
#include "runtime_probe/plan/Planner.h"

#include "llvm/ADT/bit.h"

namespace launchlint {
namespace {

/// Outputs are copied to the host to be counted.
constexpr int64_t MostCountedBytes = 1 << 30;

/// The first read of global memory that gives each thread its own element.
const Access *firstReadByThread(const Kernel &Body, const Situation &Now) {
  for (const Access &Use : Body.Accesses)
    if (Use.Does == Access::Read && Now.regionOf(Use.Target) &&
        Use.Offset.has(kind::threadIdx(0)))
      return &Use;
  return nullptr;
}

} // namespace

Experiment Planner::sanitized(Method How) const {
  Experiment Plan = start(How);
  Replay Alone = AsWritten;
  Alone.Config.Block = {1, 1, 1};
  Plan.Controls.push_back({"with one thread a block", std::move(Alone)});
  return Plan;
}

Experiment Planner::race() {
  return Why.Use && Why.Use->Target->isGlobal()
             ? noExperiment(
                   "compute-sanitizer sees races in shared memory only")
             : sanitized(Method::Racecheck);
}

Experiment Planner::barrier() {
  Experiment Plan = sanitized(Method::Synccheck);
  Plan.BlindSpot = "it does not count threads that have left the kernel";
  return Plan;
}

/// Enough blocks on each axis for the sizes that the kernel compares with.
std::optional<Control> Planner::largerGrid(const Replay &Subject) {
  Replay Run = Subject;
  Shape &Grid = Run.Config.Grid;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    if ((L.Body->Reads & kind::blockIdx(Axis)) == 0)
      continue;
    int64_t Items =
        A.axis(Axis) ? Now.valueOf(A.axis(Axis)->Extent).value_or(0) : 0;
    for (const UpperBound &Bound : upperBounds(Why.Use->Guard))
      if (Bound.Value.has(kind::blockIdx(Axis)))
        Items = std::max(Items, Now.valueOf(Bound.Limit).value_or(0));
    const int64_t PerBlock =
        Why.Use->Offset.has(kind::threadIdx(Axis)) ? Run.Config.Block[Axis] : 1;
    Grid[Axis] = std::clamp<int64_t>(llvm::divideCeilSigned(Items, PerBlock),
                                     Grid[Axis], MaxGridDim[Axis]);
  }
  if (Grid == Subject.Config.Grid)
    return std::nullopt;
  // The other buffers were sized for the threads of the smaller grid.
  const int64_t Growth =
      llvm::divideCeilSigned(Grid.volume(), Subject.Config.Grid.volume());
  for (Region &R : Run.Regions)
    R.Bytes =
        std::max(std::min(R.Bytes * Growth, MostCountedBytes), Run.TargetBytes);
  return Control{"with a larger grid", std::move(Run)};
}

Experiment Planner::coverage() {
  if (!Now.isLegal())
    return rejection();
  if (!Why.Use || !Found.Witness.get("index"))
    return noExperiment("it leaves no trace that could be counted");
  return countLostElements();
}

Experiment Planner::countLostElements() {
  int64_t Extent = Now.valueOf(extent()).value_or(0);
  if (!target() || Extent <= 0)
    return noExperiment("the size of the buffer is not known");
  // A count that left out the element which the finding names would refute it.
  if (std::optional<int64_t> Named = Found.Witness.getInteger("index"))
    Extent = std::max<int64_t>(Extent, (*Named + 1) * Why.Use->Bytes);
  if (Extent > MostCountedBytes)
    return noExperiment("the output is too large to count its elements");
  const bool Writes = Why.Use->writes();
  Experiment Plan = start(Writes ? Method::Coverage : Method::Influence);
  Region &Target = Plan.Subject.Regions[AsWritten.Target];
  Target.Bytes = std::max(Target.Bytes, Extent);
  Plan.Subject.TargetBytes = Extent;
  if (!Writes) {
    Plan.Offsets = {Found.Witness.getInteger("index").value_or(
                        Extent / Why.Use->Bytes - 1) *
                    Why.Use->Bytes};
    Plan.BlindSpot = "only one element was tried";
  }
  if (std::optional<Control> Larger = largerGrid(Plan.Subject))
    Plan.Controls.push_back(std::move(*Larger));
  if (Writes)
    addEvenSizes(Plan);
  return Plan;
}

Experiment Planner::wrongLayout() {
  const std::optional<int64_t> Extent = Now.valueOf(extent());
  if (hasEdits() && !AsWritten.Regions.empty())
    return start(Method::Comparison, "data that encodes its position");
  if (target() && Extent && Now.reach(*Why.Use->Target).Hi > *Extent)
    return overrun();
  // The padding of a pitched buffer is never written, rightly.
  if (!target() || !Why.Use->writes() || Why.Use->Target->Pitch.valid())
    return noExperiment("there is no mechanical fix to compare with");
  Experiment Plan = countLostElements();
  Plan.BlindSpot = "they may be in the wrong order";
  return Plan;
}

Experiment Planner::brokenReduction() {
  if (Found.Witness.get("simulated"))
    return noExperiment("no input is lost, and no block size serves as a "
                        "control");
  return lostThreads(llvm::bit_floor<uint64_t>(AsWritten.Config.Block[0]));
}

Experiment Planner::lostThreads(int64_t GoodThreads) {
  const int64_t Threads = AsWritten.Config.Block[0];
  const Access *Input = firstReadByThread(*L.Body, Now);
  if (!Input || AsWritten.Config.Block.volume() != Threads)
    return noExperiment("it needs a one-dimensional block whose threads each "
                        "read an element of global memory");
  Experiment Plan = start(Method::Influence, "one input changed at a time");
  Plan.Subject.Target = *Now.regionOf(Input->Target);
  Replay Good = Plan.Subject;
  Good.Config.Block[0] = GoodThreads;
  Good.Config.SharedBytes *= llvm::divideCeilSigned(GoodThreads, Threads);

  Assignment Thread = Now.values().fork();
  for (Expr Sym : symbolsOf({Input->Offset, Input->Guard}, kind::Varying))
    Thread.set(Sym, 0);
  for (int64_t X = 0; X < Threads; ++X) {
    Thread.set(L.ThreadIdx[0], X);
    const std::optional<Int> Offset = Thread[Input->Offset];
    if (!Offset || *Offset < 0 || !Thread.holds(Input->Guard))
      continue;
    Plan.Offsets.push_back(*Offset);
    Plan.Subject.TargetBytes =
        std::max<Int>(Plan.Subject.TargetBytes, *Offset + Input->Bytes);
    if (X < GoodThreads)
      Good.TargetBytes = Plan.Subject.TargetBytes;
  }
  if (Plan.Offsets.empty())
    return noExperiment("the elements that the first block reads are unknown");
  Plan.Controls.push_back(
      {"with " + std::to_string(GoodThreads) + " threads", std::move(Good)});
  Plan.BlindSpot = "a result can be wrong without losing an element";
  return Plan;
}

} // namespace launchlint
