// Experiments in which a bad address should kill the kernel.

#include "model/Architecture.h"
#include "runtime_probe/plan/Planner.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace launchlint {
namespace {

/// How far below a buffer a wrapped `int` index can point, in elements.
constexpr int64_t WrappedElements = int64_t{1} << 31;

/// The widest alignment, or size, among the accesses to \p Target.
int64_t widest(const Kernel &Body, const Buffer *Target,
               unsigned Access::*Property) {
  unsigned Most = 1;
  for (const Access &Use : Body.Accesses)
    if (Use.Target == Target)
      Most = std::max(Most, Use.*Property);
  return Most;
}

} // namespace

/// Each buffer gets a little more than one move needs. The control shows that
/// this is enough.
Experiment Planner::drift() {
  constexpr int64_t Margin = 64 << 10, MostTrips = 64;
  const Loop &Each = *Why.Drifting;
  const Expr Entered = A.started() && Each.Guard;
  const Int Trips = boundWhere(Each.Counter, Entered, Now.values()).Hi + 1;
  if (Trips < 2 || Trips > MostTrips)
    return noExperiment("the number of trips is not known");
  Experiment Plan = start(Method::Fault, "unmapped pages after the buffers");
  for (const Leftover &Moved : Each.Leftovers) {
    if (!Moved.Step.valid())
      continue;
    const std::optional<int64_t> Position = Now.regionOf(Moved.Target);
    const Int Most = boundWhere(Moved.Step, Entered, Now.values()).Hi;
    if (!Position || Most <= 0 || Most > UINT32_MAX)
      continue;
    Region &R = Plan.Subject.Regions[*Position];
    R.Place = Placement::GuardAfter;
    R.Bytes = static_cast<int64_t>(
        llvm::alignTo(static_cast<uint64_t>(Most + Most / 4 + Margin), Margin));
    R.GuardBytes = R.Bytes * static_cast<int64_t>(Trips);
  }
  if (!llvm::is_contained(
          llvm::map_range(Plan.Subject.Regions, std::mem_fn(&Region::Place)),
          Placement::GuardAfter))
    return noExperiment("how far a trip moves is not known");
  Replay Once = Plan.Subject;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if ((L.Body->Reads & kind::gridDim(Axis)) != 0)
      Once.Config.Grid[Axis] *= static_cast<int64_t>(Trips);
  Plan.Controls.push_back(
      {"with a grid that needs only one trip", std::move(Once)});
  Plan.BlindSpot = "a pointer that is too far may still be within its buffer";
  return Plan;
}

Experiment Planner::overrun() {
  if (Why.Drifting)
    return drift();
  if (!Why.Use)
    return noExperiment("the finding names no access");
  const Buffer &Target = *Why.Use->Target;
  const Range Reached = Now.reach(Target);
  if (Target.Where == Space::DynamicShared) {
    Experiment Plan = start(Method::Memcheck);
    Replay Roomy = AsWritten;
    Roomy.SharedOptIn = Roomy.Config.SharedBytes = std::max<Int>(
        Reached.Hi, DefaultSharedBytes - L.Body->StaticSharedBytes);
    Plan.Controls.push_back({"with enough shared memory", std::move(Roomy)});
    Plan.BlindSpot = "it allows for the padding of a block's shared memory";
    return Plan;
  }
  if (!target()) {
    Experiment Plan = sanitized(Method::Memcheck);
    Plan.BlindSpot = "it cannot see a stray into a neighbouring array";
    return Plan;
  }

  const std::optional<int64_t> Extent = Now.valueOf(extent());
  const int64_t Offset = Why.Values.rangeOf(Why.Use->Offset).Hi;
  if (!Extent && Offset >= 0)
    return noExperiment("the size of the buffer is not known");
  Replay Roomy = AsWritten;
  Region &Wide = Roomy.Regions[Roomy.Target];
  const int64_t Alignment = widest(*L.Body, &Target, &Access::Alignment);
  Wide.Place = Offset < 0 ? Placement::GuardBefore : Placement::GuardAfter;
  Wide.Bytes = llvm::alignTo(Wide.Bytes, Alignment);
  Wide.Lead = llvm::alignTo(std::max(Wide.Lead, -Offset), Alignment);

  Region Tight = Wide;
  std::string Detail;
  if (Offset < 0) {
    Tight.GuardBytes = std::exchange(Tight.Lead, 0);
    Detail = formatv("an unmapped page just before '{0}'", Tight.Name);
  } else {
    Tight.Bytes = llvm::alignTo(*Extent, Alignment);
    Tight.GuardBytes = Wide.Bytes - Tight.Bytes;
    if (Tight.GuardBytes <= 0)
      return noExperiment("no access ends beyond the buffer's last aligned "
                          "byte, so a guard page would not see it");
    Detail = formatv("an unmapped page after the {0} bytes of '{1}'",
                     Tight.Bytes, Tight.Name);
  }
  Experiment Plan = start(Method::Fault, Detail);
  Plan.Subject.Regions[Roomy.Target] = Tight;
  Plan.Controls.push_back(
      {formatv("with {0} more bytes mapped", Tight.GuardBytes),
       std::move(Roomy)});
  return Plan;
}

