#include "exec/Machine.h"

namespace launchlint {

void HostRecorder::add(HostEvent Event, const Span &Where) {
  const bool IsUnseen = Event.Does == HostEvent::RunsUnseen;
  UnseenRuns += IsUnseen ? 1 : 0;
  // Any method may have filled what a constructor allocated.
  if (!M.Path.Recording || M.onDevice() || M.Path.dead() ||
      (Event.Does == HostEvent::Allocates && M.Fields.isConstructing()) ||
      (IsUnseen && Event.UnknownTransfer.empty() && !M.P.Events.empty() &&
       M.P.Events.back().Does == Event.Does))
    return;
  Event.Where = Where;
  Event.IsInLoop = InLoop.has_value();
  Event.Condition = M.Path.condition();
  M.P.Events.push_back(std::move(Event));
}

void HostRecorder::noteTableEntry(const ir::Node &Element, Expr Value) {
  while (Value.op() == Op::Label)
    Value = Value.operand(0);
  const Expr Count = Value.bare();
  if (!M.Path.records() || Value.op() != Op::Wrap ||
      Value.node()->Type.Bits != 32 || Count.op() != Op::Symbol ||
      !Count.symbol().TellsEmptiness)
    return;
  ExprList Limits = conjuncts(M.Path.condition());
  llvm::erase_if(Limits, [&](Expr Test) { return !contains(Test, Count); });
  if (const ir::Class *Owner = Element[0].written()[0].Of->Definition)
    Narrowed[Owner] = {Value, allOf(Limits), Element.Where};
}

Expr HostRecorder::ensured() const {
  Expr All = 1;
  for (const auto [Fact, Premise] : Ensured)
    if (llvm::all_of(conjuncts(Premise),
                     [&](Expr Part) { return M.Path.Now.settle(Part).is(1); }))
      All = All && Fact;
  return All;
}

void HostRecorder::shareWithDevice(const Buffer *Object) {
  if (Object && !M.startsOnDevice())
    Shared.insert(Object);
}

} // namespace launchlint
