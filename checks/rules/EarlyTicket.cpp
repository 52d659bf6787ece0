// Blocks leave partial results in global memory and count themselves off with
// an atomic; the last one adds the results up. A block must not be counted
// before all of its threads have stored theirs. Runs see this too, but many
// launchers count blocks off only at sizes that are too large to run.
#include "rules/Rules.h"

#include "contract/OtherThread.h"

namespace launchlint {
namespace {

/// One thread draws it for its whole block.
bool isTicket(const Access &Use) {
  return Use.Atomic && Use.Does == Access::Update && Use.Target->isGlobal() &&
         Use.Type == Element::Integer && Use.Guard.has(kind::ThreadIdx) &&
         !Use.Offset.has(kind::ThreadIdx | kind::Opaque);
}

/// After a barrier, and only if some value allows it, a block reads beyond its
/// own part of what \p Store wrote.
const Access *findGather(llvm::ArrayRef<Access> Later, const Access &Ticket,
                         const Access &Store) {
  const Kinds Own = Store.Offset.node()->Contains & kind::BlockIdx;
  const Access *Found = llvm::find_if(Later, [&](const Access &Use) {
    return Use.Target == Store.Target && Use.reads() &&
           Use.Phase != Ticket.Phase &&
           !isSubset(symbolsOf(Use.Guard, kind::Opaque),
                     symbolsOf(Ticket.Guard, kind::Opaque)) &&
           (Use.Offset.node()->Contains & Own) != Own;
  });
  return Found == Later.end() ? nullptr : Found;
}

bool checkStore(RuleContext &C, const Access &Ticket, const Access &Store,
                const Access &Gather) {
  const SideBudget Own(C.A);
  OtherThread Writer(C.A, kind::ThreadIdx);
  const Expr Rank = threadRank(C.L);
  const Expr Fault = Ticket.Guard && Writer.started() && Writer(Store.Guard) &&
                     !equal(Writer(Rank), Rank);
  // Launchers share the work among blocks only when there is much of it.
  auto Confirm = [&](const Assignment &S) {
    constexpr Int Much = 1 << 22;
    std::optional<Assignment> Values = C.A.findThreadIn(S, Fault);
    for (const Expr Input : inputsOf(volume(C.L.Grid))) {
      Assignment Given;
      Given.set(Input, Much);
      if (const auto Large = Values ? std::nullopt : C.A.scenarioWith(Given))
        Values = C.A.findThreadIn(C.A.withoutUnknownSizes(*Large), Fault);
    }
    return Values;
  };
  std::optional<Witness> Found =
      C.check({.Claim = formatv("'{0}' is stored before its block is counted",
                                accessText(Store)),
               .Where = Ticket.Where,
               .Fault = Fault,
               .Confirm = Confirm,
               .RestsOn = volume(C.L.Block),
               .Does = Obligation::Inferred});
  if (!Found)
    return false;
  const std::string Late = indexText(Writer(C.L.ThreadIdx), Found->Values);
  C.report(Ticket.Where,
           formatv("the block is counted as done while other threads may still "
                   "be writing "
                   "'{0}': no barrier lies between",
                   accessText(Store)),
           std::move(*Found), Fault)
      .note(Store.Where,
            "thread " + Late +
                " writes here; a fence orders only a thread's own writes")
      .note(Gather.Where, "the last block then reads it here")
      .advise(Ticket.Where,
              "put '__syncthreads();' after the fence and before this");
  return true;
}

} // namespace

void checkEarlyTicket(RuleContext &C) {
  const llvm::ArrayRef<Access> All = C.L.Body->Accesses;
  for (const auto [Position, Ticket] : llvm::enumerate(All))
    for (const Access &Store : All.take_front(isTicket(Ticket) ? Position : 0))
      if (Store.Does == Access::Write && !Store.Atomic &&
          Store.Target->isGlobal() && Store.Phase == Ticket.Phase &&
          Store.WarpPhase == Ticket.WarpPhase)
        if (const Access *Gather =
                findGather(All.drop_front(Position + 1), Ticket, Store);
            Gather && checkStore(C, Ticket, Store, *Gather))
          break;
}

} // namespace launchlint
