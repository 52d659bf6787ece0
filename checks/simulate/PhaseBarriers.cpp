// PTX's mbarrier, on which cuda::barrier and cuda::pipeline are built. A phase
// is complete when as many have arrived as were expected.

#include "simulate/Block.h"

namespace launchlint::simulate {
namespace {

using O = ir::Operation;

/// How often a test that has failed is let go on with nothing changed.
constexpr unsigned MaxRetries = 8;

} // namespace

bool Block::usePhaseBarrier(Thread &T, const Invocation &Made,
                            const Instruction &I) {
  const uint64_t Address = T[Made.Arguments[0].Held].Bits;
  const Value Given = T[Made.Arguments[1].Held];
  if (Data.spaceAt(Address) == Space::Buffer ||
      Data.spaceAt(Address) == Space::Variable || isOfPeer(objectAt(Address)) ||
      (Made.Does.Is != O::InitPhases && !Phased.contains(Address))) {
    lose(T, "an mbarrier is not set up, or is not in the block's shared memory",
         I.Site);
    return false;
  }
  PhaseBarrier &Own = Phased[Address];
  Value &Result = T.Own.Registers[I.To];
  if (Made.Does.Is == O::InitPhases) {
    Own = {static_cast<int64_t>(Given.Bits), static_cast<int64_t>(Given.Bits)};
    return true;
  }
  if (Made.Does.Is == O::TestPhase) {
    const bool IsComplete = (Own.Phase ^ Given.Bits) % 2 != 0;
    Result = {IsComplete, mark::Known};
    if (IsComplete) {
      Order.acquire(T.Rank, Own.Completed);
      T.Polls = 0;
    } else if (Made.Does.has(O::Arrives)) {
      ++T.Next;
    }
    T.Is = IsComplete ? Thread::Ready : Thread::AtPhase;
    return IsComplete;
  }
  if (Made.Does.has(O::Writes))
    for (PendingCopy &Each : std::exchange(T.Copies, {}))
      Own.Copies.emplace_back(T.Rank, std::move(Each));
  Result = {Own.Phase, mark::Known};
  if (Given.Bits == 0)
    return true;
  Order.release(T.Rank, Own.Behind);
  StepsLeft -= std::ssize(Threads) / 16;
  Own.Expected -= Made.Does.has(O::Assigns) ? Given.Bits : 0;
  Own.Pending -= Given.Bits;
  if (Own.Pending > 0)
    return true;
  for (auto &[Rank, Copy] : std::exchange(Own.Copies, {})) {
    Data.write(Threads[Rank], {Copy.Site, Copy.To, std::ssize(Copy.Data.Bits)},
               nullptr, Copy.Data);
    Own.Behind[Rank] = Order.tick();
  }
  Own.Completed = std::make_shared<const HappensBefore::Clock>(Own.Behind);
  Own.Pending = Own.Expected;
  ++Own.Phase;
  for (Thread &Each : Threads)
    if (Each.Is == Thread::AtPhase) {
      Each.Is = Thread::Ready;
      Each.Polls = 0;
    }
  return true;
}

/// A test may be one that the thread does not loop on.
bool Block::retryPhases() {
  bool Any = false;
  for (Thread &Each : Threads)
    if (Each.Is == Thread::AtPhase && ++Each.Polls < MaxRetries) {
      Each.Is = Thread::Ready;
      Any = true;
    }
  return Any;
}

} // namespace launchlint::simulate
