#include "rules/Rules.h"

#include "judge/Layout.h"
#include "judge/Overrun.h"
#include "model/Linear.h"
#include "rules/Causes.h"
#include "rules/Fixes.h"

#include "rules/Unmodelled.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace launchlint {

namespace {

std::string headline(const Overrun &Past, const std::optional<Fix> &Guard) {
  const Access &Use = *Past.Use;
  const std::string Subject = formatv("'{0}' is {1}", accessText(Use),
                                      Use.writes() ? "written" : "read");
  const std::string Name = bufferName(*Use.Target);
  if (Past.Dimension)
    return formatv("{0} outside its {1} of {2} elements", Subject,
                   Past.Dimension->OfMember ? "array" : "row",
                   Past.Dimension->Bound);
  if (Past.BeforeStart)
    return formatv("{0} before the start of '{1}'", Subject, Name);
  const Int Bytes = Past.Allocated ? Past.Values.at(Past.Extent) : 0;
  const std::string Place =
      !Past.Allocated ? "past the size that the grid was computed from"
      : Bytes > 0 && Bytes < Use.Bytes
          ? formatv("past the end of '{0}', which has only {1} of an element's "
                    "{2} bytes",
                    Name, Bytes, Use.Bytes)
                .str()
          : formatv("past the end of '{0}', which has {1} elements", Name,
                    Bytes / Use.Bytes)
                .str();
  if (Past.Neighbour)
    return formatv("{0} {1}: the last element has no such neighbour", Subject,
                   Place);
  const bool RoundedUp = Guard || !Past.Allocated;
  if (!RoundedUp)
    return Subject + " " + Place;
  return formatv("{0} {1}: the grid is rounded up and {2}", Subject, Place,
                 Use.Guard.has(kind::BlockIdx)
                     ? "the guard lets the extra threads through"
                     : "nothing stops the extra threads");
}

/// Never asks for a test that is already there.
std::string adviceFor(const Overrun &Past) {
  const Access &Use = *Past.Use;
  const bool IsGuarded =
      llvm::any_of(upperBounds(Use.Guard), [&](const UpperBound &Bound) {
        return Bound.Value.has(Use.Offset.node()->Contains & kind::Varying);
      });
  if (Past.BeforeStart || Past.Neighbour)
    return "treat the element at the edge apart, or clamp the index";
  if (!IsGuarded)
    return "test the index against the array's size before this access";
  return Past.Allocated
             ? formatv("the guard admits more than '{0}' holds; correct its "
                       "size, the index or the guard's limit",
                       bufferName(*Use.Target))
                   .str()
             : "make the guard's limit the size that the grid was computed "
               "from";
}

/// The offset as it was meant: -4, where an unsigned index has made it huge.
Int meantOffset(const Overrun &Past) {
  const Linear Form = linearize(Past.Offset, kind::Varying, Past.Values);
  const Int Actual = Past.Values.at(Past.Offset);
  const Int Meant =
      Past.Values[Form.varyingPart() + Form.Constant].value_or(Actual);
  return Meant < 0 && Actual > INT32_MAX ? Meant : Actual;
}

/// Holds for the threads that the grid has beyond the sizes it was made from.
Expr isSurplus(RuleContext &C, const Access &Use, const Assignment &Scenario) {
  Expr Surplus = 0;
  for (const AxisPosition &Along : positionsOf(Use, C.A, Scenario))
    Surplus = Surplus || Along.Position >= C.A.axis(Along.Axis)->Extent;
  return Surplus;
}

void report(RuleContext &C, Shown<Overrun> Past, std::optional<Cause> Slip) {
  const Access &Use = *Past.Use;
  const Assignment Values = Past.Values.fork();
  const Int First = Past.Dimension
                        ? static_cast<int32_t>(Values.at(Past.Dimension->Index))
                        : meantOffset(Past) / Use.Bytes;
  Past.BeforeStart |= First < 0 && !Past.Dimension;
  Int Last = First;
  if (!Past.BeforeStart && !Past.Dimension)
    if (std::optional<Assignment> Top =
            findGreatest(Past.Offset, C.A.started() && Past.Fault,
                         Values.fork(kind::Varying), C.A.budget()))
      Last = std::max(First, Top->at(Past.Offset) / Use.Bytes);
  std::optional<Fix> Guard;
  if (!Slip && Use.Target->isGlobal() && !Past.Neighbour && !Past.BeforeStart)
    Guard = addGuard(C, Use, Values);
  const std::string Message = headline(Past, Guard);
  Diagnosis &D =
      C.report(Use.Where, Message, std::move(Past.Found), Past.Fault);
  D.upsets({.Is = Effects::Overrun,
            .Astray = isSurplus(C, Use, Values.fork(kind::Varying))});
  D.about(Use, Past.Extent).fact("index", First).fact("lastIndex", Last);
  D.note(
      C.L.Syntax.Whole,
      formatv("{0}this launch starts {1}; {2} {3} index {4}{5}",
              C.with(Values, {Past.Extent, volume(C.L.Grid), Use.Offset}),
              C.shape(Values), C.thread(Values),
              Use.writes() ? "writes" : "reads", First,
              Last > First ? ", and others go on to " + toString(Last) : ""));
  if (Past.Allocated)
    D.note(Use.Target->Origin,
           formatv("'{0}' gets its size here", bufferName(*Use.Target)));
  // One guard in the kernel mends it for every instantiation and helper.
  if (!Past.Allocated && !Past.Neighbour)
    D.causedAt(C.L.Body->Where);
  if (Slip)
    blame(C, D, std::move(*Slip));
  else if (Guard)
    D.fix(std::move(*Guard));
  else
    D.advise(Use.Where, adviceFor(Past));
}

void checkSurfaces(RuleContext &C) {
  for (const Access &Use : C.L.Body->SurfaceCoordinates) {
    const std::optional<Shown<Overrun>> &Past = C.overrun(Use);
    if (!Past)
      continue;
    const Assignment Values = Past->Found.Values.fork();
    C.report(Use.Where,
             formatv("the coordinate '{0}' of surface '{1}' is {2}",
                     accessText(Use), bufferName(*Use.Target),
                     Past->BeforeStart
                         ? "negative"
                         : "past the size that the grid was computed from"),
             Past->Found, Past->Fault)
        .note(
            C.L.Syntax.Whole,
            formatv("{0}this launch starts {1}; in {2} it is {3}, which traps",
                    C.with(Values, {Past->Extent, volume(C.L.Grid)}),
                    C.shape(Values), C.thread(Values), Values.at(Use.Offset)))
        .advise(Use.Where, "test the coordinate against the surface's size, "
                           "or pass cudaBoundaryModeZero")
        .causedAt(C.L.Body->Where);
  }
}

/// What would mend the overrun: an edit to one place, a guard against the extra
/// threads, or a change to one size. Overruns that share it are one finding.
using Remedy = std::tuple<Location, const void *, bool>;

Remedy remedyOf(RuleContext &C, const Overrun &Past,
                const std::optional<Cause> &Slip) {
  const Access &Use = *Past.Use;
  // Buffers that are allocated with one size share its mistake.
  const void *Size = Use.Target->isGlobal() && Past.Allocated
                         ? static_cast<const void *>(Past.Extent.node())
                         : Use.Target;
  if (Slip && Slip->Where == Use.Target->SizeSpelling)
    return {{}, Size, false};
  if (Slip)
    return {locate(Slip->Where), nullptr, false};
  const Assignment Scenario = Past.Values.fork(kind::Varying);
  const Expr Inside = !isSurplus(C, Use, Scenario);
  const bool IsBuffersOwn = !Use.Target->isGlobal() ||
                            (Past.Allocated && !Inside.is(1) &&
                             C.A.findThreadIn(Scenario, Past.Fault && Inside));
  return {{}, IsBuffersOwn ? Size : nullptr, Past.Neighbour};
}

} // namespace

