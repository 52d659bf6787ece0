// A block's shared memory is gone once it ends, so it must wait for the other
// blocks of its cluster that use it.

#include "simulate/Observer.h"

#include <map>

namespace launchlint::simulate {
namespace {

class Clusters : public Observer {
public:
  using Observer::Observer;

  void access(const Thread &By, const Access &Made) override {
    const unsigned Owner = In.ownerOf(objectAt(Made.Address.Bits));
    if (Owner != In.Slot)
      Last.insert_or_assign(Owner, Visit{Made, By.Rank, In.Order.now()});
  }

  void peerEnded(unsigned Slot, const HappensBefore &Its) override {
    const auto Found = Last.find(Slot);
    if (Found == Last.end() ||
        Its.follows(In.Slot, Found->second.Thread, Found->second.Time))
      return;
    Fault Seen =
        In.faultAt(Fault::PeerHasEnded, In.Threads[Found->second.Thread],
                   Found->second.Made);
    Seen.Other.Block = In.All.Blocks[Slot];
    In.report(std::move(Seen));
  }

private:
  struct Visit {
    Access Made;
    unsigned Thread = 0;
    uint32_t Time = 0;
  };
  std::map<unsigned, Visit> Last;
};

} // namespace

std::unique_ptr<Observer> observeClusters(Scene &In) {
  return std::make_unique<Clusters>(In);
}

} // namespace launchlint::simulate
