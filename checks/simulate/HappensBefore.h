// Which accesses of a block's threads are ordered, whatever order they were run
// in.
#pragma once

#include "model/Architecture.h"

#include "llvm/ADT/DenseMap.h"

#include <array>
#include <memory>
#include <vector>

namespace launchlint::simulate {

class HappensBefore {
public:
  /// For each thread, the time before which its accesses are known to be done.
  using Clock = std::vector<uint32_t>;

  /// The same for threads, warps and blocks elsewhere in the grid.
  using GridClock = llvm::DenseMap<uint32_t, uint32_t>;

  /// \p Slot numbers the blocks that are run.
  HappensBefore(unsigned Threads, unsigned Slot)
      : Threads(Threads), Slot(Slot), OfWarp(Threads / WarpSize + 1) {}

  uint32_t now() const { return Now; }
  /// Whether what \p Earlier did at \p Time is behind \p Later.
  bool orders(unsigned Earlier, uint32_t Time, unsigned Later) const {
    if (Time < OfBlock || Earlier == Later)
      return true;
    if (Earlier / WarpSize == Later / WarpSize &&
        (Time < OfWarp[Later / WarpSize] ||
         (!OfLanes.empty() && Time < OfLanes[Later][Earlier % WarpSize])))
      return true;
    return !OfOthers.empty() && OfOthers[Later] &&
           Time < (*OfOthers[Later])[Earlier];
  }

  /// The same for a thread of another block. What one thread of this block has
  /// learned is taken to be known to all.
  bool follows(unsigned Block, unsigned Earlier, uint32_t Time) const;
  bool hasHeardFrom(unsigned Block) const {
    return OfGrid.contains(keyOf(Block, WholeBlock));
  }
  uint32_t tick() { return ++Now; }
  /// Adds what was behind the thread at \p Time, or behind the block's last
  /// barrier if there is no thread.
  void publish(std::optional<unsigned> Thread, uint32_t Time,
               GridClock &Into) const;
  void learn(const GridClock &From);

  void synchronizeBlock();
  /// \p IsWhole if no other lane of the warp is left.
  void synchronizeLanes(unsigned Warp, uint32_t Lanes, bool IsWhole);
  /// Adds all that is behind the thread to \p Into.
  void release(unsigned Thread, Clock &Into);
  void acquire(unsigned Thread, const std::shared_ptr<const Clock> &From);

private:
  static constexpr unsigned FirstWarp = MaxBlockThreads,
                            WholeBlock = 2 * MaxBlockThreads - 1;
  static uint32_t keyOf(unsigned Block, unsigned Part) {
    return Block * 2 * MaxBlockThreads + Part;
  }

  unsigned Threads, Slot;
  GridClock OfGrid;
  uint32_t Now = 1, OfBlock = 0;
  std::vector<uint32_t> OfWarp;
  // Most kernels need neither of these.
  std::vector<std::array<uint32_t, WarpSize>> OfLanes;
  std::vector<std::shared_ptr<const Clock>> OfOthers;
};

} // namespace launchlint::simulate
