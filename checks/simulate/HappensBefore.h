// Which accesses of a block's threads are ordered, whatever order they were run
// in.
#pragma once

#include "model/Architecture.h"

#include <array>
#include <memory>
#include <vector>

namespace launchlint::simulate {

class HappensBefore {
public:
  /// For each thread, the time before which its accesses are known to be done.
  using Clock = std::vector<uint32_t>;

  explicit HappensBefore(unsigned Threads)
      : Threads(Threads), OfWarp(Threads / WarpSize + 1) {}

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

  void synchronizeBlock();
  /// \p IsWhole if no other lane of the warp is left.
  void synchronizeLanes(unsigned Warp, uint32_t Lanes, bool IsWhole);
  /// Adds all that is behind the thread to \p Into.
  void release(unsigned Thread, Clock &Into);
  void acquire(unsigned Thread, const std::shared_ptr<const Clock> &From);

private:
  unsigned Threads;
  uint32_t Now = 1, OfBlock = 0;
  std::vector<uint32_t> OfWarp;
  // Most kernels need neither of these.
  std::vector<std::array<uint32_t, WarpSize>> OfLanes;
  std::vector<std::shared_ptr<const Clock>> OfOthers;
};

} // namespace launchlint::simulate
