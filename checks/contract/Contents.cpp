#include "contract/Contents.h"

#include "model/Traversal.h"

#include "llvm/ADT/STLExtras.h"

namespace launchlint {
namespace {

bool mayWrite(const Launch &Earlier, const Buffer &Target) {
  if (!Earlier.Body || !Earlier.Gap.empty())
    return true;
  // A pointer that was stored in memory may be to any buffer.
  auto MayBe = [&](const Buffer *Other) {
    return Other == &Target ||
           (Other->Where == Space::Unknown && !Earlier.isGiven(Other));
  };
  return !Earlier.Body->LostAccesses.empty() ||
         llvm::any_of(Earlier.Body->Escapes,
                      [&](const Escape &Each) { return MayBe(Each.Target); }) ||
         llvm::any_of(Earlier.Body->Accesses, [&](const Access &Use) {
           return Use.writes() && MayBe(Use.Target);
         });
}

bool mayWrite(const Program &P, const HostEvent &Event, const Buffer &Target) {
  switch (Event.Does) {
  case HostEvent::Launches:
    return mayWrite(P.Launches[Event.Index], Target);
  case HostEvent::Accesses:
    return Event.Target == &Target && P.HostAccesses[Event.Index].writes();
  case HostEvent::Copies:
  case HostEvent::Fills:
  case HostEvent::Overwrites:
    return Event.Target == &Target || !Event.Target ||
           (Event.Target->Where == Space::Unknown &&
            Event.Target->Base.has(kind::Opaque));
  case HostEvent::Enqueues:
    return Event.Target == &Target;
  default:
    return Event.Does == HostEvent::RunsUnseen ||
           Event.Does == HostEvent::LaunchesGraph;
  }
}

/// How many bytes at its start have been copied or set since the host allocated
/// it. None if anything else may have written it.
Expr filledBytes(const Program &P, const Launch &L, const Buffer &Target) {
  Expr Filled = 0;
  for (const HostEvent &Event :
       llvm::reverse(llvm::ArrayRef(P.Events).take_front(
           L.Syntax.IsGraphNode ? 0 : L.Event))) {
    if (Event.Does == HostEvent::Allocates && Event.Target == &Target)
      return Filled;
    if (!mayWrite(P, Event, Target))
      continue;
    if (Event.Target != &Target || !Event.Moves || Event.IsInLoop ||
        !Event.Moves->TargetOffset.is(0) || !Filled.is(0))
      break;
    Filled = Event.Moves->Bytes;
  }
  return {};
}

/// A program that only times its kernels may leave their inputs unfilled: it
/// moves no data, and every result stays in memory of its own.
bool isUnfilledForTiming(const Program &P, const Launch &L,
                         const Buffer &Input) {
  auto IsOwn = [&](const Buffer *Target) {
    return !Target->OfTensor &&
           llvm::any_of(P.Events, [&](const HostEvent &Event) {
             return Event.Does == HostEvent::Allocates &&
                    Event.Target == Target;
           });
  };
  return llvm::none_of(P.Events,
                       [](const HostEvent &Event) {
                         return Event.Does == HostEvent::Copies ||
                                Event.Does == HostEvent::Accesses;
                       }) &&
         llvm::none_of(L.Body->Accesses, [&](const Access &Use) {
           return Use.writes() && Use.Target->isGlobal() &&
                  ((Use.Target == &Input && !P.StartsAtMain) ||
                   !IsOwn(Use.Target));
         });
}

} // namespace

Expr unwrittenFrom(const Program &P, const Launch &L, const Buffer &Target) {
  const Expr Filled = filledBytes(P, L, Target);
  return Filled.valid() && Filled.is(0) && isUnfilledForTiming(P, L, Target)
             ? Expr()
             : Filled;
}

const HostEvent *lastWriter(const Program &P, const Launch &L,
                            const Buffer &Target) {
  auto Writes = [&](const HostEvent &Event) {
    return mayWrite(P, Event, Target);
  };
  const llvm::ArrayRef<HostEvent> All = P.Events;
  const auto Before =
      llvm::reverse(All.take_front(L.Syntax.IsGraphNode ? 0 : L.Event));
  const auto Last = llvm::find_if(Before, Writes);
  // In a loop, what comes after the launch comes before its next trip.
  if (Last == Before.end() || Last->IsInLoop || !Last->Condition.valid() ||
      (L.HostLoop &&
       llvm::any_of(All.drop_front(L.Event), [&](const HostEvent &Event) {
         return Event.IsInLoop && Writes(Event);
       })))
    return nullptr;
  const ExprList Known = conjuncts(L.Condition);
  return llvm::all_of(
             conjuncts(Last->Condition),
             [&](Expr Test) { return llvm::is_contained(Known, Test); })
             ? &*Last
             : nullptr;
}

bool isUnwritten(const Program &P, const Launch &L, const Buffer &Target) {
  const Expr From = unwrittenFrom(P, L, Target);
  return From.valid() && From.is(0);
}

bool isWrittenLater(const Program &P, const Launch &L, const Buffer &Target) {
  return llvm::any_of(
      llvm::drop_begin(P.Events, L.Event + 1), [&](const HostEvent &Event) {
        return Event.Does == HostEvent::Launches
                   ? P.Launches[Event.Index].isGiven(&Target) &&
                         mayWrite(P, Event, Target)
                   : Event.Target == &Target && mayWrite(P, Event, Target);
      });
}

} // namespace launchlint
