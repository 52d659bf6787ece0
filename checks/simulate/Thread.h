#pragma once

#include "model/Architecture.h"
#include "simulate/Bytecode.h"

namespace launchlint::simulate {

/// Bytes, each with its mark.
struct Cells {
  std::vector<uint8_t> Bits;
  std::vector<Mark> Marks;

  void grow(size_t Size, Mark Fresh) {
    if (Size <= Bits.size())
      return;
    Bits.resize(Size);
    Marks.resize(Size, Fresh);
  }
};

/// What a thread needs only while it runs. One that ends hands it on.
struct Context {
  std::vector<Value> Registers;
  Cells Stack;
};

struct PendingCopy {
  Value To;
  Cells Data;
  uint32_t Site = 0;
  unsigned Group = 0;
};

struct Thread {
  enum State : uint8_t {
    Ready,
    InWarp, ///< Waits for other lanes.
    AtBarrier,
    AtPhase, ///< Waits for an mbarrier.
    Ended,
    Lost, ///< Has come to something that is not modelled.
  };

  unsigned Rank = 0;
  State Is = Ready;
  uint32_t Next = 0; ///< While it waits, the instruction that it waits at.
  Context Own;
  /// The greatest mark among the conditions of the branches that it is in.
  Mark Control = mark::Known;
  /// A made-up value has chosen a branch or an address.
  bool HasGuessed = false;
  bool HasFenced = false, HasYielded = false;
  /// The time of its last fence for the whole device.
  uint32_t FencedAt = 0;
  /// Where it has last cut a value to 32 bits, and that value.
  std::pair<uint32_t, uint64_t> LastWrap;
  /// How each condition last came out: 1 for false, 2 for true.
  std::vector<uint8_t> Outcomes;

  /// How often it has read the same value at the same place in a row.
  unsigned Polls = 0;
  std::tuple<uint32_t, uint64_t, uint64_t> LastPoll;
  std::vector<PendingCopy> Copies;
  unsigned CommittedGroups = 0;

  unsigned warp() const { return Rank / WarpSize; }
  unsigned lane() const { return Rank % WarpSize; }
  Value operator[](Operand Each) const {
    const Value &Held = Own.Registers[Each.In];
    return {Held.Bits + Each.Plus, Held.Marked};
  }
};

} // namespace launchlint::simulate
