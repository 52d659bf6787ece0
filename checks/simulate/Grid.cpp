#include "simulate/Grid.h"

#include <list>
#include <set>

namespace launchlint::simulate {
namespace {

constexpr int64_t MaxBlocks = 2048, MaxWaitingThreads = 16'384;
/// How often blocks that poll look again with no other having moved on.
constexpr unsigned MaxIdleRounds = 4;

class Grid {
public:
  Grid(Compiler &Code, const Trial &Wanted, int64_t MaxSteps,
       std::vector<Context> &Spare)
      : Code(Code), Wanted(Wanted), MaxSteps(MaxSteps),
        Sides(Wanted.Launch.Cluster.value_or(Shape{1, 1, 1})),
        Whole{{Wanted.Launch},
              GlobalMemory(Wanted.Launch),
              Wanted.Data,
              MaxSteps,
              Spare},
        Log(Wanted.Launch.Regions.size()) {
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Clusters[Axis] =
          Wanted.KnowsGrid
              ? std::max<int64_t>(Wanted.Launch.Config.Grid[Axis] / Sides[Axis],
                                  1)
              : 1;
    Whole.Global.Log = Wanted.KeepsData ? &Log : nullptr;
    Whole.Seen.Traced = Wanted.Traced.empty() ? nullptr : &Result.Traced;
    Whole.Seen.GivenReads = Wanted.GivenReads;
  }

  Run run() {
    start(rankOf(Wanted.Traced.empty() ? Wanted.First.value_or(Shape())
                                       : Wanted.Traced.front()));
    while (Result.Stopped.empty() && advance())
      ;
    Result.IsWhole = Result.Stopped.empty() && Wanted.KnowsGrid &&
                     std::ssize(Started) == Clusters.volume();
    for (Cluster &Each : Active)
      retire(Each);
    // A block that was left out may be the one that writes it.
    llvm::erase_if(Result.Faults, [&](const Fault &Each) {
      return Each.Is == Fault::Unwritten && Each.IsGlobal &&
             (!Result.IsWhole || Whole.Seen.Contested.contains(Each.Object));
    });
    Result.IsInDoubt = Whole.Seen.IsInDoubt;
    Result.HasStored = !Whole.Global.Pages.empty();
    Result.HasRepeatedStores = Whole.Seen.HasRepeatedStores;
    Result.IsOutOfSteps = Result.Stopped == OutOfSteps;
    Result.Steps = MaxSteps - Whole.StepsLeft;
    for (const std::map<int64_t, Poke> &Each : Log)
      llvm::append_range(Result.Data.emplace_back(),
                         llvm::make_second_range(Each));
    if (Wanted.KeepsOutput && Result.IsWhole)
      describeOutput();
    return std::move(Result);
  }

private:
  using Cluster = std::list<Block>;

  int64_t rankOf(const Shape &Index) const {
    return (Index[2] / Sides[2] * Clusters[1] + Index[1] / Sides[1]) *
               Clusters[0] +
           Index[0] / Sides[0];
  }

  void start(int64_t Rank) {
    Started.insert(Rank);
    Cluster &New = Active.emplace_back();
    for (int64_t Peer = 0; Peer < Sides.volume(); ++Peer) {
      Shape &Index = Whole.Seen.Blocks.emplace_back();
      for (unsigned Axis = 0; Axis < 3; ++Axis)
        Index[Axis] = Clusters.indexOf(Rank)[Axis] * Sides[Axis] +
                      Sides.indexOf(Peer)[Axis];
      New.emplace_back(Code, Whole);
    }
  }

