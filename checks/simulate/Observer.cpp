#include "simulate/Observer.h"

namespace launchlint::simulate {
namespace {

bool isOutOfStep(const Fault &Seen) {
  return Seen.Is == Fault::OtherBarrier || Seen.Is == Fault::OtherTrip ||
         Seen.Is == Fault::NeverComes;
}

} // namespace

Span Scene::splittingCondition(const Site &Reached, const Thread &One,
                               const Thread &Other) const {
  Span Outermost;
  for (uint32_t Each = Reached.Condition; Each != 0;
       Each = P.Conditions[Each].Outer)
    if (Each < std::min(One.Outcomes.size(), Other.Outcomes.size()) &&
        (One.Outcomes[Each] ^ Other.Outcomes[Each]) == 3)
      Outermost = P.Conditions[Each].Where;
  return Outermost;
}

Fault Scene::faultAt(Fault::Kind Is, const Thread &By,
                     const Access &Made) const {
  const uint32_t Id = withoutPeer(objectAt(Made.Address.Bits));
  const bool IsRegion = Id - FirstBuffer < All.Launch.Regions.size();
  const Object &Target = P.Objects[Id < P.Objects.size() ? Id : 0];
  return {
      .Is = Is,
      .Own = {P.Sites[Made.Site].Where, By.Rank, Made.Writes, Made.IsAtomic},
      .Name =
          IsRegion ? All.Launch.Regions[Id - FirstBuffer].Name : Target.Name,
      .Declared = Target.Declared,
      .Object = Id,
      .Offset = offsetAt(Made.Address.Bits),
      .Bytes = Made.Bytes,
      .IsDynamicShared = Target.Where == Space::DynamicShared,
      .IsGlobal = Id >= FirstBuffer || Target.Where == Space::Variable,
      .Region =
          IsRegion ? std::optional<size_t>(Id - FirstBuffer) : std::nullopt,
      .IsInLibrary = Made.IsInLibrary};
}

void Scene::report(Fault Seen) {
  constexpr size_t MaxFaults = 32;
  // Threads that are out of step miss each other at whatever they wait for
  // next.
  if (Seen.isOfWaiting() && llvm::any_of(Faults, &isOutOfStep))
    return;
  if (Faults.size() < MaxFaults &&
      llvm::none_of(Faults,
                    [&](const Fault &Each) { return Each.isLike(Seen); }))
    Faults.push_back(std::move(Seen));
}

} // namespace launchlint::simulate
