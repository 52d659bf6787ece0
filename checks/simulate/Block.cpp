#include "simulate/Block.h"

#include "simulate/Numbers.h"

namespace launchlint::simulate {
namespace {

using O = ir::Operation;

/// A thread that has read the same value this often waits for it to change.
constexpr unsigned MaxPolls = 20;
/// What it costs to set a thread up.
constexpr int64_t StepsPerThread = 4;

Observers observersOf(Scene &In) {
  Observers All;
  if (In.All.Traced) {
    All.push_back(observeAddresses(In));
    return All;
  }
  if (In.All.clusterSize() > 1)
    All.push_back(observeClusters(In));
  // Poison comes last, as it asks which memory has races.
  for (const auto Make : {observeRaces, observeBarriers, observeLanes,
                          observeTotals, observePoison})
    All.push_back(Make(In));
  return All;
}

} // namespace

Block::Block(Compiler &Code, Device &In)
    : Code(Code), P(Code.program()), Config(In.Seen.Launch.Config), Whole(In),
      Index(In.Seen.Blocks.back()), StepsLeft(In.StepsLeft), Spare(In.Spare),
      Threads(Config.Block.volume()),
      Order(Threads.size(), In.Seen.Blocks.size() - 1),
      Seen{P, Threads, Order, In.Seen,
           static_cast<unsigned>(In.Seen.Blocks.size() - 1)},
      Watching(observersOf(Seen)), Data(Seen, Watching, In.Global, In.Kind) {
  StepsLeft -= std::ssize(Threads) * StepsPerThread;
  for (auto [Rank, Each] : llvm::enumerate(Threads))
    Each.Rank = Rank;
}

Block::~Block() {
  for (Thread &Each : Threads)
    if (!Each.Own.Registers.empty())
      Spare.push_back(std::move(Each.Own));
}

void Block::run() {
  auto IsIn = [](Thread::State State) {
    return [=](const Thread &Each) { return Each.Is == State; };
  };
  // Another block may have made the program grow.
  Data.addObjects();
  while (Is == Running && StepsLeft > 0) {
    for (unsigned Warp = 0; Warp * WarpSize < Threads.size(); ++Warp)
      runWarp(Warp);
    if (llvm::any_of(Threads, [](const Thread &Each) {
          return Each.Is == Thread::Ready && Each.Polls < MaxPolls;
        }))
      continue;
    // A thread that is lost may be the one that the others wait for.
    if (!Reason.empty())
      Is = Stopped;
    else if (llvm::all_of(Threads, IsIn(Thread::Ended)))
      Is = Ended;
    else if (llvm::any_of(Threads, IsIn(Thread::Ready)))
      Is = Polling;
    else if (llvm::any_of(Threads, IsIn(Thread::AtPhase))
                 ? !retryPhases()
                 : !completeStuckWarp() && !completeBarrier())
      Reason = "threads wait at a barrier that too few come to";
  }
  if (Is == Running) {
    Is = Stopped;
    Reason = Reason.empty() ? OutOfSteps.str() : Reason;
  }
}

void Block::wake() {
  for (Thread &Each : Threads)
    Each.Polls = 0;
  Is = Running;
}

void Block::arriveInGrid(HappensBefore::GridClock &All) {
  Order.synchronizeBlock();
  Order.publish(std::nullopt, 0, All);
}

void Block::leaveInGrid(const HappensBefore::GridClock &All) {
  Order.learn(All);
  leaveBarrier();
  Is = Running;
}

void Block::notePeerEnded(const Block &Peer) {
  for (const auto &Each : Watching)
    Each->peerEnded(Peer.Seen.Slot, Peer.Order);
}

std::vector<Fault> Block::takeFaults() {
  for (const auto &Each : Watching)
    Each->finish(Is == Ended);
  const bool IsGuessed =
      llvm::any_of(Threads, std::mem_fn(&Thread::HasGuessed));
  for (Fault &Each : Seen.Faults) {
    for (Step *Part : {&Each.Own, &Each.Other})
      Part->Block = Part->Block.value_or(Index);
    Each.IsGuessed = IsGuessed;
  }
  return std::move(Seen.Faults);
}

void Block::goOn(Thread &T, Value Result) {
  T.Own.Registers[P.Code[T.Next++].To] = Result;
  T.Is = Thread::Ready;
  T.Polls = 0;
}

bool Block::arrive(Thread &T, const Invocation &Made) {
  const uint64_t Count = T[Made.Arguments[1].Held].Bits;
  const bool Waits = !Made.Does.has(O::Arrives);
  if (Made.Does.Is == O::Barrier || Count == UINT64_MAX) {
    T.Is = Thread::AtBarrier;
    return false;
  }
  NamedBarrier &Own = Named[T[Made.Arguments[0].Held].Bits];
  Order.release(T.Rank, Own.Behind);
  if (++Own.Arrived < Count) {
    if (Waits) {
      Own.Waiting.push_back(T.Rank);
      T.Is = Thread::AtBarrier;
    }
    return !Waits;
  }
  const auto Behind =
      std::make_shared<const HappensBefore::Clock>(std::move(Own.Behind));
  for (const unsigned Each : std::exchange(Own, {}).Waiting) {
    Order.acquire(Each, Behind);
    goOn(Threads[Each], {});
  }
  if (Waits)
    Order.acquire(T.Rank, Behind);
  return true;
}

/// A thread that has ended counts as having come.
bool Block::completeBarrier() {
  if (llvm::any_of(
          Named, [](const auto &Each) { return !Each.second.Waiting.empty(); }))
    return false;
  for (const auto &Each : Watching)
    Each->barrier();
  const ir::Scope Among =
      awaited(*std::ranges::find(Threads, Thread::AtBarrier, &Thread::Is))
          .Does.Among;
  if (Among > ir::Scope::Block) {
    Is = Among == ir::Scope::Cluster ? AtClusterBarrier : AtGridBarrier;
    return true;
  }
  Order.synchronizeBlock();
  leaveBarrier();
  return true;
}

void Block::leaveBarrier() {
  Signals.clear();
  uint64_t Waiting = 0, Holding = 0;
  Mark Marked = mark::Known;
  for (const Thread &Each : Threads)
    if (Each.Is == Thread::AtBarrier) {
      const Value Predicate = Each[awaited(Each).Arguments[0].Held];
      ++Waiting;
      Holding += Predicate.Bits != 0;
      Marked = std::max(Marked, Predicate.Marked);
    }
  for (Thread &Each : Threads)
    if (Each.Is == Thread::AtBarrier) {
      const ir::Formula By = awaited(Each).Does.By;
      Each.HasFenced = false;
      goOn(Each, {By == ir::Formula::And  ? Holding == Waiting
                  : By == ir::Formula::Or ? Holding > 0
                                          : Holding,
                  Marked});
    }
}

} // namespace launchlint::simulate
