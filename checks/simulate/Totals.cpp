// The last step of a block's reduction leaves the total in the first warp. If
// all warps store results that need it, it must be passed on to them.

#include "simulate/Observer.h"

#include "llvm/ADT/MapVector.h"

namespace launchlint::simulate {
namespace {

class Totals : public Observer {
public:
  using Observer::Observer;

  void access(const Thread &By, const Access &Made) override {
    if (!Made.IsGlobal || !Made.Writes || Made.Stored < mark::Data)
      return;
    Stores &Own = Seen[{Made.Site, objectAt(Made.Address.Bits)}];
    const bool IsFirst = By.warp() == 0;
    if (Made.Stored > mark::Invented ||
        IsFirst != (Made.Stored == mark::OfBlock)) {
      Own.IsOtherwise = true;
    } else if (IsFirst) {
      Own.LanesWith |= 1U << By.lane();
    } else {
      Own.WarpsWithout |= 1U << By.warp();
      if (!Own.Lacking)
        Own.Lacking = {By.Rank, Made};
    }
  }

  /// One thread may rightly add the total to its element, and the last warp of
  /// a backward scan needs none.
  void finish(bool IsWhole) override {
    for (const auto &[Place, Own] : Seen)
      if (IsWhole && !Own.IsOtherwise && std::popcount(Own.LanesWith) > 1 &&
          std::popcount(Own.WarpsWithout) > 1) {
        const auto &[Rank, Made] = *Own.Lacking;
        Fault Lack = In.faultAt(Fault::UnsharedTotal, In.Threads[Rank], Made);
        Lack.Other = {Lack.Own.Where,
                      static_cast<unsigned>(std::countr_zero(Own.LanesWith))};
        Lack.IsGlobal = false; // The mistake lies within the block.
        In.report(std::move(Lack));
      }
  }

private:
  /// What one store has written to one buffer.
  struct Stores {
    uint32_t LanesWith = 0, WarpsWithout = 0;
    bool IsOtherwise = false;
    std::optional<std::pair<unsigned, Access>> Lacking;
  };
  llvm::SmallMapVector<std::pair<uint32_t, uint32_t>, Stores, 4> Seen;
};

} // namespace

std::unique_ptr<Observer> observeTotals(Scene &In) {
  return std::make_unique<Totals>(In);
}

} // namespace launchlint::simulate
