// A value that means nothing is a fault once it reaches a result, an address,
// or a branch that decides one.

#include "simulate/Observer.h"

namespace launchlint::simulate {
namespace {

class Poison : public Observer {
public:
  using Observer::Observer;

  void misuse(const Fault &Origin, const Thread &By, uint32_t Site,
              Fault::Use How) override {
    // Real data may always take one of the branches that set a local.
    if ((Origin.Is == Fault::Unset && By.HasGuessed &&
         !llvm::is_contained(In.P.NeverSet, Origin.Own.Where)) ||
        llvm::any_of(Seen,
                     [&](const Fault &Each) { return Each.isLike(Origin); }))
      return;
    Seen.push_back(Origin);
    Seen.back().Other = {In.P.Sites[Site].Where, By.Rank};
    Seen.back().Reaches = How;
  }

  void barrier() override { Settled = Seen.size(); }

  /// What another thread writes with nothing between is a race, and a thread
  /// that has not run to its next barrier may still do so.
  void finish(bool IsWhole) override {
    for (const auto [I, Each] : llvm::enumerate(Seen))
      if (Each.Is != Fault::Unwritten ||
          ((IsWhole || I < Settled) && !In.All.Contested.contains(Each.Object)))
        In.report(Each);
  }

private:
  std::vector<Fault> Seen;
  size_t Settled = 0;
};

} // namespace

std::unique_ptr<Observer> observePoison(Scene &In) {
  return std::make_unique<Poison>(In);
}

} // namespace launchlint::simulate
