// Runs one block of a grid-stride loop, and then the blocks that would do its
// trips in a grid large enough for one trip each.

#include "judge/Comparisons.h"

#include "judge/GridStride.h"
#include "judge/Overrun.h"
#include "model/Pointer.h"

namespace launchlint {
namespace {

using simulate::Fault;
using simulate::Filling;
using simulate::Trace;

constexpr int64_t MaxTrips = 4;

/// As in `if (*found) return;`. Who leaves then depends on the order of blocks.
bool endsOnSignal(const Kernel &K, const Loop &Each) {
  return llvm::any_of(symbolsOf(Each.Repeats, kind::Opaque), [&](Expr Sym) {
    const std::vector<Expr> &From = Sym.symbol().Sources;
    return Sym.symbol().IsData && !From.empty() &&
           !contains(From.front(), Each.Counter) &&
           llvm::any_of(K.accessesIn(Each), [&](const Access &Use) {
             return Use.writes() && Use.Target == soleTarget(From.front());
           });
  });
}

/// A list of a thread's own lies before those of the larger grid's threads, and
/// a random place is seldom beyond all others.
bool goesBeyond(const Trace &Narrow, const Trace &Wide) {
  constexpr size_t OneIn = 8;
  return OneIn * llvm::count_if(Narrow.Visits,
                                [&](const Trace::Visit &Each) {
                                  return Each.Offset > Wide.last();
                                }) >=
         Narrow.Visits.size();
}

class TripComparison {
public:
  TripComparison(const Comparison &With, const Loop &Each, GridStride Steps)
      : With(With), L(With.A.launch()), Each(Each), Steps(Steps) {}

  void run() {
    if (!chooseInputs() || !chooseBlocks())
      return;
    std::vector<Observed> First = compare(Filling::Mixed);
    if (!HasEnded && earlyExit(Each) && scaleDown())
      First = compare(Filling::Mixed);
    if (First.empty())
      return;
    const std::vector<Observed> Again = compare(Filling::Remixed);
    for (Observed &Shown : First)
      if (llvm::any_of(Again, [&](const Observed &Other) {
            return Other.Seen.isLike(Shown.Seen);
          }))
        With.Faults.push_back(std::move(Shown));
  }

private:
  /// Holds if the first thread of the block has work for this trip.
  Expr hasTrip(Int Trip, const Dim3 &Block) const {
    Substitution Own;
    for (const Expr Index : symbolsOf(Steps.Test, kind::Varying))
      Own.replace(Index, Index == Each.Counter ? Trip : 0);
    for (const auto [Index, Value] : llvm::zip(L.BlockIdx, Block))
      Own.replace(Index, Value);
    return Own(Steps.Test);
  }

  /// Made-up indices are to be in range where data decides on leaving.
  bool chooseInputs() {
    const Sizing Small{earlyExit(Each) ? RunSizes[1] : RunSizes[2]};
    const Dim3 Last{L.Grid[0] - 1, L.Grid[1] - 1, L.Grid[2] - 1};
    for (const Dim3 &Block : {Last, Dim3{0, 0, 0}}) {
      const Expr Again = hasTrip(1, Block);
      if (decideWithoutOverflow(Again, {}, With.A.budget()).Impossible)
        continue;
      std::optional<Assignment> Found =
          With.Given.scenarioGrownTo(Small, With.Preconditions(), Again);
      if (Found && Found->holds(With.A.legal()) &&
          !overflows(L.numbers(), *Found))
        return Values = std::move(*Found), true;
    }
    return false;
  }

  bool chooseBlocks() {
    const std::optional<Assignment> Thread =
        With.A.findThreadIn(Values, hasSecondTrip(Each), preferLastThread);
    if (!Thread)
      return false;
    Narrow = With.trialOf(Values, {});
    int64_t &Blocks = Narrow.Launch.Config.Grid[Steps.Axis];
    // A block's next trip must be the first of the block a grid further on.
    Assignment Further = Thread->fork();
    Further.set(L.BlockIdx[Steps.Axis],
                Thread->at(L.BlockIdx[Steps.Axis]) + Blocks);
    if (!Further[Steps.Index->Start] ||
        Further[Steps.Index->Start] !=
            (*Thread)[Steps.Index->Start + Steps.Index->Step])
      return false;
    Shape Own{};
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Own[Axis] = Thread->lookup(L.BlockIdx[Axis])
                      .value_or(Narrow.Launch.Config.Grid[Axis] - 1);
    int64_t Trips = 2;
    while (Trips <= INT32_MAX && Values.holds(hasTrip(Trips, {0, 0, 0})))
      Trips *= 2;
    // More trips would show nothing more.
    for (; Trips > MaxTrips; Trips /= 2)
      Blocks *= 2;
    Narrow.Traced = {Own};
    Wide = Narrow;
    Wide.Launch.Config.Grid[Steps.Axis] *= Trips;
    while (std::ssize(Wide.Traced) < Trips) {
      Own[Steps.Axis] += Blocks;
      Wide.Traced.push_back(Own);
    }
    return true;
  }

