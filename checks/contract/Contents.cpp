#include "contract/Contents.h"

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

/// The host has allocated it, and nothing can have written it since.
bool isFresh(const Program &P, const Launch &L, const Buffer &Target) {
  if (L.Syntax.IsGraphNode)
    return false;
  for (const HostEvent &Event :
       llvm::reverse(llvm::ArrayRef(P.Events).take_front(L.Event))) {
    if (Event.Does == HostEvent::Allocates && Event.Target == &Target)
      return true;
    if (mayWrite(P, Event, Target))
      return false;
  }
  return false;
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

bool isUnwritten(const Program &P, const Launch &L, const Buffer &Target) {
  return isFresh(P, L, Target) && !isUnfilledForTiming(P, L, Target);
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
