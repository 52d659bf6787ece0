// A lane must be in the mask that it passes, and each lane of that mask must
// make the call or have ended.

#include "simulate/Observer.h"

namespace launchlint::simulate {
namespace {

class Lanes : public Observer {
public:
  using Observer::Observer;

  void exchange(const Exchange &Made) override {
    const Thread &By = Made.By;
    const Site &Own = In.siteOf(By);
    Fault Seen{
        .Own = {Own.Where, By.Rank}, .Mask = Made.Mask, .Lane = By.lane()};
    if (By.Control >= mark::Poison)
      return;
    if (Made.Width) {
      Seen.Is = Fault::BadWidth;
      Seen.Lane = *Made.Width;
    } else if (Made.Absent) {
      Seen.Is = Fault::NeverComes;
      Seen.Other = {In.siteOf(*Made.Absent).Where, Made.Absent->Rank};
      Seen.Lane = Made.Absent->lane();
      Seen.Condition = In.splittingCondition(Own, By, *Made.Absent);
    } else {
      Seen.Is = Fault::OutsideMask;
    }
    In.report(std::move(Seen));
  }
};

} // namespace

std::unique_ptr<Observer> observeLanes(Scene &In) {
  return std::make_unique<Lanes>(In);
}

} // namespace launchlint::simulate
