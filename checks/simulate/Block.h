// Runs one block. Its threads take turns: each runs until it has to wait for
// others, or has touched memory through which they may talk.
#pragma once

#include "simulate/Compiler.h"
#include "simulate/Memory.h"

namespace launchlint::simulate {

/// What the blocks of one run share.
struct Device {
  Stage Seen;
  GlobalMemory Global;
  Filling Kind;
  int64_t StepsLeft;
  /// The contexts of threads that have ended.
  std::vector<Context> &Spare;
  /// By the address of a flag, what is behind its last change.
  std::map<uint64_t, HappensBefore::GridClock> Signals = {};
};

class Block {
public:
  enum State : uint8_t {
    Running,
    Polling,
    AtClusterBarrier,
    AtGridBarrier,
    Ended,
    Stopped
  };

  /// It takes the last slot of \p In.
  Block(Compiler &Code, Device &In);
  ~Block();

  /// Until it has ended, or needs other blocks.
  void run();
  State state() const { return Is; }
  const std::string &whyStopped() const { return Reason; }
  /// Lets threads that poll look again.
  void wake();
  /// Its part in a barrier of several blocks: arriving, and then leaving.
  void arriveInGrid(HappensBefore::GridClock &All);
  void leaveInGrid(const HappensBefore::GridClock &All);
  void notePeerEnded(const Block &Peer);
  std::vector<Fault> takeFaults();

private:
  // Interpreter.cpp
  void resume(Thread &T);
  void fit(Thread &T);
  void lose(Thread &T, const std::string &Reason, uint32_t Site);
  /// False if the thread is to give way first.
  bool access(Thread &T, const Instruction &I);
  void notePoll(Thread &T, const Access &Made, Value Read);
  void computeWide(Thread &T, const Instruction &I);

  // Invocations.cpp
  /// False if the thread now waits or gives way.
  bool invoke(Thread &T, const Instruction &I);
  Value update(Thread &T, const Invocation &Made, uint32_t Site);
  /// Orders accesses that a fence and a flag, or a lock, put in order.
  void signal(Thread &T, const Access &Made, bool Reads, bool IsOrdered);
  void copy(Thread &T, const Invocation &Made, uint32_t Site);
  void startCopy(Thread &T, const Invocation &Made, uint32_t Site);
  void finishCopies(Thread &T, uint64_t Pending);
  void checkAlignment(const Thread &T, const Access &Made, int64_t Alignment);
  void undefine(Thread &T, const Invocation &Made, uint32_t Site);
  /// None if it is more than a run takes on.
  std::optional<int64_t> sizeOf(Thread &T, Value Bytes, uint32_t Site);

  // Warps.cpp
  void runWarp(unsigned Warp);
  llvm::MutableArrayRef<Thread> lanesOf(unsigned Warp);
  uint32_t maskOf(const Thread &T) const;
  uint32_t lanesWaitingLike(const Thread &T);
  bool completeMasked(unsigned Warp);
  bool completeUnmasked(unsigned Warp);
  bool completeStuckWarp();
  void complete(unsigned Warp, uint32_t Lanes);
  Value shuffle(const Thread &T, uint32_t Lanes);
  Value vote(const Thread &T, uint32_t Lanes);

  // Block.cpp
  const Invocation &awaited(const Thread &T) const {
    return P.Invocations[P.Code[T.Next].Target];
  }
  void goOn(Thread &T, Value Result);
  /// False if the thread now waits.
  bool arrive(Thread &T, const Invocation &Made);
  bool completeBarrier();
  void leaveBarrier();

  // PhaseBarriers.cpp
  /// False if the thread now waits.
  bool usePhaseBarrier(Thread &T, const Invocation &Made, const Instruction &I);
  bool retryPhases();

  /// PTX's mbarrier.
  struct PhaseBarrier {
    int64_t Expected = 0, Pending = 0;
    uint64_t Phase = 0;
    HappensBefore::Clock Behind;
    std::shared_ptr<const HappensBefore::Clock> Completed;
    std::vector<std::pair<unsigned, PendingCopy>> Copies;
  };

  struct NamedBarrier {
    uint64_t Arrived = 0;
    HappensBefore::Clock Behind;
    std::vector<unsigned> Waiting;
  };

  Compiler &Code;
  const Program &P;
  const Geometry &Config;
  Device &Whole;
  Shape Index;
  int64_t &StepsLeft;
  std::vector<Context> &Spare;
  std::vector<Thread> Threads;
  HappensBefore Order;
  Scene Seen;
  Observers Watching;
  Memory Data;
  std::map<uint64_t, NamedBarrier> Named;
  llvm::DenseMap<uint64_t, std::shared_ptr<const HappensBefore::Clock>> Signals;
  Cells Staged;
  uint64_t Draws = 0;
  std::map<uint64_t, PhaseBarrier> Phased;
  State Is = Running;
  std::string Reason;
};

/// The reason of a run that has used up its steps.
inline constexpr llvm::StringLiteral OutOfSteps =
    "it takes more steps than a run has";

} // namespace launchlint::simulate
