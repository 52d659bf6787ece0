#include "rules/Rules.h"

#include "judge/Ordering.h"
#include "rules/Unmodelled.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace launchlint {

namespace {

const char *describe(Space Where) {
  switch (Where) {
  case Space::HostStack:
    return "points to the host's stack";
  case Space::HostHeap:
    return "points to the host's heap";
  case Space::HostStatic:
    return "points to a host variable";
  default:
    return "has been freed";
  }
}

/// The tests that are the same for every thread.
Expr switchesIn(Expr Guard) {
  ExprList Parts = conjuncts(Guard);
  llvm::erase_if(Parts, [](Expr Part) { return Part.has(kind::Varying); });
  return allOf(Parts);
}

/// An optional buffer is often switched off by a flag that the caller sets too.
bool dependsOnSwitch(Expr Guard) {
  return switchesIn(Guard).has(kind::Input | kind::Opaque);
}

/// The host would not have come this far if a pointer that it read through
/// were null.
Expr hostSurvives(const RuleContext &C, Expr Guard) {
  Expr Survives = 1;
  for (const Expr Pointer : symbolsOf(Guard, kind::Address))
    if (const Expr When = C.P.Dereferenced.lookup(Pointer); When.valid())
      Survives = Survives && !(When && equal(Pointer, 0));
  return Survives;
}

/// A graph's node runs when the graph is launched, not where it is described.
Expr freedBeforeGraphRuns(const RuleContext &C, const Buffer &Target) {
  Expr Freed = 0;
  if (!C.L.Syntax.IsGraphNode)
    return Freed;
  for (const HostEvent &Event : llvm::drop_begin(C.P.Events, C.L.Event + 1)) {
    if (Event.Does == HostEvent::LaunchesGraph)
      return Freed && Event.Condition;
    if (Event.Does == HostEvent::Frees && Event.Target == &Target)
      Freed = Freed || Event.Condition;
  }
  return 0;
}

/// cudaFreeAsync waits only for the work in its own stream.
void checkEarlyFree(RuleContext &C, const Access &Use) {
  const Ordering Order(C.P, C.Options.HasPerThreadStreams);
  const auto Later = llvm::drop_begin(C.P.Events, C.L.Event + 1);
  const auto Free = llvm::find_if(Later, [&](const HostEvent &Event) {
    return Event.Does == HostEvent::Frees && Event.Target == Use.Target;
  });
  if (Free == Later.end() || !Free->Stream.valid() ||
      Free->Stream == C.L.Stream || C.L.Syntax.IsGraphNode)
    return;
  const size_t Position = Free - C.P.Events.begin();
  const std::string Name = bufferName(*Use.Target);
  const bool MayBeOrdered =
      Order.mayOrder(C.L.Event, Position, /*BeyondSeen=*/true) ||
      Order.areCoupled(C.L.Stream, Free->Stream);
  if (std::optional<Witness> Found = C.check(
          {.Claim = "it has ended before '" + Name + "' is freed",
           .Where = Free->Where,
           .Fault = Free->Condition && !Order.hostWaits(C.L.Event, Position),
           .About = Obligation::Host,
           .OnlyProof =
               MayBeOrdered ? "the two streams may wait for each other" : "",
           .Does = Obligation::Inferred}))
    C.report(
         Free->Where,
         formatv(
             "'{0}' is freed on another stream while {1} may still be using it",
             Name, C.kernelName()),
         std::move(*Found))
        .note(C.L.Syntax.Whole,
              "nothing makes that stream wait for this launch")
        .advise(Free->Where, "free it on the launch's stream, or wait for an "
                             "event that is recorded after the launch")
        .forAllInputs();
}

void checkTransfers(RuleContext &C) {
  for (const HostEvent *Event : ownEvents(C))
    for (const bool IsTarget : {true, false}) {
      const Buffer *Memory = IsTarget ? Event->Target : Event->Source;
      const Expr Freed = !Event->Moves || !Memory ? 0
                         : IsTarget               ? Event->Moves->TargetFreed
                                                  : Event->Moves->SourceFreed;
      if (Freed.is(0))
        continue;
      const std::string Name = bufferName(*Memory);
      if (std::optional<Witness> Found =
              C.check({.Claim = "'" + Name + "' has not been freed",
                       .Where = Event->Where,
                       .Fault = Event->Condition && Freed,
                       .About = Obligation::Host}))
        C.report(Event->Where,
                 formatv("this {0} '{1}', which has been freed",
                         IsTarget ? "writes" : "reads", Name),
                 std::move(*Found))
            .note(Memory->Origin, "the memory comes from here")
            .advise(Event->Where, "free the memory after its last use");
    }
}

} // namespace

void checkHostPointer(RuleContext &C) {
  checkTransfers(C);
  if (C.L.Body)
    leaveEscapesOpen(C, "can reach '{0}'", [](const Escape &Each) {
      return Each.Target->isHost() && Each.Touches == Escape::Anywhere;
    });
  llvm::SmallPtrSet<const Buffer *, 4> Seen, Used;
  for (const Access *Use : C.accesses()) {
    const Buffer &Target = *Use->Target;
    if (Used.insert(&Target).second)
      checkEarlyFree(C, *Use);
    const bool IsNull = Target.Where == Space::Null;
    auto Passed = llvm::find_if(
        C.L.Buffers, [&](const BufferState &B) { return B.Target == &Target; });
    if (Seen.contains(&Target) || (!IsNull && Passed == C.L.Buffers.end()))
      continue;
    std::vector<Proviso> Provisos;
    if (Target.Where == Space::Unknown)
      Provisos.push_back(
          {assuming("the caller passes memory that the device can reach")});
    else if (!IsNull && Passed->IsPresumed)
      Provisos.push_back({unknownBecause(
          "it is freed or registered under a test that is not followed")});
    // Memory that unseen code allocated, it may allocate again.
    const Expr Unusable =
        IsNull            ? hostSurvives(C, Use->Guard)
        : Target.isHost() ? !isTrue(Passed->Registered)
        : Target.Base.has(kind::Opaque)
            ? 0
            : isTrue(Passed->Freed) || freedBeforeGraphRuns(C, Target);
    std::optional<Witness> Found = C.check(
        {.Claim = formatv("the device can reach '{0}'",
                          IsNull ? accessText(*Use) : bufferName(Target)),
         .Fault = Unusable && Use->Guard,
         .Provisos = std::move(Provisos),
         .OnlyProof =
             IsNull && (dependsOnSwitch(Use->Guard) || C.L.IsOneOfSeveral)
                 ? "it is null unless a switch that the caller sets "
                   "keeps it unused"
                 : "",
         .RestsOn = Unusable + switchesIn(Use->Guard)});
    if (!Found)
      continue;
    Seen.insert(&Target);
    const std::string Who = C.thread(Found->Values);
    C.report(
         C.L.Syntax.Whole,
         IsNull
             ? formatv("{0} dereferences a null pointer", C.kernelName()).str()
             : formatv("{0} dereferences '{1}', which {2}", C.kernelName(),
                       bufferName(Target), describe(Target.Where))
                   .str(),
         std::move(*Found), Unusable && Use->Guard)
        .about(*Use, Target.Bytes)
        .note(Use->Where, formatv("{0} {1} it here", Who,
                                  Use->writes() ? "writes" : "reads"))
        .note(Target.Origin, "the memory comes from here")
        .advise(C.L.Syntax.Whole,
                Target.isHost()
                    ? "copy the data to memory from cudaMalloc and pass that"
                    : "pass memory that is allocated while the kernel runs");
  }
}

} // namespace launchlint
