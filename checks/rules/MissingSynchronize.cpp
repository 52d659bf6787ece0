#include "rules/Rules.h"

#include "judge/GraphOrder.h"
#include "judge/Ordering.h"

namespace launchlint {
namespace {

constexpr size_t MaxReads = 8;

/// Device work that writes memory which the host can read.
struct Pending {
  size_t Event = 0;
  const Access *Write = nullptr; ///< The kernel's; null for a copy.
};

bool writes(const Kernel &K, const Buffer *Target) {
  return llvm::any_of(K.Accesses, [&](const Access &Use) {
    return Use.Target == Target && Use.writes();
  });
}

bool isPinned(const RuleContext &C, const Buffer &Target, size_t Before) {
  return Target.Where == Space::Pinned || Target.Where == Space::Managed ||
         llvm::any_of(llvm::ArrayRef(C.P.Events).take_front(Before),
                      [&](const HostEvent &Event) {
                        return Event.Does == HostEvent::Registers &&
                               Event.Target == &Target;
                      });
}

/// Holds where the host's read is of bytes that the work writes.
Expr meets(const RuleContext &C, const Pending &Work, const Access &Read) {
  if (const Access *Write = Work.Write)
    return Write->Guard && Write->Offset < Read.Offset + Read.Bytes &&
           Read.Offset < Write->Offset + Write->Bytes;
  const std::optional<Transfer> &Moved = C.P.Events[Work.Event].Moves;
  return Moved ? Moved->TargetOffset <= Read.Offset &&
                     Read.Offset < Moved->TargetOffset + Moved->Bytes
               : 1;
}

void checkReads(RuleContext &C, const Pending &Work, const Buffer &Target) {
  const Ordering Order(C.P, C.Options.HasPerThreadStreams);
  const HostEvent &Started = C.P.Events[Work.Event];
  size_t Reads = 0;
  for (size_t I = Work.Event + 1; I < C.P.Events.size(); ++I) {
    const HostEvent &Event = C.P.Events[I];
    if (Event.Does != HostEvent::Accesses || Event.Target != &Target)
      continue;
    const Access &Read = C.P.HostAccesses[Event.Index];
    if (!Read.reads())
      continue;
    Obligation Goal{
        .Claim =
            formatv("the host waits before it reads '{0}'", bufferName(Target)),
        .Where = Read.Where,
        .Fault = Started.Condition && Read.Guard &&
                 !Order.hostWaits(Work.Event, I) && meets(C, Work, Read),
        .About = Obligation::Host,
        .Does = isPinned(C, Target, Work.Event) ? Obligation::Inferred
                                                : Obligation::None};
    // Polling a volatile flag may be the wait.
    if (Read.Volatile || Order.mayOrder(Work.Event, I, /*BeyondSeen=*/true))
      Goal.OnlyProof = "what lies between may wait for the work, but is not "
                       "seen to on every path";
    if (++Reads > MaxReads && !Goal.Fault.is(0))
      return C.leaveOpen(Goal.Claim, Read.Where,
                         "it is read in too many places to try them all");
    std::optional<Witness> Found = C.check(Goal);
    if (!Found)
      continue;
    const bool HasStream =
        !Started.StreamName.empty() && !Order.isDefault(Started.Stream);
    Diagnosis &D = C.report(
        Read.Where,
        formatv("the host reads '{0}' while {1} may still be writing it",
                accessText(Read), Work.Write ? C.kernelName() : "a copy"),
        std::move(*Found));
    D.note(Started.Where, "this returns at once, and nothing waits for it")
        .advise(Read.Where, HasStream ? "call 'cudaStreamSynchronize(" +
                                            Started.StreamName + ")' first"
                                      : "call 'cudaDeviceSynchronize()' first")
        .during(Started)
        .causedAt(Started.Where)
        .forAllInputs();
    return;
  }
}

/// Each trip of the launch's loop writes, copies the same bytes, and goes on
/// with nothing that could make the host wait.
bool copiesAlikeInLoop(const RuleContext &C, size_t Copy, size_t Write) {
  const llvm::ArrayRef<HostEvent> Events = C.P.Events;
  size_t First = C.L.Event;
  while (First > 0 && Events[First - 1].IsInLoop)
    --First;
  return C.L.HostLoop && C.L.HostLoop->Trips.valid() && First <= Write &&
         isSubset(symbolsOf(C.L.Condition, kind::HostCounter),
                  symbolsOf(Events[Write].Condition, kind::HostCounter)) &&
         !Events[Copy].Moves->SourceOffset.has(kind::HostCounter |
                                               kind::Opaque) &&
         llvm::none_of(Events.drop_front(First).take_while(
                           std::mem_fn(&HostEvent::IsInLoop)),
                       [](const HostEvent &Event) {
                         return Event.Blocks ||
                                llvm::is_contained({HostEvent::Synchronizes,
                                                    HostEvent::RunsUnseen,
                                                    HostEvent::Frees},
                                                   Event.Does);
                       });
}

/// True if the host is shown to store to bytes that the copy has yet to read.
bool checkEarlyWrite(RuleContext &C, size_t Position, size_t Later,
                     Obligation Goal) {
  const Ordering Order(C.P, C.Options.HasPerThreadStreams);
  const HostEvent &Copy = C.P.Events[Position];
  const Access &Write = C.P.HostAccesses[C.P.Events[Later].Index];
  const Transfer &Moved = *Copy.Moves;
  // What stands before the copy is the next trip's, if all trips copy alike.
  const bool IsNextTrip = Later < Position;
  if (IsNextTrip ? !copiesAlikeInLoop(C, Position, Later)
                 : Order.mayOrder(Position, Later, /*BeyondSeen=*/true))
    return false;
  Goal.Fault = Copy.Condition && Write.Guard &&
               Moved.SourceOffset <= Write.Offset &&
               Write.Offset < Moved.SourceOffset + Moved.Bytes &&
               (IsNextTrip ? C.L.HostLoop->Trips > 1
                           : !Order.hostWaits(Position, Later));
  Goal.OnlyProof.clear();
  Goal.Does = Obligation::Inferred;
  Ruling Ruled = C.J.rule(Goal);
  if (!Ruled.Found)
    return false;
  C.record(Goal, Ruled);
  C.report(Write.Where,
           formatv("the host writes '{0}' while a copy may still be reading it",
                   accessText(Write)),
           std::move(*Ruled.Found))
      .note(Copy.Where,
            "a copy from pinned memory reads it only when its turn comes")
      .advise(Write.Where,
              "wait for the copy first, or give each copy memory of its own")
      .causedAt(Copy.Where)
      .forAllInputs();
  return true;
}

/// A copy from pinned memory reads its source only when its turn comes.
void checkSource(RuleContext &C, size_t Position) {
  const HostEvent &Copy = C.P.Events[Position];
  const Ordering Order(C.P, C.Options.HasPerThreadStreams);
  if (Copy.Source &&
      (Copy.Source->Where == Space::Device ||
       (Copy.Source->isHost() && !isPinned(C, *Copy.Source, Position))))
    return;
  Obligation Goal{
      .Claim = "the host leaves the copy's source alone until it is done",
      .Where = Copy.Where,
      .Fault = 0,
      .About = Obligation::Host,
      .OnlyProof =
          "the host may write it again, and is not seen to wait first"};
  if (!Copy.Source || Copy.Source->Where == Space::Unknown)
    Goal.Provisos = {{assuming(
        "the source is not pinned, or is not written again so soon")}};
  size_t Tried = 0;
  for (const auto [I, Event] : llvm::enumerate(C.P.Events)) {
    const bool Writes = Event.Target == Copy.Source && Copy.Source &&
                        (Event.Does == HostEvent::Overwrites ||
                         (Event.Does == HostEvent::Accesses &&
                          C.P.HostAccesses[Event.Index].writes()));
    // In a loop, what stands before the copy also comes after it.
    if (!Writes || (I < Position && !(Copy.IsInLoop && Event.IsInLoop)))
      continue;
    if (Event.Does == HostEvent::Accesses && Copy.Moves &&
        Copy.Source->Where == Space::Pinned && ++Tried <= MaxReads &&
        checkEarlyWrite(C, Position, I, Goal))
      return;
    Goal.Fault =
        Goal.Fault ||
        (Copy.Condition &&
         (I > Position ? Event.Condition && !Order.hostWaits(Position, I) : 1));
  }
  C.check(Goal);
}

/// A dependent launch may start while the kernel ahead of it in its stream
/// still runs, and sees that one's results only after it has waited for them.
void checkEarlyStart(RuleContext &C) {
  const char *Claim =
      "it waits for the kernel ahead before it uses that one's results";
  const auto Earlier =
      llvm::reverse(llvm::ArrayRef(C.P.Events).take_front(C.L.Event));
  const auto Ahead = llvm::find_if(Earlier, [&](const HostEvent &Event) {
    return Event.Stream.valid() ? Event.Stream == C.L.Stream
                                : Event.Does == HostEvent::Synchronizes ||
                                      Event.Does == HostEvent::RunsUnseen;
  });
  const Launch *Producer =
      Ahead != Earlier.end() && Ahead->Does == HostEvent::Launches
          ? &C.P.Launches[Ahead->Index]
          : nullptr;
  const Kernel &K = *C.L.Body;
  Obligation Waits{.Claim = Claim, .Fault = 0};
  if (!K.Gap.empty() || K.mayWait())
    return C.leaveOpen(Claim, {}, "part of the kernel is not followed");
  for (const Access &Use :
       llvm::ArrayRef(K.Accesses).take_front(K.AwaitsEarlierGridAt)) {
    if (!Use.Target->isGlobal())
      continue;
    if (!Producer || !Producer->Body || !writes(*Producer->Body, Use.Target)) {
      Waits.Provisos = {
          {assuming("the kernel ahead of it writes nothing that it uses before "
                    "'cudaGridDependencySynchronize'")}};
      continue;
    }
    if (std::optional<Witness> Found =
            C.check({.Claim = Claim,
                     .Where = Use.Where,
                     .Fault = Use.Guard && Producer->Condition,
                     .Does = Obligation::Inferred})) {
      C.report(Use.Where,
               formatv("'{0}' is {1} while '{2}' may still be writing it",
                       accessText(Use), Use.reads() ? "read" : "written",
                       Producer->KernelName),
               std::move(*Found))
          .note(C.L.Syntax.Whole,
                "programmatic stream serialization lets this launch start "
                "before the one ahead of it ends")
          .note(Producer->Syntax.Whole, "that is this one")
          .advise(Use.Where, "call 'cudaGridDependencySynchronize()' first");
      return;
    }
  }
  C.check(Waits);
}

constexpr const char *WaitsForWork =
    "it waits for the work whose results it uses";

bool checkEdge(RuleContext &C, const Launch &Other) {
  size_t Pairs = 0;
  for (const Access *Use : C.accesses())
    for (const Access &Theirs : Other.Body->Accesses) {
      if (Use->Target != Theirs.Target || !Use->Target->isGlobal() ||
          !(Use->writes() || Theirs.writes()) ||
          (Use->Atomic && Theirs.Atomic) || ++Pairs > MaxReads)
        continue;
      std::optional<Witness> Found =
          C.check({.Claim = WaitsForWork,
                   .Where = Use->Where,
                   .Fault = Use->Guard && Other.Condition && Other.started() &&
                            Theirs.Guard && equal(Use->Offset, Theirs.Offset),
                   .Does = Obligation::Inferred});
      if (!Found)
        continue;
      C.report(C.L.Syntax.Whole,
               formatv("{0} and '{1}' both use '{2}', and no edge of the graph "
                       "orders them",
                       C.kernelName(), Other.KernelName,
                       bufferName(*Use->Target)),
               std::move(*Found))
          .note(Theirs.Where, Theirs.writes() ? "that node writes it here"
                                              : "that node reads it here")
          .note(Other.Syntax.Whole, "it is added here")
          .advise(C.L.Syntax.Whole,
                  "name that node among this one's dependencies");
      return true;
    }
  return false;
}

void checkEdges(RuleContext &C) {
  const SideBudget Own(C.A);
  for (const Launch *Other :
       unorderedNodes(C.P, C.L).value_or(std::vector<const Launch *>()))
    if (Other->Body && checkEdge(C, *Other))
      return;
  C.leaveOpen(WaitsForWork, {},
              "only the edges between a graph's kernels are followed");
}

} // namespace

void checkMissingSynchronize(RuleContext &C) {
  if (C.L.Syntax.IsGraphNode)
    checkEdges(C);
  else if (C.L.HasUnreadAttributes)
    C.leaveOpen(WaitsForWork, {}, "its attributes are not followed");
  if (C.L.MayStartEarly && C.L.Body)
    checkEarlyStart(C);
  if (!C.L.Body || C.L.FromDevice || C.L.Syntax.IsGraphNode)
    return;
  const SideBudget Own(C.A);
  llvm::SmallPtrSet<const Buffer *, 4> Seen;
  for (const Access *Use : C.accesses())
    if (Use->writes() && isPinned(C, *Use->Target, C.L.Event) &&
        Seen.insert(Use->Target).second)
      checkReads(C, {C.L.Event, Use}, *Use->Target);
  for (const auto [I, Copy] : llvm::enumerate(C.P.Events)) {
    if (Copy.Does != HostEvent::Copies || !Copy.Stream.valid() || Copy.Blocks)
      continue;
    if (I < C.L.Event && C.L.isGiven(Copy.Target))
      checkSource(C, I);
    if (I < C.L.Event || !writes(*C.L.Body, Copy.Source))
      continue;
    if (Copy.Target)
      checkReads(C, {I}, *Copy.Target);
    else
      C.leaveOpen("the host waits before it reads the copy", Copy.Where,
                  "the copy's target is not followed");
  }
}

} // namespace launchlint