  /// A small grid runs whole. Of a large one, the last cluster has the tail and
  /// the second is a neighbour.
  bool startNext() {
    if (!Wanted.Traced.empty()) {
      for (const Shape &Each : Wanted.Traced)
        if (!Started.contains(rankOf(Each)))
          return start(rankOf(Each)), true;
      return false;
    }
    const int64_t Left = Clusters.volume() - std::ssize(Started),
                  Used = MaxSteps - Whole.StepsLeft,
                  Each = Used / std::ssize(Started);
    while (Started.contains(Next))
      ++Next;
    if (Left <= 0 || IsCountedOff || Whole.StepsLeft < 2 * Each ||
        std::ssize(Whole.Seen.Blocks) >= MaxBlocks ||
        std::ssize(Active) * Sides.volume() *
                Wanted.Launch.Config.Block.volume() >=
            MaxWaitingThreads)
      return false;
    // Blocks that signal to each other show little unless all are there.
    const int64_t Allowed = Whole.Signals.empty() && Active.empty()
                                ? Wanted.StepsForWholeGrid
                                : MaxSteps / 2;
    const bool IsAffordable = Left < MaxBlocks && Used + Left * Each <= Allowed;
    if (!IsAffordable && Active.empty() &&
        !Started.contains(Clusters.volume() - 1)) {
      // Those that are left out count themselves off like the first, so that
      // the last knows that it is.
      if (Whole.Signals.size() == 1 && Started.size() == 1)
        IsCountedOff =
            Whole.Global.scaleCounter(Whole.Signals.begin()->first, Left);
      start(Clusters.volume() - 1);
    } else if (IsAffordable || anyIs(Block::Polling) ||
               (Started.size() < 3 && Used + Each <= Allowed))
      start(Next);
    else
      return false;
    return true;
  }

  bool anyIs(Block::State Is) const {
    return llvm::any_of(Active, [&](const Cluster &Each) {
      return std::ranges::count(Each, Is, &Block::state) > 0;
    });
  }

  /// If each of the blocks is at such a barrier or has ended, lets them go on.
  static bool meet(llvm::ArrayRef<Block *> Blocks, Block::State At) {
    llvm::SmallVector<Block *> Waiting;
    for (Block *Each : Blocks)
      if (Each->state() == At)
        Waiting.push_back(Each);
      else if (Each->state() != Block::Ended)
        return false;
    HappensBefore::GridClock Behind;
    for (Block *Each : Waiting)
      Each->arriveInGrid(Behind);
    for (Block *Each : Waiting)
      Each->leaveInGrid(Behind);
    return !Waiting.empty();
  }

  /// False once there is nothing left to run.
  bool advance() {
    std::vector<Block *> All;
    bool Moved = false;
    for (auto Own = Active.begin(); Own != Active.end();) {
      llvm::SmallVector<Block *> Peers(llvm::make_pointer_range(*Own));
      do {
        for (Block *Each : Peers) {
          Each->run();
          if (Each->state() == Block::Stopped)
            return Result.Stopped = Each->whyStopped(), false;
        }
      } while (meet(Peers, Block::AtClusterBarrier));
      if (std::ranges::count(*Own, Block::Ended, &Block::state) <
          std::ssize(*Own)) {
        llvm::append_range(All, Peers);
        ++Own;
        continue;
      }
      for (Block *Each : Peers)
        for (const Block *Peer : Peers)
          Each->notePeerEnded(*Peer);
      retire(*Own);
      Own = Active.erase(Own);
      Moved = true;
    }
    Moved |= startNext() || meet(All, Block::AtGridBarrier);
    IdleRounds = Moved ? 0 : IdleRounds + 1;
    if (IdleRounds > MaxIdleRounds)
      Result.Stopped = "a thread waits for another block";
    for (Block *Each : All)
      if (Each->state() == Block::Polling)
        Each->wake();
    return !Active.empty();
  }

  void retire(Cluster &Done) {
    for (Block &Each : Done)
      for (Fault &Seen : Each.takeFaults())
        if (llvm::none_of(Result.Faults, [&](const Fault &Known) {
              return Known.isLike(Seen);
            }))
          Result.Faults.push_back(std::move(Seen));
  }

  void describeOutput() {
    for (size_t I = 0; I < Wanted.Launch.Regions.size(); ++I) {
      const Allocation &Own = Whole.Global.Buffers[I];
      Output &Made = Result.Outputs.emplace_back();
      if (Own.HasPages && !Own.IsScattered)
        Made = {Whole.Global.written(I),
                Code.program().Sites[Own.LastWriter].Where};
    }
  }

  Compiler &Code;
  const Trial &Wanted;
  int64_t MaxSteps;
  Shape Sides, Clusters{};
  Device Whole;
  std::vector<std::map<int64_t, Poke>> Log;
  std::list<Cluster> Active;
  std::set<int64_t> Started;
  int64_t Next = 0;
  unsigned IdleRounds = 0;
  bool IsCountedOff = false;
  Run Result;
};

} // namespace

Run runGrid(Compiler &Code, const Trial &Wanted, int64_t MaxSteps,
            std::vector<Context> &Spare) {
  return Grid(Code, Wanted, MaxSteps, Spare).run();
}

} // namespace launchlint::simulate
