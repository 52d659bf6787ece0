// Shuffles, votes and the other operations that the lanes of a warp make
// together.

#include "simulate/Block.h"

#include "simulate/Numbers.h"

namespace launchlint::simulate {
namespace {

using ir::Formula;
using O = ir::Operation;

/// How often the lanes of a warp take turns before other warps do.
constexpr unsigned MaxTurns = 64;

bool needsMask(const O &Does) {
  return Does.Is != O::ActiveMask && Does.Is != O::Converge &&
         !Does.has(O::Unmasked);
}

bool has(uint32_t Lanes, uint64_t Lane) { return (Lanes >> Lane & 1) != 0; }

Mark afterShuffle(Mark Marked) {
  return Marked == mark::Data     ? Mark{mark::OfWarp}
         : Marked == mark::Handed ? Mark{mark::OfBlock}
                                  : Marked;
}

template <typename Test>
uint32_t lanesWhere(llvm::ArrayRef<Thread> Warp, Test Holds) {
  uint32_t Lanes = 0;
  for (const Thread &Each : Warp)
    Lanes |= Holds(Each) ? 1U << Each.lane() : 0;
  return Lanes;
}

uint32_t liveLanes(llvm::ArrayRef<Thread> Warp) {
  return lanesWhere(
      Warp, [](const Thread &Each) { return Each.Is != Thread::Ended; });
}

} // namespace

llvm::MutableArrayRef<Thread> Block::lanesOf(unsigned Warp) {
  return llvm::MutableArrayRef(Threads)
      .drop_front(Warp * WarpSize)
      .take_front(WarpSize);
}

void Block::runWarp(unsigned Warp) {
  for (unsigned Turn = 0; Turn < MaxTurns && StepsLeft > 0; ++Turn) {
    bool IsBusy = false, Waits = false;
    for (Thread &Each : lanesOf(Warp)) {
      if (Each.Is == Thread::Ready && StepsLeft > 0)
        resume(Each);
      IsBusy |= Each.Is == Thread::Ready && Each.Polls == 0;
      Waits |= Each.Is == Thread::InWarp;
    }
    if (Waits && (completeMasked(Warp) || (!IsBusy && completeUnmasked(Warp))))
      continue;
    if (!IsBusy)
      return;
  }
}

uint32_t Block::maskOf(const Thread &T) const {
  const Invocation &Made = awaited(T);
  const uint64_t Given = T[Made.Arguments[0].Held].Bits;
  if (!Made.Does.has(O::InTile))
    return Given;
  const uint64_t Size = std::clamp<uint64_t>(Given, 1, WarpSize);
  return llvm::maskTrailingOnes<uint32_t>(Size) << (T.lane() / Size * Size);
}

/// They need not be at the same place.
uint32_t Block::lanesWaitingLike(const Thread &T) {
  const O &Own = awaited(T).Does;
  const uint32_t Mask = maskOf(T);
  return Mask & lanesWhere(lanesOf(T.warp()), [&](const Thread &Each) {
           if (Each.Is != Thread::InWarp)
             return false;
           const O &Does = awaited(Each).Does;
           return Does.Is == Own.Is && Does.By == Own.By && needsMask(Does) &&
                  maskOf(Each) == Mask;
         });
}

bool Block::completeMasked(unsigned Warp) {
  const uint32_t Live = liveLanes(lanesOf(Warp));
  uint32_t Tried = 0;
  bool Any = false;
  for (Thread &Each : lanesOf(Warp)) {
    if (Each.Is != Thread::InWarp || has(Tried, Each.lane()) ||
        !needsMask(awaited(Each).Does))
      continue;
    const uint32_t Mask = maskOf(Each), Present = lanesWaitingLike(Each);
    Tried |= Present;
    if (!has(Mask, Each.lane())) {
      if (Each[awaited(Each).Arguments[0].Held].Marked < mark::Counted)
        for (const auto &Watches : Watching)
          Watches->exchange({Each, Mask});
      goOn(Each, {0, mark::Invented});
    } else if (Present == (Mask & Live)) {
      complete(Warp, Present);
    } else {
      continue;
    }
    Any = true;
  }
  return Any;
}

/// The lanes that are deepest within branches go first, and may catch up.
bool Block::completeUnmasked(unsigned Warp) {
  const Thread *Deepest = nullptr;
  unsigned Most = 0;
  for (const Thread &Each : lanesOf(Warp)) {
    if (Each.Is != Thread::InWarp || needsMask(awaited(Each).Does) ||
        (Deepest && Deepest->Next == Each.Next))
      continue;
    unsigned Depth = 1;
    for (uint32_t Outer = Seen.siteOf(Each).Condition; Outer != 0;
         Outer = P.Conditions[Outer].Outer)
      ++Depth;
    if (Depth > Most) {
      Most = Depth;
      Deepest = &Each;
    }
  }
  if (Deepest)
    complete(Warp, lanesWhere(lanesOf(Warp), [&](const Thread &Each) {
               return Each.Is == Thread::InWarp && Each.Next == Deepest->Next;
             }));
  return Deepest != nullptr;
}

/// No thread can go on, so the lanes that are waited for will not come.
bool Block::completeStuckWarp() {
  bool Any = false;
  for (unsigned Warp = 0; Warp * WarpSize < Threads.size(); ++Warp) {
    const llvm::MutableArrayRef<Thread> Lanes = lanesOf(Warp);
    const Thread *First = llvm::find_if(
        Lanes, [](const Thread &Each) { return Each.Is == Thread::InWarp; });
    if (First == Lanes.end())
      continue;
    Any = true;
    if (completeMasked(Warp) || completeUnmasked(Warp))
      continue;
    const uint32_t Mask = maskOf(*First), Present = lanesWaitingLike(*First);
    const Thread &Absent =
        Lanes[std::countr_zero(Mask & liveLanes(Lanes) & ~Present)];
    if ((*First)[awaited(*First).Arguments[0].Held].Marked < mark::Counted)
      for (const auto &Watches : Watching)
        Watches->exchange({.By = *First, .Mask = Mask, .Absent = &Absent});
    complete(Warp, Present);
  }
  return Any;
}

/// Only __syncwarp promises to order memory. The others do on every device so
/// far, so no run holds that against a kernel.
void Block::complete(unsigned Warp, uint32_t Lanes) {
  const llvm::MutableArrayRef<Thread> Own = lanesOf(Warp);
  std::array<Value, WarpSize> Results;
  const Thread *Voter = nullptr;
  for (const Thread &Each : Own) {
    if (!has(Lanes, Each.lane()))
      continue;
    const O &Does = awaited(Each).Does;
    Value &Result = Results[Each.lane()];
    if (Does.Is == O::Shuffle)
      Result = shuffle(Each, Lanes);
    else if (Does.Is != O::Vote)
      Result = {Lanes, Each.HasGuessed ? mark::Steered : mark::Own};
    else
      Result = Voter && Does.By != Formula::Match
                   ? Results[Voter->lane()]
                   : vote(*(Voter = &Each), Lanes);
  }
  Order.synchronizeLanes(Warp, Lanes, Lanes == liveLanes(Own));
  for (Thread &Each : Own)
    if (has(Lanes, Each.lane()))
      goOn(Each, Results[Each.lane()]);
  StepsLeft -= 4 * std::popcount(Lanes);
}

Value Block::shuffle(const Thread &T, uint32_t Lanes) {
  const Invocation &Made = awaited(T);
  const Value Own = T[Made.Arguments[1].Held], By = T[Made.Arguments[2].Held],
              Given = T[Made.Arguments[3].Held];
  const auto Width = static_cast<int64_t>(Given.Bits);
  if (!isPowerOfTwo(Width) || Width > WarpSize) {
    if (Given.Marked == mark::Known)
      for (const auto &Watches : Watching)
        Watches->exchange({.By = T, .Width = Width});
    return {Own.Bits, std::max<Mark>(Own.Marked, mark::Invented)};
  }
  const int64_t Lane = T.lane(), First = Lane & -Width,
                Distance = By.Bits % WarpSize;
  const Formula How = Made.Does.By;
  const int64_t From = How == Formula::Up     ? Lane - Distance
                       : How == Formula::Down ? Lane + Distance
                       : How == Formula::Xor  ? Lane ^ Distance
                                              : First + Distance % Width;
  if (From >= First + Width || (How == Formula::Up && From < First))
    return Own;
  const unsigned Rank = T.warp() * WarpSize + From;
  if (has(Lanes, From)) {
    const Value Taken = Threads[Rank][awaited(Threads[Rank]).Arguments[1].Held];
    return {Taken.Bits, std::max(afterShuffle(Taken.Marked), By.Marked)};
  }
  if (By.Marked > mark::Steered || Made.Does.has(O::Unmasked))
    return {0, std::max<Mark>(By.Marked, mark::Invented)};
  return {0, Data.poison(P.Code[T.Next].Site, T.Rank, [&] {
            Fault Origin{.Is = Rank < Threads.size() ? Fault::AbsentLane
                                                     : Fault::MissingLane,
                         .Own = {Seen.siteOf(T).Where, T.Rank},
                         .Mask = maskOf(T),
                         .Lane = From};
            if (Rank < Threads.size())
              Origin.Condition =
                  Seen.splittingCondition(Seen.siteOf(T), T, Threads[Rank]);
            return Origin;
          })};
}

Value Block::vote(const Thread &T, uint32_t Lanes) {
  const Invocation &Made = awaited(T);
  const O &Does = Made.Does;
  const Format As = Made.Arguments[1].As;
  const uint64_t Own = T[Made.Arguments[1].Held].Bits;
  uint32_t Holding = 0, Matching = 0;
  Value Total{Own, mark::Own};
  for (const Thread &Each : lanesOf(T.warp())) {
    if (!has(Lanes, Each.lane()))
      continue;
    const Value Given = Each[awaited(Each).Arguments[1].Held];
    Holding |= Given.Bits != 0 ? 1U << Each.lane() : 0;
    Matching |= Given.Bits == Own ? 1U << Each.lane() : 0;
    Total.Marked = std::max(Total.Marked, Given.Marked);
    if (&Each != &T && Does.By < Formula::Less)
      Total.Bits = calculate({O::Compute, Does.By},
                             {{Total.Bits, As}, {Given.Bits, As}}, As);
  }
  // The bits of lanes that hold poison may well be masked out.
  if (Does.By == Formula::Ballot || Does.By == Formula::Match)
    return {Does.By == Formula::Ballot ? Holding : Matching,
            std::min<Mark>(Total.Marked, mark::Invented)};
  if (Does.By == Formula::Equal)
    Total.Bits = Holding == 0 || Holding == Lanes;
  else if (Does.has(O::OfTruth))
    Total.Bits = Does.By == Formula::And ? Holding == Lanes : Holding != 0;
  return Total;
}

} // namespace launchlint::simulate
