// The two obligations that tie an index to a size: that it stays inside, and
// that it gets to the end. Several checks diagnose what breaks them.
#include "contract/Siblings.h"
#include "judge/Coverage.h"
#include "judge/GridStride.h"
#include "model/Pointer.h"
#include "rules/RuleContext.h"

namespace launchlint {
namespace {

/// The first few accesses show a fault in the launch as well as all of them.
constexpr size_t MaxShortfallsSought = 12;

/// `i <= n` under a grid that is rounded up from `n` is wrong whatever `n` is,
/// though an unknown size may well divide exactly.
bool includesEnd(const Access &Use, const Contract &A) {
  for (const UpperBound &Bound : upperBounds(Use.Guard))
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      if (Bound.Limit != Bound.Written &&
          Bound.Value.has(kind::blockIdx(Axis)) && A.axis(Axis) &&
          A.axis(Axis)->RoundsUp &&
          contains(A.axis(Axis)->Extent, Bound.Written.bare()))
        return !Use.Target->Bytes.valid() ||
               contains(Use.Target->Bytes, Bound.Written.bare());
  return false;
}

bool hasIndexFromData(const Access &Use, const Contract &A) {
  return llvm::any_of(symbolsOf(Use.Offset, kind::Opaque),
                      [&](Expr Unknown) { return !A.isOfHost(Unknown); });
}

/// The program passes or copies parts of it that start further in, as it does
/// with an arena. Where each part ends is not modelled.
bool isDivided(const Program &P, const Buffer &Target) {
  auto StartsInside = [&](const Launch &Other) {
    return llvm::any_of(Other.Arguments, [&](const Argument &Passed) {
      return llvm::any_of(Passed.Fields, [&](const Field &Part) {
        return soleTarget(Part.Value) == &Target &&
               !targetsOf(Part.Value).front().Offset.is(0);
      });
    });
  };
  return Target.isGlobal() &&
         (llvm::any_of(P.Launches, StartsInside) ||
          llvm::any_of(P.Events, [&](const HostEvent &Event) {
            return Event.Moves && ((Event.Target == &Target &&
                                    !Event.Moves->TargetOffset.is(0)) ||
                                   (Event.Source == &Target &&
                                    !Event.Moves->SourceOffset.is(0)));
          }));
}

} // namespace

const std::optional<Shown<Overrun>> &RuleContext::overrun(const Access &Use) {
  const auto [Known, IsNew] = Overruns.try_emplace(&Use);
  const llvm::SaveAndRestore Owner(
      Running, llvm::StringRef("cuda-missing-bounds-check"));
  if (IsNew)
    spend(ForBounds, [&] { Known->second = ruleOnBounds(Use); });
  return Known->second;
}

const std::optional<Shown<Shortfall>> &RuleContext::shortfall() {
  const llvm::SaveAndRestore Owner(Running,
                                   llvm::StringRef("cuda-grid-coverage"));
  if (Budget Work; !Missed)
    spend(Work, [&] { Missed = ruleOnCoverage(); });
  return *Missed;
}

std::optional<Shown<Overrun>> RuleContext::ruleOnBounds(const Access &Use) {
  const Buffer &Target = *Use.Target;
  const std::string Name = bufferName(Target);
  const bool IsAllocated = Target.Bytes.valid();
  const Relation Sized = IsAllocated ? J.relations().of(Use) : Relation::Apart;
  const bool ByAllocation =
      IsAllocated &&
      (Sized != Relation::Apart || !Target.isGlobal() ||
       Target.Bytes.has(kind::Opaque) || J.rulesOut(leavesAllocation(Use)));
  const std::optional<SiblingLength> Sibling = siblingLength(P, L, Target);
  const Expr ShownBytes = Sibling ? Sibling->Bytes : Target.ShownBytes;
  const Expr PastShown =
      IsAllocated || !ShownBytes.valid()
          ? Expr()
          : Use.Guard &&
                (Use.Offset < 0 || Use.Offset + Use.Bytes > ShownBytes ||
                 leavesInnerArray(Use));
  const bool IsAnySize = !A.unknownSizes().empty() && includesEnd(Use, A);

  std::optional<Overrun> Past;
  auto Confirm = [&](const Assignment &S) -> std::optional<Assignment> {
    Past =
        ByAllocation ? findInAllocation(Use, A, S) : findPastExtents(Use, A, S);
    if (!Past || (IsAnySize && (Past->Neighbour || Past->BeforeStart)))
      return std::nullopt;
    return Past->Values.fork();
  };
  Obligation Goal{
      .Claim = formatv("'{0}' stays within '{1}'", accessText(Use), Name),
      .Where = Use.Where,
      .About = IsAnySize ? Obligation::Indexing : Obligation::Bounds,
      .Confirm = Confirm};
  if (IsAllocated && !Target.IsPiece && !Divided.contains(&Target))
    Divided[&Target] = isDivided(P, Target);
  const std::string Unrelated =
      "its index and the size of '" + Name +
      "' come from separate inputs; assert how they relate";
  if (IsAllocated && Divided.lookup(&Target))
    Goal.Provisos.push_back(
        {assuming("the part of '" + Name +
                  "' that the kernel is given reaches that far")});
  if (!Target.Assumes.empty())
    Goal.Provisos.push_back({assuming(Target.Assumes)});
  if (PastShown.valid() && J.rulesOut(PastShown)) {
    Goal.Fault = PastShown;
    // The two launches may be wrong together.
    if (Sibling)
      Goal.Provisos.push_back(
          {assuming(formatv("'{0}' is as long as '{1}' takes it to be", Name,
                            Sibling->Of->KernelName))});
  } else if (ByAllocation) {
    Goal.Fault = leavesAllocation(Use);
    if (Sized != Relation::Tied)
      Goal.About = Obligation::LooseBounds;
    if (Sized != Relation::Tied && Target.isGlobal())
      Goal.OnlyProof = Unrelated;
    else if (A.configuration().contains(Target.Bytes.bare()) &&
             !A.shapeInputs().contains(Target.Bytes.bare()))
      Goal.OnlyProof = "the size is handed in by callers that were not seen";
  } else if (Target.isGlobal() && !hasIndexFromData(Use, A)) {
    Goal.Fault = passesExtents(Use, A);
    // What is inferred can show a fault, but cannot overrule the allocation.
    Goal.Provisos = {
        {IsAllocated && !Target.OfTensor ? unknownBecause(Unrelated)
         : IsAllocated
             ? assuming("'" + Name + "' has the shape that the index expects")
             : assuming("'" + Name +
                        "', which is allocated out of sight, is long enough")},
        {unknownBecause("it may leave its row or member"),
         Use.Guard && leavesInnerArray(Use)}};
    Goal.Does = Obligation::Inferred;
  } else if (Target.isGlobal()) {
    // The data picks the row, but a thread past the end still has none.
    Goal.Fault = Use.Guard;
    Goal.Does = Obligation::Inferred;
  }
  Ruling Ruled =
      Goal.Fault.valid()
          ? J.rule(Goal)
          : Ruling::unknown("the size of '" + Name + "' is not known");
  if (Ruled.result() == Verdict::Unknown && hasIndexFromData(Use, A))
    Ruled = Ruling::unknown("its index is read from data, or is not followed");
  record(Goal, Ruled);
  if (!Ruled.Found || !Past)
    return std::nullopt;
  return {{std::move(*Past), std::move(*Ruled.Found)}};
}

std::optional<Shown<Shortfall>> RuleContext::ruleOnCoverage() {
  std::optional<Shown<Shortfall>> Worst;
  size_t Sought = 0;
  for (const Access *Use : accesses()) {
    if (!Use->Target->isGlobal() || !Use->Offset.has(kind::Index))
      continue;
    std::optional<Shortfall> Lack;
    auto Confirm = [&](const Assignment &S) -> std::optional<Assignment> {
      Lack = findShortfall(P, A, *Use, S);
      return Lack ? std::optional(Lack->Values.fork(kind::Varying))
                  : std::nullopt;
    };
    Obligation Goal{
        .Claim = formatv("the threads of '{0}' get to the end of the work",
                         accessText(*Use)),
        .Where = Use->Where,
        .Fault = mayFallShort(*Use, A),
        .Confirm = Confirm};
    Goal.RestsOn = Goal.Fault + volume(L.Grid) * volume(L.Block);
    const Surplus Extra = surplusThreads(*Use, A);
    Goal.Provisos = {
        {unknownBecause("a thread beyond the launch may pass its guard and "
                        "find more to do"),
         Extra.PassesGuard},
        {assuming("the work ends where the launch does"), Extra.HasNoEnd}};
    for (const Loop &Each : L.Body->Loops)
      if (contains(Use->Offset, Each.Counter) && earlyExit(Each))
        Goal.Provisos.push_back(
            {unknownBecause("a thread may leave the loop with trips to go"),
             hasSecondTrip(Each)});
    if (Use->writes() && Use->Offset.has(kind::HostCounter))
      Goal.Provisos.push_back(
          {unknownBecause("how the launches of the host's loop share the work "
                          "is not followed")});
    if (!L.Gap.empty() || L.Body->escapes(Use->Target))
      Goal.OnlyProof = "code that was not followed may do the rest";
    else if (L.HostLoop && contains(Use->Offset, L.HostLoop->Counter))
      Goal.OnlyProof = "the next trip of the host's loop may do the rest";
    else if (Sought >= MaxShortfallsSought)
      Goal.OnlyProof = "the kernel has too many accesses to try them all";
    Ruling Ruled = J.rule(Goal);
    record(Goal, Ruled);
    Sought +=
        Ruled.result() >= Verdict::Unknown && !J.rulesOut(Goal.Fault) ? 1 : 0;
    if (Ruled.Found && Lack &&
        (!Worst || Ruled.Found->Sureness != Certainty::Extreme))
      Worst = {std::move(*Lack), std::move(*Ruled.Found)};
    // One grid is one cause.
    if (Worst && Worst->Found.Sureness != Certainty::Extreme)
      break;
  }
  return Worst;
}

} // namespace launchlint
