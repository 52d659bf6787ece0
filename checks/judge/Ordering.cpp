#include "judge/Ordering.h"

#include "model/Pointer.h"
#include "model/Traversal.h"

namespace launchlint {
namespace {

/// cudaStreamLegacy and cudaStreamPerThread.
constexpr int Legacy = 1, PerThread = 2;

bool isBuiltIn(Expr Stream) {
  return Stream.constant() && !Stream.has(kind::Address);
}

bool wasSeenCreated(Expr Handle) {
  const Buffer *Object = soleTarget(Handle);
  return Object && Object->Where == Space::Device;
}

/// A handle that comes from elsewhere is taken not to be a default stream.
bool mayBeSame(Expr A, Expr B) {
  return A == B || (!isBuiltIn(A) && !isBuiltIn(B) &&
                    !(wasSeenCreated(A) && wasSeenCreated(B)));
}

} // namespace

Expr Ordering::meant(Expr Stream) const {
  if (!isBuiltIn(Stream))
    return Stream;
  return !Stream.is(0)         ? *Stream.constant()
         : HasPerThreadStreams ? PerThread
                               : Legacy;
}

std::optional<bool> Ordering::isBlocking(Expr Stream) const {
  if (isBuiltIn(Stream))
    return true;
  if (P.IsBlockingStream.contains(Stream))
    return P.IsBlockingStream.at(Stream);
  // One of an array of streams is like those that were seen.
  if (Stream.has(kind::Opaque) && !P.IsBlockingStream.empty() &&
      llvm::all_of(llvm::make_second_range(P.IsBlockingStream),
                   std::identity()))
    return true;
  return std::nullopt;
}

bool Ordering::areCoupled(Expr Stream, Expr Other) const {
  return (meant(Stream).is(Legacy) && isBlocking(Other) == true) ||
         (meant(Other).is(Legacy) && isBlocking(Stream) == true);
}

bool Ordering::mayOrder(size_t Earlier, size_t Later, bool BeyondSeen) const {
  const HostEvent &Second = P.Events[Later];
  // The streams and the markers that now come after the first event.
  ExprSet Streams, Markers;
  Streams.insert(meant(P.Events[Earlier].Stream));
  auto Holds = [](const ExprSet &Known, Expr Handle) {
    return Handle.valid() && llvm::any_of(Known, [&](Expr Each) {
             return mayBeSame(Each, Handle);
           });
  };
  auto Follows = [&](Expr Stream) {
    return Stream.valid() &&
           (Holds(Streams, meant(Stream)) ||
            llvm::any_of(Streams, [&](Expr Each) {
              // What the host reads after any wait is given the benefit.
              return Second.Stream.valid()
                         ? areCoupled(Each, Stream)
                         : (Each.is(Legacy) && isBlocking(Stream) != false) ||
                               (meant(Stream).is(Legacy) &&
                                isBlocking(Each) != false);
            }));
  };
  for (const HostEvent &Event :
       llvm::ArrayRef(P.Events).slice(Earlier + 1, Later - Earlier - 1)) {
    if (BeyondSeen && Event.Does == HostEvent::Synchronizes &&
        !Event.MayNotWait && !Event.IsInLoop && !Event.Marker.valid() &&
        !Event.Condition.has(kind::Opaque | kind::Status | kind::Hardware) &&
        (!Event.Stream.valid() || meant(Event.Stream) == Streams.front()))
      continue;
    const bool WaitsForAll =
        Event.Does == HostEvent::RunsUnseen ||
        (Event.Does == HostEvent::Frees && !Event.Stream.valid()) ||
        (Event.Does == HostEvent::Synchronizes && !Event.Stream.valid() &&
         !Event.Marker.valid());
    const bool Waits = Event.Does == HostEvent::Synchronizes || Event.Blocks;
    if (WaitsForAll ||
        (Waits && (Follows(Event.Stream) || Holds(Markers, Event.Marker))))
      return true;
    if (Event.Does == HostEvent::Records && Follows(Event.Stream) &&
        Event.Marker.valid())
      Markers.insert(Event.Marker);
    if (Event.Stream.valid() &&
        ((Event.Does == HostEvent::Awaits && Holds(Markers, Event.Marker)) ||
         (Event.Does == HostEvent::Records && Follows(Event.Stream))))
      Streams.insert(meant(Event.Stream));
  }
  return Second.Stream.valid() && Holds(Streams, meant(Second.Stream));
}

Expr Ordering::hostWaits(size_t Earlier, size_t Later) const {
  const Expr Stream = P.Events[Earlier].Stream;
  // Where each event was last recorded after the work, in its stream.
  llvm::SmallDenseMap<Expr, Expr> Recorded;
  Expr Waits = 0;
  for (const HostEvent &Event :
       llvm::ArrayRef(P.Events).slice(Earlier + 1, Later - Earlier - 1)) {
    const bool Follows = Event.Stream.valid() &&
                         (meant(Event.Stream) == meant(Stream) ||
                          (!Stream.has(kind::Opaque) &&
                           (Event.Blocks || Event.Does == HostEvent::Records) &&
                           areCoupled(Stream, Event.Stream)));
    if (Event.Does == HostEvent::Records && Event.Marker.valid())
      Recorded[Event.Marker] = Follows ? Event.Condition : 0;
    if (Event.MayNotWait ||
        !(Event.Does == HostEvent::Synchronizes || Event.Blocks))
      continue;
    if (Event.Marker.valid())
      Waits = Waits || (Event.Condition && Recorded.lookup_or(Event.Marker, 0));
    else if (Follows || !Event.Stream.valid())
      Waits = Waits || Event.Condition;
  }
  return Waits;
}

} // namespace launchlint
