// Recording what the running code does to memory.

#include "extract/Evaluator.h"

using namespace clang;

namespace launchlint {

std::span<Access> Evaluator::record(Expr Address, QualType Type,
                                    Access::Action Does, const Syntax *Where,
                                    Expr Value) {
  if (!Recording || !Where || Now.Dead || ranOutOfSteps() ||
      (!Running && !Address.has(kind::HostCounter)))
    return {};
  std::optional<int64_t> Size = U.Types.size(Type);
  if (!Size)
    return {};
  std::vector<Access> &Log = Running ? kernel().Accesses : P.HostAccesses;
  const size_t First = Log.size();
  for (PointerTarget T : targetsOf(Address)) {
    if (!T.Target && T.Offset.is(0) && Running)
      T.Target = Null;
    if (!T.Target || T.Target->Where == Space::Function)
      continue;
    // Scalars and members are registers, not memory.
    const bool Fixed =
        T.Target->Where == Space::Local || T.Target->Where == Space::Constant;
    if (Fixed && (!T.Target->Bytes.valid() ||
                  (T.Offset.constant() && (T.Offset < T.Target->Bytes).is(1))))
      continue;
    Where = Where->IgnoreParenImpCasts();
    std::optional<ScalarType> Scalar = U.Types.scalar(Type);
    Cost += 4;
    Log.push_back(
        {.Target = T.Target,
         .Offset = T.Offset,
         .Bytes = static_cast<unsigned>(*Size),
         // A member of a packed struct has less than its type's alignment.
         .Alignment =
             isa<MemberExpr>(Where) ? 1 : U.Context.getTypeAlign(Type) / 8,
         .Does = Does,
         .Type = Scalar ? Scalar->Kind : Element::Aggregate,
         .Volatile = Type.isVolatileQualified(),
         .Guard = pathCondition() && T.When,
         .Phase = Running ? Now.fact(*KernelFacts, Fact::Phase) : 0,
         .Value = Value,
         .Subscripts = subscriptsOf(Where),
         .Where = U.Sources.span(Where)});
    if (!Running)
      addEvent({.Does = HostEvent::Accesses,
                .Index = Log.size() - 1,
                .Target = T.Target},
               Where);
  }
  return std::span(Log).subspan(First);
}

std::vector<Subscript> Evaluator::subscriptsOf(const Syntax *Where) const {
  std::vector<Subscript> Found;
  while (const auto *Outer = dyn_cast<ArraySubscriptExpr>(Where)) {
    Where = Outer->getBase()->IgnoreParenImpCasts();
    const ConstantArrayType *Array =
        U.Context.getAsConstantArrayType(Where->getType());
    if (!Array || !Indices.contains(Outer))
      break;
    Found.insert(Found.begin(), {Indices.lookup(Outer), Array->getZExtSize()});
  }
  return Found;
}

/// An element that both arms of a branch write is written whatever the branch
/// tests. \p Then and \p Else are where the arms start in the log.
void Evaluator::joinArms(size_t Then, size_t Else, Expr Guard, Expr Condition) {
  const llvm::MutableArrayRef<Access> Log = kernel().Accesses;
  auto IsPlainWrite = [&](const Access &Use, Expr Taken) {
    return Use.writes() && Use.Target->isGlobal() &&
           isSubset(ExprSet(llvm::from_range, conjuncts(Use.Guard)),
                    ExprSet(llvm::from_range, conjuncts(Guard && Taken)));
  };
  for (Access &First : Log.slice(Then, Else - Then))
    for (Access &Second : Log.drop_front(Else))
      if (First.Target == Second.Target && First.Offset == Second.Offset &&
          First.Bytes == Second.Bytes && IsPlainWrite(First, Condition) &&
          IsPlainWrite(Second, !Condition))
        First.Guard = Second.Guard = Guard;
}

void Evaluator::escape(Expr Address) {
  for (const PointerTarget &T : targetsOf(Address))
    if (Running && Recording && T.Target && T.Target->Where != Space::Local)
      kernel().Escaped.push_back(T.Target);
}

void Evaluator::addEvent(HostEvent Event, const Stmt *Where) {
  if (!Recording || Running || Now.Dead)
    return;
  Event.Where = U.Sources.span(Where);
  Event.Condition = pathCondition();
  P.Events.push_back(std::move(Event));
}

} // namespace launchlint
