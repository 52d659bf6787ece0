#include "simulate/HappensBefore.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace launchlint::simulate {
namespace {

void join(auto &Into, const auto &From) {
  for (auto [Own, Other] : llvm::zip(Into, From))
    Own = std::max(Own, Other);
}

} // namespace

bool HappensBefore::follows(unsigned Block, unsigned Earlier,
                            uint32_t Time) const {
  return !OfGrid.empty() &&
         llvm::any_of(
             std::array{WholeBlock, FirstWarp + Earlier / WarpSize, Earlier},
             [&](unsigned Part) {
               return Time < OfGrid.lookup(keyOf(Block, Part));
             });
}

void HappensBefore::publish(std::optional<unsigned> Thread, uint32_t Time,
                            GridClock &Into) const {
  auto Raise = [&](uint32_t Key, uint32_t To) {
    Into[Key] = std::max(Into[Key], To);
  };
  for (const auto [Key, Known] : OfGrid)
    Raise(Key, Known);
  // Which threads a named barrier or a part of a warp has waited for is not
  // passed on.
  Raise(keyOf(Slot, WholeBlock),
        OfOthers.empty() && OfLanes.empty() ? OfBlock : Now);
  if (!Thread)
    return;
  Raise(keyOf(Slot, FirstWarp + *Thread / WarpSize),
        OfWarp[*Thread / WarpSize]);
  Raise(keyOf(Slot, *Thread), Time);
}

void HappensBefore::learn(const GridClock &From) {
  for (const auto [Key, Time] : From)
    OfGrid[Key] = std::max(OfGrid[Key], Time);
}

void HappensBefore::synchronizeBlock() {
  OfBlock = ++Now;
  OfOthers.clear();
}

void HappensBefore::synchronizeLanes(unsigned Warp, uint32_t Lanes,
                                     bool IsWhole) {
  auto ForEach = [&](auto Visit) {
    for (uint32_t Left = Lanes; Left != 0; Left &= Left - 1)
      Visit(Warp * WarpSize + std::countr_zero(Left));
  };
  ++Now;
  if (!OfOthers.empty()) {
    const unsigned First = Warp * WarpSize + std::countr_zero(Lanes);
    ForEach([&](unsigned Thread) { acquire(First, OfOthers[Thread]); });
    ForEach([&](unsigned Thread) { OfOthers[Thread] = OfOthers[First]; });
  }
  if (IsWhole) {
    OfWarp[Warp] = Now;
    return;
  }
  OfLanes.resize(Threads);
  std::array<uint32_t, WarpSize> Joined{};
  ForEach([&](unsigned Thread) {
    join(Joined, OfLanes[Thread]);
    Joined[Thread % WarpSize] = Now;
  });
  ForEach([&](unsigned Thread) { OfLanes[Thread] = Joined; });
}

void HappensBefore::release(unsigned Thread, Clock &Into) {
  Into.resize(Threads);
  if (!OfOthers.empty() && OfOthers[Thread])
    join(Into, *OfOthers[Thread]);
  const unsigned First = Thread / WarpSize * WarpSize;
  for (unsigned Each = First;
       Each < std::min<unsigned>(First + WarpSize, Threads); ++Each)
    Into[Each] =
        std::max({Into[Each], OfWarp[Thread / WarpSize],
                  OfLanes.empty() ? 0 : OfLanes[Thread][Each - First]});
  Into[Thread] = ++Now;
}

void HappensBefore::acquire(unsigned Thread,
                            const std::shared_ptr<const Clock> &From) {
  OfOthers.resize(Threads);
  std::shared_ptr<const Clock> &Own = OfOthers[Thread];
  if (!From || Own == From)
    return;
  if (!Own) {
    Own = From;
    return;
  }
  Clock Joined = *Own;
  join(Joined, *From);
  Own = std::make_shared<const Clock>(std::move(Joined));
}

} // namespace launchlint::simulate
