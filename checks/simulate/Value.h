// A value in a run: its bits, and a mark that says how far to trust them.
#pragma once

#include <cstdint>

namespace launchlint::simulate {

/// A result has the greatest mark of what it was computed from.
using Mark = uint16_t;
namespace mark {
// NOLINTNEXTLINE(performance-enum-size): marks go on beyond the last.
enum : Mark {
  Known,
  Chosen,  ///< From an input that the run was free to choose.
  Own,     ///< From the thread's index.
  Wrapped, ///< Cut to 32 bits, which has changed it.
  Steered, ///< Made-up data has decided a branch on the way to it.
  Data,    ///< From made-up data, of which each thread reads its own.
  // Such data on its way through a reduction.
  OfWarp,  ///< It has been through a shuffle,
  Handed,  ///< then through shared memory,
  OfBlock, ///< and then through a shuffle again.
  /// Set where an invented value has decided the way, as the counter of a loop
  /// up to a made-up length is.
  Counted,
  /// From a made-up value that threads share, such as a length or a stride.
  /// Callers keep such values in step in ways that a run cannot know.
  Invented,
  Unfilled, ///< In memory only: nothing has been written there.
  /// This and all above it are poison. Each names one origin.
  Poison,
};

constexpr bool isData(Mark Marked) {
  return Marked >= Data && Marked <= OfBlock;
}
/// It differs from thread to thread, and no made-up length has a say in it.
constexpr bool isOwn(Mark Marked) { return Marked >= Own && Marked <= OfBlock; }
} // namespace mark

struct Value {
  uint64_t Bits = 0;
  Mark Marked = mark::Known;
};

/// An address is an object's number above an offset, which has room to go
/// astray on either side.
inline constexpr unsigned OffsetBits = 40;
inline constexpr uint64_t OffsetBias = uint64_t{1} << (OffsetBits - 1);

constexpr uint64_t addressOf(uint32_t Object) {
  return (uint64_t{Object} << OffsetBits) + OffsetBias;
}
constexpr uint32_t objectAt(uint64_t Address) { return Address >> OffsetBits; }
constexpr int64_t offsetAt(uint64_t Address) {
  return static_cast<int64_t>(Address - addressOf(objectAt(Address)));
}

/// Buffers come after the program's own objects, the launch's regions first.
inline constexpr uint32_t FirstBuffer = 1 << 22;

/// A shared object of a block of the cluster has that block's rank above its
/// number.
inline constexpr uint32_t FirstOfPeers = 1 << 21, PeerBits = 15;
constexpr bool isOfPeer(uint32_t Object) {
  return Object >> (PeerBits + 5) == FirstOfPeers >> (PeerBits + 5);
}
constexpr uint32_t peerOf(uint32_t Object) {
  return (Object - FirstOfPeers) >> PeerBits;
}
constexpr uint32_t withoutPeer(uint32_t Object) {
  return isOfPeer(Object) ? Object % (1 << PeerBits) : Object;
}

} // namespace launchlint::simulate
