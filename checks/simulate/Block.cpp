#include "simulate/Block.h"

#include "simulate/Numbers.h"

namespace launchlint::simulate {
namespace {

using O = ir::Operation;

/// A thread that has read the same value this often waits for it to change.
constexpr unsigned MaxPolls = 200;

Observers observersOf(Scene &In) {
  Observers All;
  // Poison comes last, as it asks which memory has races.
  for (const auto Make :
       {observeRaces, observeBarriers, observeLanes, observePoison})
    All.push_back(Make(In));
  return All;
}

} // namespace

Block::Block(Compiler &Code, const Replay &Launch, const Shape &Index,
             Filling Kind, int64_t &StepsLeft, std::vector<Context> &Spare)
    : Code(Code), P(Code.program()), Config(Launch.Config), Index(Index),
      StepsLeft(StepsLeft), Spare(Spare), Threads(Config.Block.volume()),
      Order(Threads.size()), Seen{P, Threads, Order},
      Watching(observersOf(Seen)), Data(Seen, Watching, Launch, Kind) {
  for (auto [Rank, Each] : llvm::enumerate(Threads))
    Each.Rank = Rank;
}

Block::~Block() {
  for (Thread &Each : Threads)
    if (!Each.Own.Registers.empty())
      Spare.push_back(std::move(Each.Own));
}

std::string Block::run() {
  auto IsIn = [](Thread::State State) {
    return [=](const Thread &Each) { return Each.Is == State; };
  };
  while (StepsLeft > 0) {
    for (unsigned Warp = 0; Warp * WarpSize < Threads.size(); ++Warp)
      runWarp(Warp);
    if (llvm::any_of(Threads, [](const Thread &Each) {
          return Each.Is == Thread::Ready && Each.Polls < MaxPolls;
        }))
      continue;
    // A thread that is lost may be the one that the others wait for.
    if (!Stopped.empty() || llvm::all_of(Threads, IsIn(Thread::Ended)))
      return Stopped;
    if (llvm::any_of(Threads, IsIn(Thread::Ready)))
      return Stopped = "a thread waits for another block";
    if (!completeStuckWarp() && !completeBarrier())
      return Stopped = "threads wait at a named barrier that too few come to";
  }
  return Stopped = Stopped.empty() ? OutOfSteps.str() : Stopped;
}

std::vector<Fault> Block::takeFaults() {
  for (const auto &Each : Watching)
    Each->finish(Stopped.empty());
  const bool IsGuessed =
      llvm::any_of(Threads, std::mem_fn(&Thread::HasGuessed));
  for (Fault &Each : Seen.Faults) {
    Each.Block = Index;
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
  Order.synchronizeBlock();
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
  return true;
}

} // namespace launchlint::simulate
