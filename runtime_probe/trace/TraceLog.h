// What an instrumented kernel and the process that runs it share. nvcc compiles
// this too.
#pragma once

namespace __launchlint { // NOLINT(bugprone-reserved-identifier)

struct Touch {
  unsigned Order, Thread;
  unsigned long long Block;
  unsigned Barriers, WarpBarriers;
  unsigned Mask;
};

struct TraceLog {
  static constexpr unsigned Capacity = 2048, MaxThreads = 1024;

  // Set before the launch, as a Watchpoint has them.
  int From;
  long long Offset, FirstStray, EndOfStrays, Block;
  unsigned Thread, OtherThread;
  unsigned long long Target;

  unsigned Reached, Order;
  unsigned long long DeclaredBytes;
  /// The touches at the flagged place, and those at the others.
  unsigned Count[2];
  Touch Touches[2][Capacity];
  /// For each thread of the watched block.
  unsigned long long Declared[MaxThreads];
  unsigned Barriers[MaxThreads], WarpBarriers[MaxThreads];
};

} // namespace __launchlint
