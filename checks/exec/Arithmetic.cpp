#include "exec/Arithmetic.h"

#include "exec/TypeLayout.h"

#include <cmath>

namespace launchlint {

static bool isSame(Expr A, Expr B) {
  return A.bare() == B.bare() && A.range() == B.range();
}

Expr relate(ir::Relation How, Expr A, Expr B) {
  switch (How) {
  case ir::Relation::Less:
    return A < B;
  case ir::Relation::Greater:
    return A > B;
  case ir::Relation::AtMost:
    return A <= B;
  case ir::Relation::AtLeast:
    return A >= B;
  case ir::Relation::Equal:
    return equal(A, B);
  default:
    return !equal(A, B);
  }
}

Expr Arithmetic::real(double Value) const {
  for (const int Bottom :
       {1, 2, 4, 8, 10, 16, 32, 64, 100, 128, 256, 1000, 1024})
    if (const double Top = Value * Bottom;
        std::abs(Top) < 1e15 && Top == std::round(Top))
      return ratio(static_cast<int64_t>(Top), Bottom);
  return Mem.unknownReal();
}

Expr Arithmetic::convert(Expr Value, const ir::Type &From, const ir::Type &To) {
  const std::optional<ScalarType> Target = scalarOf(To);
  if (!From.isScalar() || !Target)
    return Target ? Mem.unknown(*Target, Content::Opaque) : makeOpaque();
  const bool ToBoolean = To.Is == ir::Type::Boolean;
  if (From.Is != ir::Type::Real) {
    if (To.Is == ir::Type::Real)
      return ratio(Value);
    return ToBoolean ? isTrue(Value) : wrap(To.Width, Value);
  }
  if (To.Is == ir::Type::Real)
    return Value;
  if (!isRatio(Value))
    return Mem.unknown(*Target, Content::Opaque);
  return ToBoolean ? isTrue(Value.operand(0))
                   : wrap(To.Width, Value.operand(0) / Value.operand(1));
}

Expr Arithmetic::onIntegers(Op Operator, Expr A, Expr B) {
  const Range Boolean{0, 1};
  if (Boolean.contains(A.range()) && Boolean.contains(B.range()) &&
      (Operator == Op::BitAnd || Operator == Op::BitOr) &&
      !A.has(kind::Status) && !B.has(kind::Status))
    return Operator == Op::BitAnd ? A && B : A || B;
  // `a - a / b * b` is the remainder.
  if (const Expr Product = B.bare();
      Operator == Op::Sub && Product.op() == Op::Mul)
    for (unsigned Side = 0; Side < 2; ++Side)
      if (const Expr Quotient = Product.operand(Side).bare();
          Quotient.op() == Op::Div && isSame(Quotient.operand(0), A) &&
          isSame(Quotient.operand(1), Product.operand(1 - Side)) &&
          A.has(kind::Varying))
        return A % Quotient.operand(1);
  return apply(Operator, A, B);
}

Expr Arithmetic::onReals(Op Operator, Expr A, Expr B) const {
  if (!isRatio(A) || !isRatio(B))
    return Mem.unknownReal();
  const Expr Top = A.operand(0), Bottom = A.operand(1);
  const Expr OtherTop = B.operand(0), OtherBottom = B.operand(1);
  if (Operator == Op::Mul)
    return ratio(Top * OtherTop, Bottom * OtherBottom);
  if (Operator != Op::Div)
    return ratio(apply(Operator, Top * OtherBottom, OtherTop * Bottom),
                 Bottom * OtherBottom);
  // Comparisons and rounding rely on a denominator that is not negative.
  // Inputs are chosen positive, but a table or a flag may hold anything.
  if (OtherTop.range().Hi < 0 ||
      (OtherTop.range().Lo < 0 && OtherTop.has(kind::Opaque)))
    return Mem.unknownReal();
  return ratio(Top * OtherBottom, Bottom * OtherTop);
}

Expr Arithmetic::compareReals(ir::Relation How, Expr A, Expr B) {
  if (!isRatio(A) || !isRatio(B))
    return makeSymbol(
        {.Domain = {0, 1},
         .IsData = !A.has(kind::Varying) && !B.has(kind::Varying)});
  return relate(How, A.operand(0) * B.operand(1), B.operand(0) * A.operand(1));
}

Expr Arithmetic::compare(ir::Relation How, Expr A, Expr B, const State &Now) {
  if (const Buffer *Object = soleTarget(A); Object && Object == soleTarget(B))
    return relate(How, targetsOf(A).front().Offset,
                  targetsOf(B).front().Offset);
  if (A.node()->IsPointer && B.node()->IsPointer &&
      !(A.constant() && B.constant()))
    return relate(How, distance(A, B, 1, Now), 0);
  return relate(How, A, B);
}

Expr Arithmetic::distance(Expr A, Expr B, int64_t Bytes, const State &Now) {
  const Buffer *First = soleTarget(A), *Second = soleTarget(B);
  if (First && First == Second)
    return (targetsOf(A).front().Offset - targetsOf(B).front().Offset) /
           std::max<int64_t>(Bytes, 1);
  // Two pointers that a caller passed are the ends of a range that it chose.
  const bool Chosen = First && Second &&
                      Mem.contentOf(Now, *First) == Content::Input &&
                      Mem.contentOf(Now, *Second) == Content::Input;
  Expr &Gap = Gaps[{A, B}];
  if (!Gap.valid())
    Gap = Mem.unknown({Element::Integer, Int64},
                      Chosen ? Content::Input : Content::Opaque,
                      Chosen ? First->Name + " - " + Second->Name : "");
  return Gap;
}

} // namespace launchlint
