#include "exec/LoopInputs.h"

#include "exec/Machine.h"
#include "solve/Search.h"

namespace launchlint {
namespace {

constexpr int MaxOptionDepth = 12;

/// The input that \p Value is or may be set to, and when; none if the loop
/// changes the variable in any other way.
std::optional<std::pair<Expr, Expr>> pickedInput(const Recurrence &Steps,
                                                 Expr Value, const Carried &C,
                                                 int Depth = 0) {
  Value = Value.bare();
  if (Value.op() != Op::Select || Depth > MaxOptionDepth) {
    if (Value != C.Head && Steps.isFresh(Value))
      return std::nullopt;
    return std::pair(Steps.isFreshInput(Value) ? Value : Expr(), Expr(1));
  }
  auto Then = pickedInput(Steps, Value.operand(1), C, Depth + 1);
  auto Else =
      Then ? pickedInput(Steps, Value.operand(2), C, Depth + 1) : std::nullopt;
  if (!Else)
    return std::nullopt;
  return Then->first.valid()
             ? std::pair(Then->first, Then->second && Value.operand(0))
             : std::pair(Else->first, Else->second && !Value.operand(0));
}

/// After a loop over options, a variable has its default or any value that the
/// loop lets through.
Expr optionValue(Machine &M, const Recurrence &Steps, const Carried &C,
                 const State &Backedge) {
  const auto Picked = pickedInput(Steps, C.valueIn(Backedge), C);
  if (!Picked || !Picked->first.valid())
    return {};
  const Range Accepted =
      boundWhere(Picked->first, Picked->second && allOf(Backedge.Path), {});
  if (Accepted.empty())
    return {};
  return select(makeSymbol({.Kind = kind::Input, .Domain = {0, 1}}),
                makeSymbol({.Kind = kind::Input,
                            .Name = M.Mem.object(C.Start.Object).Name,
                            .Domain = Accepted.meet(C.Start.Type.Width.range()),
                            .IsFromUser = Picked->first.symbol().IsFromUser}),
                C.Start.Value);
}

} // namespace

Expr inputAfterLoop(Machine &M, const Recurrence &Steps, const Carried &C,
                    const State &Backedge) {
  const Expr Next = C.valueIn(Backedge);
  if (M.onDevice() || !Next.valid())
    return {};
  // As in `count *= shape[i]`: the product of free sizes is as free as they.
  if (const Expr Product = Next.bare();
      Product.op() == Op::Mul && Product.operand(0).bare() == C.Head &&
      Steps.isFreshInput(Product.operand(1).bare())) {
    const Expr Factors = M.Mem.unknown(C.Start.Type, Content::Input,
                                       M.Mem.object(C.Start.Object).Name);
    return wrap(C.Start.Type.Width,
                C.Start.Value.is(1) ? Factors : C.Start.Value * Factors);
  }
  return C.Start.Type.Kind == Element::Integer
             ? optionValue(M, Steps, C, Backedge)
             : Expr();
}

std::vector<std::pair<const Buffer *, Filled>>
soleStores(Machine &M, size_t FirstAccess, size_t FirstChange,
           llvm::ArrayRef<Expr> Before) {
  std::vector<std::pair<const Buffer *, Filled>> All;
  for (const Access &Use : llvm::drop_begin(M.P.HostAccesses, FirstAccess)) {
    if (Use.Does != Access::Write || Use.Type != Element::Integer ||
        !Use.Value.valid() || Use.Value.has(kind::Opaque) ||
        llvm::count(M.Mem.changes().drop_front(FirstChange), Use.Target->Id) !=
            1)
      continue;
    ExprList Tests = conjuncts(Use.Guard);
    llvm::erase_if(Tests,
                   [&](Expr Test) { return llvm::is_contained(Before, Test); });
    All.push_back(
        {Use.Target, {Use.Offset, allOf(Tests), Use.Value, Use.Bytes}});
  }
  return All;
}

} // namespace launchlint
