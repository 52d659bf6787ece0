// The arithmetic that sizes are computed with, on the host and in kernels.

#include "library/Arguments.h"
#include "library/Operations.h"

#include <cmath>

namespace launchlint::library {
namespace {

/// In the type of the result; none unless both are plain numbers.
Expr operand(Machine &M, const Call &C, size_t I) {
  if (!typeAt(C, I).isScalar() || C.Arguments[I].has(ir::IsAddress) ||
      !C.resultType().isScalar() || C.Site->has(ir::IsAddress))
    return {};
  const Expr Value = M.Math.convert(C[I], typeAt(C, I), C.resultType());
  return C.resultType().Is != ir::Type::Real || isRatio(Value) ? Value : Expr();
}

template <Op Which> Expr extreme(Machine &M, const Call &C) {
  const Expr A = operand(M, C, 0), B = operand(M, C, 1);
  if (!A.valid() || !B.valid() || C.Values.size() != 2)
    return {};
  if (!isRatio(A))
    return apply(Which, A, B);
  return select(
      Arithmetic::compareReals(
          Which == Op::Min ? ir::Relation::Less : ir::Relation::Greater, A, B),
      A, B);
}

Expr absolute(Machine & /*M*/, const Call &C) {
  return C.resultType().isInteger() && typeAt(C, 0).isInteger()
             ? maximum(C[0], 0 - C[0])
             : Expr();
}

Expr convert(Machine &M, const Call &C) {
  return C.resultType().isScalar() && typeAt(C, 0).isScalar() &&
                 !C.Arguments[0].has(ir::IsAddress)
             ? M.Math.convert(C[0], typeAt(C, 0), C.resultType())
             : Expr();
}

Expr multiply(Machine & /*M*/, const Call &C) {
  return wrap(C.resultType().Width, C[0] * C[1]);
}

Expr ceilOf(Expr Top, Expr Bottom) {
  return select(Top < 0, Top / Bottom, (Top + Bottom - 1) / Bottom);
}
Expr floorOf(Expr Top, Expr Bottom) {
  return select(Top < 0, (Top - Bottom + 1) / Bottom, Top / Bottom);
}
Expr nearestOf(Expr Top, Expr Bottom) {
  return floorOf(Top * 2 + Bottom, Bottom * 2);
}

template <Expr (*Round)(Expr, Expr)> Expr rounded(Machine &M, const Call &C) {
  const Expr X = operand(M, C, 0);
  return X.valid() && isRatio(X) ? ratio(Round(X.operand(0), X.operand(1)))
                                 : Expr();
}

/// Not a number unless the argument is a constant.
double constantAt(Machine &M, const Call &C, size_t I) {
  const Expr X = operand(M, C, I);
  if (!X.valid() || !isRatio(X))
    return NAN;
  const std::optional<Int> Top = X.operand(0).constant(),
                           Bottom = X.operand(1).constant();
  return Top && Bottom
             ? static_cast<double>(*Top) / static_cast<double>(*Bottom)
             : NAN;
}

Expr computed(Machine &M, double Result) {
  if (!(std::abs(Result) < 1e12))
    return {};
  // An irrational result only has to round to the right integers.
  constexpr int64_t Precision = 1 << 20;
  return Result == std::round(Result)
             ? M.Math.real(Result)
             : ratio(static_cast<int64_t>(Result * Precision) | 1, Precision);
}

Expr squareRoot(Machine &M, const Call &C) {
  return computed(M, std::sqrt(constantAt(M, C, 0)));
}
/// The whole number that is argument \p I, if it is one that the host computes.
Expr sizeAt(Machine &M, const Call &C, size_t I) {
  const Expr X = operand(M, C, I);
  return X.valid() && isRatio(X) && X.operand(1).is(1) && !M.onDevice()
             ? X.operand(0)
             : Expr();
}

/// Between two powers of two it is a half, which rounds up and down rightly.
Expr binaryLogarithm(Machine &M, const Call &C) {
  const Expr Size = sizeAt(M, C, 0);
  if (!Size.valid() || Size.constant())
    return computed(M, std::log2(constantAt(M, C, 0)));
  Expr Floor = 0;
  for (int Bit = 1; Bit < 32; ++Bit)
    Floor = Floor + (Size >= Int(1) << Bit);
  return ratio(Floor * 2 + !equal(apply(Op::BitAnd, Size, Size - 1), 0), 2);
}
/// The factor cancels in `log(n) / log(2)`.
Expr logarithm(Machine &M, const Call &C) {
  const Expr Binary = binaryLogarithm(M, C);
  return Binary.valid() ? ratio(Binary.operand(0) * 61, Binary.operand(1) * 88)
                        : Expr();
}
Expr power(Machine &M, const Call &C) {
  const double Base = constantAt(M, C, 0), Exponent = constantAt(M, C, 1);
  if (const Expr Bits = sizeAt(M, C, 1);
      Base == 2 && Bits.valid() && !Bits.constant() && Bits.range().Lo >= 0)
    return ratio(apply(Op::Shl, 1, minimum(Bits, 62)));
  return std::isnan(Base + Exponent) ? Expr()
                                     : computed(M, std::pow(Base, Exponent));
}

/// Like a comparison of data, it can go either way.
Expr classify(Machine &M, const Call &C) {
  return M.onDevice() && !isRatio(C[0])
             ? makeSymbol({.Domain = {0, 1}, .IsData = true})
             : Expr();
}

} // namespace

Expr listMembers(Machine &M, const Call &C) {
  const std::vector<Leaf> &Members = M.leaves(C.resultType()).All;
  if (Members.size() != C.Values.size() ||
      !llvm::all_of(C.Arguments, [](const ir::Node &Argument) {
        return Argument.Of->isScalar();
      }))
    return {};
  const Expr Made = resultObject(M, C);
  for (const auto [Member, Value] : llvm::zip(Members, C.Values))
    M.Data.write(Made + Member.Offset, Member.Type, Value);
  return Made;
}

Expr compute(Machine &M, const Call &C) {
  using enum ir::Formula;
  switch (C.Site->Does.By) {
  case Convert:
    return convert(M, C);
  case Min:
    return extreme<Op::Min>(M, C);
  case Max:
    return extreme<Op::Max>(M, C);
  case Abs:
    return absolute(M, C);
  case Mul24:
    return multiply(M, C);
  case Ceil:
    return rounded<ceilOf>(M, C);
  case Floor:
    return rounded<floorOf>(M, C);
  case Round:
  case Rint:
    return rounded<nearestOf>(M, C);
  case Sqrt:
    return squareRoot(M, C);
  case Log2:
    return binaryLogarithm(M, C);
  case Log:
    return M.onDevice() ? Expr() : logarithm(M, C);
  case Pow:
    return power(M, C);
  case IsNan:
  case IsInf:
  case IsFinite:
    return classify(M, C);
  default: // No size is computed with the others.
    return {};
  }
}

} // namespace launchlint::library