void checkMissingBoundsCheck(RuleContext &C) {
  if (!C.L.Body)
    return;
  leaveEscapesOpen(C, "stays within '{0}'", [](const Escape &Each) {
    return Each.Touches == Escape::Anywhere;
  });
  for (const Span &Lost : C.L.Body->LostAccesses)
    C.leaveOpen("the access stays within its buffer", Lost,
                "its address is not followed");
  std::map<Remedy, const Shown<Overrun> *> Reported;
  llvm::SmallVector<const Shown<Overrun> *> All;
  for (const Access *Use : C.accesses()) {
    if (Use->Target->Where == Space::Null || Use->Bytes == 0)
      continue;
    const std::optional<Shown<Overrun>> &Past = C.overrun(*Use);
    if (!Past)
      continue;
    All.push_back(&*Past);
    std::optional<Cause> Slip = findOverrunCause(C, *Past);
    const Shown<Overrun> *&Earlier = Reported[remedyOf(C, *Past, Slip)];
    // What only an extreme input causes hides no ordinary fault.
    if (Earlier && (Earlier->Found.Sureness != Certainty::Extreme ||
                    Past->Found.Sureness == Certainty::Extreme)) {
      C.alsoAt(Earlier->Use->Where, Use->Where);
      continue;
    }
    Earlier = &*Past;
    report(C, *Past, std::move(Slip));
  }

  if (llvm::none_of(All, [](const Overrun *Past) {
        return Past->Use->Target->isGlobal();
      }))
    checkSurfaces(C);
}

} // namespace launchlint
