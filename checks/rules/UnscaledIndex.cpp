// Each thread writes k neighbouring elements, and k times fewer threads are
// started, but the index still steps by one from thread to thread.
#include "rules/Rules.h"

#include "model/Linear.h"

namespace launchlint {
namespace {

/// What the number of threads along x was divided by, beyond the block's size.
Int elementsPerThread(const RuleContext &C, const Access &Use) {
  const Expr Threads = C.L.Block[0].bare();
  if (Threads.op() == Op::Div && Threads.operand(0).has(kind::Input))
    return Threads.operand(1).constant().value_or(1);
  const std::optional<GridAxis> &Axis = C.A.axis(0);
  return Axis && Use.Offset.has(kind::blockIdx(0))
             ? (Axis->PerBlock / maximum(Threads, 1)).constant().value_or(1)
             : 1;
}

} // namespace

void checkUnscaledIndex(RuleContext &C) {
  const Expr Thread = C.L.ThreadIdx[0];
  Buffers Reported;
  for (const Access *Use : C.accesses()) {
    const Int Each = elementsPerThread(C, *Use);
    if (Each < 2 || Use->Does != Access::Write || !Use->Target->isGlobal() ||
        Use->Offset.has(kind::Counter) || Reported.contains(Use->Target))
      continue;
    const Linear Own = linearize(Use->Offset, kind::Varying, {});
    if (!Own.coefficientOf(Thread).is(Use->Bytes))
      continue;
    std::set<Int> Shifts;
    for (const Access *Other : C.accesses())
      if (Other->Target == Use->Target && Other->writes()) {
        const Linear Form = linearize(Other->Offset, kind::Varying, {});
        Shifts.insert(Form.varyingPart() == Own.varyingPart()
                          ? Form.Constant.constant().value_or(Infinity)
                          : Infinity);
      }
    if (Int(Shifts.size()) != Each ||
        *Shifts.rbegin() - *Shifts.begin() != (Each - 1) * Use->Bytes)
      continue;
    const Expr Fault = Use->Guard && Thread > 0;
    std::optional<Witness> Found = C.check(
        {.Claim = formatv("the threads of '{0}' take different elements",
                          accessText(*Use)),
         .Where = Use->Where,
         .Fault = Fault,
         .Does = Obligation::Inferred});
    if (!Found)
      continue;
    Reported.insert(Use->Target);
    C.report(
         Use->Where,
         formatv(
             "part of '{0}' is never written: each thread writes {1} elements, "
             "but the next thread starts only one further",
             bufferName(*Use->Target), Each),
         std::move(*Found), Fault)
        .upsets({Effects::Distribution, {Use}})
        .causedAt(C.L.Body->Where)
        .note(C.L.Syntax.Whole,
              formatv("this starts one thread for every {0} elements", Each))
        .advise(Use->Where,
                formatv("multiply the thread's index by {0}", Each));
  }
}

} // namespace launchlint