  /// A trip's work may grow with the size that a second trip needs. But a loop
  /// that fits any grid must also fit one warp, which a small size keeps busy.
  bool scaleDown() {
    // With the block's size written out in only one of them, it cannot shrink.
    const auto Width = kind::blockDim(Steps.Axis);
    if (Steps.Index->Start.has(Width) != Steps.Index->Step.has(Width))
      return false;
    Substitution Last;
    Last.replace(Steps.Index->Value, MaxTrips * WarpSize - 1);
    const std::optional<Assignment> Small = With.Given.scenarioGrownTo(
        {RunSizes[1]}, With.Preconditions(), Last(Steps.Test));
    if (!Small)
      return false;
    Narrow = With.trialOf(*Small, {Shape()});
    auto &Config = Narrow.Launch.Config;
    Config.Grid[Steps.Axis] = 1;
    Config.Block[Steps.Axis] =
        std::min<int64_t>(Config.Block[Steps.Axis], WarpSize);
    Wide = Narrow;
    Wide.Launch.Config.Grid[Steps.Axis] = MaxTrips;
    for (int64_t Block = 1; Block < MaxTrips; ++Block)
      Wide.Traced.emplace_back()[Steps.Axis] = Block;
    return IsScaledDown = true;
  }

  std::vector<Observed> compare(Filling Data) {
    std::vector<Observed> Faults;
    auto Add = [&](Fault::Kind Is, const Trace &At,
                   Trace::Visit Made) -> Observed & {
      Observed &Shown = Faults.emplace_back(
          With.faultOf(Is, Values, At, Made, Narrow.Traced.front()));
      Shown.In = &Each;
      Shown.IsScaledDown = IsScaledDown;
      return Shown;
    };
    Narrow.Data = Wide.Data = Data;
    const simulate::Traces Own = With.Trace(Narrow);
    const simulate::Traces Meant = Own.empty() ? Own : With.Trace(Wide);
    HasEnded = !Meant.empty();
    llvm::SmallPtrSet<const Leftover *, 4> Blamed;
    for (const Access &Use : L.Body->accessesIn(Each))
      for (const auto &[Key, Right] : Meant) {
        if (!Own.contains(Key) || Right.Where != Use.Where || !Right.Region ||
            Right.Writes != Use.writes())
          continue;
        const Trace &Made = Own.at(Key);
        const Leftover *Left = leftoverIn(Use, Each);
        const Trace::Visit *Missed = Right.firstBeyond(Made);
        if (Left && !IsScaledDown && goesBeyond(Made, Right) &&
            Blamed.insert(Left).second)
          Add(Fault::Drifted, Made, Made.Visits.back()).Seen.Name = Left->Name;
        else if (Missed && Use.writes() && !Made.firstBeyond(Right) &&
                 contains(Use.Offset, Each.Counter) &&
                 !endsOnSignal(*L.Body, Each))
          Add(Fault::GivenUp, Right, *Missed);
      }
    return Faults;
  }

  const Comparison &With;
  const Launch &L;
  const Loop &Each;
  const GridStride Steps;
  Assignment Values;
  simulate::Trial Narrow, Wide;
  bool HasEnded = false, IsScaledDown = false;
};

} // namespace

void compareTrips(const Comparison &With, const Loop &Each) {
  const Kernel &K = *With.A.launch().Body;
  if (const std::optional<GridStride> Steps = gridStrideOf(Each);
      Steps && llvm::any_of(K.accessesIn(Each), [&](const Access &Use) {
        return Use.Target->isGlobal() &&
               (leftoverIn(Use, Each) || (Use.writes() && earlyExit(Each)));
      }))
    TripComparison(With, Each, *Steps).run();
}

} // namespace launchlint
