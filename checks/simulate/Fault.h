// What a run has seen go wrong.
#pragma once

#include "model/Replay.h"
#include "model/Span.h"

namespace launchlint::simulate {

/// One thread's part in a fault.
struct Step {
  Span Where;
  unsigned Thread = 0; ///< Its rank in the block.
  bool Writes = false, IsAtomic = false;
  /// Its block, if that is not the one in which the fault was seen.
  std::optional<Shape> Block = {};
};

struct Fault {
  /// The comments say what `Own` and `Other` are.
  enum Kind : uint8_t {
    OutOfBounds, ///< The access; for a read, where its value is used.
    Race,        ///< The two accesses.
    /// The atomic that tells other blocks, and a store that may not be done.
    EarlySignal,
    PeerHasEnded, ///< The access to its shared memory.
    Misaligned,
    Wrapped,      ///< The conversion, and the access at that index.
    NeverWritten, ///< The store that a launch of another shape makes there.
    // What the traces of several runs show when they are compared.
    GivenUp,     ///< The store that a grid with one trip a thread makes there.
    Drifted,     ///< The access, which such a grid keeps away from there.
    Overlaid,    ///< A store, and another thread's to the same element.
    Unguarded,   ///< The access, and one to the same elements that a size ends.
    OtherStride, ///< The access, and one that steps by the buffer's own stride.
    // A barrier that is reached, and what another thread does instead.
    OtherBarrier,
    OtherTrip, ///< It comes in another trip of a loop.
    LeftEarly, ///< It has ended, and what it left behind is read here.
    // A warp operation.
    OutsideMask,
    BadWidth,
    NeverComes, ///< Where a lane of the mask waits instead.
    /// A store without the block's total, and the first warp's with it.
    UnsharedTotal,
    // Poison: where it arises, and where it is used.
    Unwritten,
    Unset,
    InFlight,
    AbsentLane,
    MissingLane, ///< The block does not have it.
    NotTheHolder,

    FailedAssertion,
  };
  enum Use : uint8_t { InResult, InAddress, InBranch };

  Kind Is = OutOfBounds;
  Step Own, Other;
  Use Reaches = InResult;

  /// The array, variable or library call.
  std::string Name;
  Span Declared;
  uint32_t Object = 0;
  int64_t Offset = 0, Bytes = 1,
          Length = 0; ///< All in bytes, or all in elements.
  bool IsDynamicShared = false, IsMember = false, IsGlobal = false;
  /// Among those of the launch.
  std::optional<size_t> Region;
  /// One of the accesses is a collective's, to its storage.
  bool IsInLibrary = false;
  bool IsPlacedByData = false; ///< One of the two accesses.

  uint32_t Mask = 0;
  int64_t Lane = 0; ///< Or the width or the alignment, if that is wrong.
  Span Condition;   ///< That tells the two threads apart.
  /// Made-up data has had a say in it.
  bool IsGuessed = false;

  bool isOfTraces() const { return Is >= GivenUp && Is <= OtherStride; }
  bool isPoison() const { return Is >= Unwritten && Is <= NotTheHolder; }
  bool isOfBarrier() const { return Is >= OtherBarrier && Is <= LeftEarly; }
  bool isOfWaiting() const {
    return isOfBarrier() || Is == NeverComes || Is == AbsentLane;
  }
  /// It is the same mistake, perhaps in other threads.
  bool isLike(const Fault &Each) const {
    return (Is == Each.Is || (isOfBarrier() && Each.isOfBarrier())) &&
           (Own.Where == Each.Own.Where ||
            (Is == Race && Own.Where == Each.Other.Where &&
             Other.Where == Each.Own.Where));
  }
};

} // namespace launchlint::simulate
