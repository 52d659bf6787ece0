#include "rules/Rules.h"

#include "analysis/Ordering.h"

namespace launchlint {
namespace {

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
  for (size_t I = Work.Event + 1; I < C.P.Events.size(); ++I) {
    const HostEvent &Event = C.P.Events[I];
    if (Event.Does != HostEvent::Accesses || Event.Target != &Target)
      continue;
    const Access &Read = C.P.HostAccesses[Event.Index];
    if (!Read.reads())
      continue;
    Obligation Duty{
        .Claim =
            formatv("the host waits before it reads '{0}'", bufferName(Target)),
        .Where = Read.Where,
        .Fault = Started.Condition && Read.Guard && meets(C, Work, Read),
        .IsInferred = true,
        // Such a copy returns only when it is done, though it need not.
        .IsHarmless = !isPinned(C, Target, Work.Event)};
    // Polling a volatile flag is the wait.
    if (Read.Volatile || Order.mayOrder(Work.Event, I))
      return C.record(Duty, {Verdict::Proved,
                             "assuming the wait between is on every path"});
    std::optional<Witness> Found = C.check(Duty);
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

} // namespace

void checkMissingSynchronize(RuleContext &C) {
  if (!C.L.Body || C.L.FromDevice || C.L.Syntax.IsGraphNode)
    return;
  const SideBudget Own(C.A);
  llvm::SmallPtrSet<const Buffer *, 4> Seen;
  for (const Access *Use : C.accesses())
    if (Use->writes() && isPinned(C, *Use->Target, C.L.Event) &&
        Seen.insert(Use->Target).second)
      checkReads(C, {C.L.Event, Use}, *Use->Target);
  for (size_t I = C.L.Event + 1; I < C.P.Events.size(); ++I)
    if (const HostEvent &Copy = C.P.Events[I];
        Copy.Does == HostEvent::Copies && Copy.Stream.valid() && !Copy.Blocks &&
        Copy.Target && writes(*C.L.Body, Copy.Source))
      checkReads(C, {I}, *Copy.Target);
}

} // namespace launchlint