Experiment Planner::overflow() {
  if (!Now.isLegal())
    return rejection();
  Experiment Plan =
      start(Method::Fault, "unmapped pages where a negative index points");
  Replay Roomy = AsWritten;
  for (const BufferState &State : L.Buffers) {
    const std::optional<int64_t> Position = Now.regionOf(State.Target);
    if (!Position)
      continue;
    Region &Wide = Roomy.Regions[*Position];
    Wide.Bytes =
        std::max(Wide.Bytes, Now.valueOf(State.Target->Bytes).value_or(0));
    if (Position != target() && Wide.Bytes < WrappedElements / 2)
      continue;
    Wide.Place = Placement::GuardBefore;
    Wide.Lead = WrappedElements * widest(*L.Body, State.Target, &Access::Bytes);
    Region &Tight = Plan.Subject.Regions[*Position] = Wide;
    Tight.GuardBytes = std::exchange(Tight.Lead, 0);
  }
  Plan.Controls.push_back({"with those pages mapped", std::move(Roomy)});
  Plan.BlindSpot = "a wrapped value need not leave the buffer";
  return Plan;
}

Experiment Planner::misalignment() {
  Experiment Plan = start(Method::Fault);
  addEvenSizes(Plan);
  if (const std::optional<Int> Offset =
          target() ? Why.Values[Why.Use->Offset] : std::nullopt) {
    Replay Shifted = AsWritten;
    Region &Target = Shifted.Regions[Shifted.Target];
    Target.Misalignment = -*Offset & (Why.Use->Alignment - 1);
    Plan.Controls.push_back({formatv("with '{0}' moved by {1} bytes",
                                     Target.Name, Target.Misalignment),
                             std::move(Shifted)});
  }
  Plan.BlindSpot = "this compiler may have split the access";
  return Plan;
}

Experiment Planner::hostPointer() {
  if (!Why.Use)
    return noExperiment("the finding names no access");
  const Buffer &Target = *Why.Use->Target;
  Replay OnDevice = AsWritten;
  Experiment Plan;
  if (target()) {
    Plan =
        start(Method::Fault, formatv("'{0}' in {1} memory", asUtf8(Target.Name),
                                     Target.isHost() ? "host" : "freed"));
    Plan.Subject.Regions[AsWritten.Target].Place =
        Target.isHost() ? Placement::Host : Placement::Freed;
    if (!Target.isHost())
      Plan.BlindSpot = "freed memory may stay mapped";
  } else {
    Plan = start(Method::Fault, "the null pointer");
    if (!Why.Use->writes())
      Plan.BlindSpot = "the compiler leaves out a read whose value these "
                       "arguments do not use";
    for (auto [Parameter, Arg] : llvm::enumerate(L.Arguments))
      for (const Field &Part : Arg.Fields)
        for (Scalar &S : OnDevice.Scalars)
          if (Part.Type == Element::Pointer && !S.Region &&
              std::cmp_equal(S.Parameter, Parameter) && S.Offset == Part.Offset)
            S.Region = AsWritten.Regions.size();
    OnDevice.Regions.push_back(
        {.Name = "null", .Bytes = static_cast<int64_t>(Now.reach(Target).Hi)});
  }
  Plan.Controls.push_back({"with device memory instead", std::move(OnDevice)});
  return Plan;
}

} // namespace launchlint
