#include "solve/Overflow.h"

#include "model/Traversal.h"

namespace launchlint {

/// Sums and products that are cut to \p Bits need no cut on the way.
Expr WithoutOverflow::exactModulo(unsigned Bits, Expr E) {
  if (const auto Found = Exact.find({Bits, E}); Found != Exact.end())
    return Found->second;
  Expr Result;
  if (E.op() == Op::Label ||
      (E.op() == Op::Wrap && E.node()->Type.Bits >= Bits)) {
    Result = exactModulo(Bits, E.operand(0));
  } else if (E.op() == Op::Add || E.op() == Op::Sub || E.op() == Op::Mul) {
    const Expr First = exactModulo(Bits, E.operand(0));
    Result = apply(E.op(), First, exactModulo(Bits, E.operand(1)));
  } else {
    Result = (*this)(E);
  }
  Exact[{Bits, E}] = Result;
  return Result;
}

Expr WithoutOverflow::operator()(Expr E) {
  if (!E.valid() || E.op() == Op::Symbol)
    return E;
  if (const std::optional<Int> Fixed = E.constant())
    return *Fixed;
  if (const auto Found = Done.find(E); Found != Done.end())
    return Found->second;
  Expr Result;
  if (const IntType Type = E.node()->Type;
      E.op() == Op::Wrap && Type.Bits >= 32) {
    Result = exactModulo(Type.Bits, E.operand(0));
    if (!Type.Signed)
      Result = select(Result < 0, Result + (Int(1) << Type.Bits), Result);
  } else if (E.op() == Op::Label) {
    Result = (*this)(E.operand(0));
  } else {
    std::array<Expr, 3> Operands = E.node()->Operands;
    for (Expr &Operand : Operands)
      Operand = (*this)(Operand);
    Result = withOperands(E, Operands);
  }
  Done[E] = Result;
  return Result;
}

} // namespace launchlint
