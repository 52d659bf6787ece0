#include "simulate/Observer.h"

namespace launchlint::simulate {
namespace {

class Tracer : public Observer {
public:
  using Observer::Observer;

  void access(const Thread &By, const Access &Made) override {
    const uint32_t Id = objectAt(Made.Address.Bits);
    if (Id < FirstBuffer)
      return;
    Trace &Own = (*In.All.Traced)[{Made.Site, Id, Made.Writes}];
    if (Own.Visits.empty())
      Own = {In.P.Sites[Made.Site].Where, Made.Writes, Made.Bytes, Id};
    if (Id - FirstBuffer < In.All.Launch.Regions.size())
      Own.Region = Id - FirstBuffer;
    Own.Visits.push_back({offsetAt(Made.Address.Bits), By.Rank});
  }

  void finish(bool /*IsWhole*/) override {
    for (Trace &Each : llvm::make_second_range(*In.All.Traced))
      llvm::sort(Each.Visits);
  }
};

} // namespace

const Trace::Visit *Trace::firstBeyond(const Trace &Other) const {
  const auto Found = llvm::find_if(Visits, [&](const Visit &Each) {
    return !std::ranges::binary_search(Other.Visits, Each.Offset, {},
                                       &Visit::Offset);
  });
  return Found == Visits.end() ? nullptr : &*Found;
}

std::unique_ptr<Observer> observeAddresses(Scene &In) {
  return std::make_unique<Tracer>(In);
}

} // namespace launchlint::simulate
