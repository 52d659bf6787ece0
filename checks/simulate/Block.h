// Runs one block. Its threads take turns: each runs until it has to wait for
// others, or has touched memory through which they may talk.
#pragma once

#include "simulate/Compiler.h"
#include "simulate/Memory.h"

namespace launchlint::simulate {

class Block {
public:
  /// \p Spare holds the contexts of threads that have ended, in any block.
  Block(Compiler &Code, const Replay &Launch, const Shape &Index, Filling Kind,
        int64_t &StepsLeft, std::vector<Context> &Spare);
  ~Block();

  /// Why it has stopped; empty if every thread has ended.
  std::string run();
  std::vector<Fault> takeFaults();
  Memory &memory() { return Data; }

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

  struct NamedBarrier {
    uint64_t Arrived = 0;
    HappensBefore::Clock Behind;
    std::vector<unsigned> Waiting;
  };

  Compiler &Code;
  const Program &P;
  const Geometry &Config;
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
  std::string Stopped;
};

/// The reason of a run that has used up its steps.
inline constexpr llvm::StringLiteral OutOfSteps =
    "it takes more steps than a run has";

} // namespace launchlint::simulate
