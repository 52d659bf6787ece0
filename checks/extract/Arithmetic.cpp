// C++'s operators and conversions on model values. A floating-point value is
// followed only while it is a quotient of integers, which is enough to make
// ceil((float)n / b) the same thing as (n + b - 1) / b.

#include "extract/Evaluator.h"

#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace clang;

namespace launchlint {
namespace {

Expr ratio(Expr Numerator, Expr Denominator = 1) {
  return apply(Op::Ratio, Numerator, Denominator);
}
bool isRatio(Expr E) { return E.op() == Op::Ratio; }

Expr ceilOf(Expr Real) {
  Expr Top = Real.operand(0), Bottom = Real.operand(1);
  return select(Top < 0, Top / Bottom, (Top + Bottom - 1) / Bottom);
}

Expr floorOf(Expr Real) {
  Expr Top = Real.operand(0), Bottom = Real.operand(1);
  return select(Top < 0, (Top - Bottom + 1) / Bottom, Top / Bottom);
}

std::optional<double> numberOf(Expr E) {
  if (!isRatio(E))
    return E.constant();
  std::optional<Int> Top = E.operand(0).constant();
  std::optional<Int> Bottom = E.operand(1).constant();
  if (!Top || !Bottom || *Bottom == 0)
    return std::nullopt;
  return static_cast<double>(*Top) / static_cast<double>(*Bottom);
}

std::optional<Op> integerOperator(BinaryOperatorKind Operator) {
  static const llvm::SmallDenseMap<unsigned, Op, 16> Table = {
      {BO_Add, Op::Add},   {BO_Sub, Op::Sub},  {BO_Mul, Op::Mul},
      {BO_Div, Op::Div},   {BO_Rem, Op::Rem},  {BO_Shl, Op::Shl},
      {BO_Shr, Op::Shr},   {BO_Or, Op::BitOr}, {BO_And, Op::BitAnd},
      {BO_Xor, Op::BitXor}};
  auto Found = Table.find(Operator);
  return Found == Table.end() ? std::nullopt : std::optional(Found->second);
}

} // namespace

Expr Evaluator::realConstant(double Value) {
  for (int Bottom : {1, 2, 4, 8, 10, 16, 32, 64, 100, 128, 256, 1000, 1024})
    if (double Top = Value * Bottom;
        std::abs(Top) < 1e15 && Top == std::round(Top))
      return ratio(static_cast<int64_t>(Top), Bottom);
  return Mem.unknownReal();
}

Expr Evaluator::convert(Expr Value, QualType From, QualType To) {
  std::optional<ScalarType> Source = U.Types.scalar(From);
  std::optional<ScalarType> Target = U.Types.scalar(To);
  if (!Source || !Target)
    return Target ? Mem.unknown(*Target, Content::Opaque) : makeOpaque();
  if (Source->Kind != Element::Real) {
    if (Target->Kind == Element::Real)
      return ratio(Value);
    return To->isBooleanType() ? isTrue(Value) : wrap(Target->Width, Value);
  }
  if (Target->Kind == Element::Real)
    return Value;
  if (!isRatio(Value))
    return Mem.unknown(*Target, Content::Opaque);
  return To->isBooleanType()
             ? isTrue(Value.operand(0))
             : wrap(Target->Width, Value.operand(0) / Value.operand(1));
}

Expr Evaluator::arithmetic(BinaryOperatorKind Operator, Expr A, Expr B,
                           QualType Type, const BinaryOperator *Source) {
  Cost += Recording ? 1 : 0;
  std::optional<ScalarType> Scalar = U.Types.scalar(Type);
  std::optional<Op> Exact = integerOperator(Operator);
  if (!Scalar || !Exact)
    return makeOpaque();
  if (Scalar->Kind == Element::Real)
    return realArithmetic(Operator, A, B);
  const Range Boolean{0, 1};
  if (Boolean.contains(A.range()) && Boolean.contains(B.range()) &&
      (Operator == BO_And || Operator == BO_Or) && !A.has(kind::Status) &&
      !B.has(kind::Status))
    return Operator == BO_And ? A && B : A || B;
  Expr Result = apply(*Exact, A, B);
  if (Source && Recording && Result.op() == *Exact && Result != A &&
      Result != B)
    Written[Result] = {Source, Running != nullptr};
  return wrap(Scalar->Width, Result);
}

Expr Evaluator::realArithmetic(BinaryOperatorKind Operator, Expr A, Expr B) {
  if (!isRatio(A) || !isRatio(B))
    return Mem.unknownReal();
  Expr Top = A.operand(0), Bottom = A.operand(1);
  Expr OtherTop = B.operand(0), OtherBottom = B.operand(1);
  switch (Operator) {
  case BO_Mul:
    return ratio(Top * OtherTop, Bottom * OtherBottom);
  case BO_Div:
    // Comparisons and rounding rely on a denominator that is not negative.
    // Inputs are chosen positive, but a table or a flag may hold anything.
    if (OtherTop.range().Hi < 0 ||
        (OtherTop.range().Lo < 0 && OtherTop.has(kind::Opaque)))
      return Mem.unknownReal();
    return ratio(Top * OtherBottom, Bottom * OtherTop);
  case BO_Add:
    return ratio(Top * OtherBottom + OtherTop * Bottom, Bottom * OtherBottom);
  default:
    return ratio(Top * OtherBottom - OtherTop * Bottom, Bottom * OtherBottom);
  }
}

Expr Evaluator::compare(BinaryOperatorKind Operator, Expr A, Expr B,
                        QualType Type) {
  useStatus(A);
  useStatus(B);
  if (Type->isRealFloatingType()) {
    if (!isRatio(A) || !isRatio(B))
      return makeOpaque({0, 1});
    std::tie(A, B) =
        std::pair(A.operand(0) * B.operand(1), B.operand(0) * A.operand(1));
  } else if (const Buffer *Object = soleTarget(A);
             Object && Object == soleTarget(B)) {
    A = targetsOf(A).front().Offset;
    B = targetsOf(B).front().Offset;
  } else if (A.node()->IsPointer && B.node()->IsPointer &&
             !(A.constant() && B.constant())) {
    A = distance(A, B, U.Context.VoidPtrTy);
    B = 0;
  }
  switch (Operator) {
  case BO_LT:
    return A < B;
  case BO_GT:
    return A > B;
  case BO_LE:
    return A <= B;
  case BO_GE:
    return A >= B;
  case BO_EQ:
    return equal(A, B);
  default:
    return !equal(A, B);
  }
}

Expr Evaluator::advance(Expr Pointer, Expr Count, QualType PointerType) {
  QualType Pointee = PointerType->getPointeeType();
  std::optional<int64_t> Size = U.Types.size(Pointee);
  if (!Size && !Pointee->isVoidType()) {
    if (const RecordDecl *Broken = Pointee->getAsRecordDecl();
        Broken && Broken->isInvalidDecl() && Recording)
      noteGap("the kernel indexes '" + Broken->getNameAsString() +
              "', which has a parse error: " +
              U.Sources.errorNear(Broken->getLocation()));
    return Pointer + makeOpaque();
  }
  // Addresses are 64 bits wide, so a size_t that wrapped steps backwards.
  Expr Bytes = wrap(Int64, Count) * Size.value_or(1);
  if (Running && Pointer.is(0))
    return select(equal(Bytes, 0), 0, Null->Base + Bytes);
  return Pointer + Bytes;
}

Expr Evaluator::distance(Expr A, Expr B, QualType PointerType) {
  const Buffer *First = soleTarget(A), *Second = soleTarget(B);
  if (First && First == Second)
    return (targetsOf(A).front().Offset - targetsOf(B).front().Offset) /
           std::max<int64_t>(
               U.Types.size(PointerType->getPointeeType()).value_or(1), 1);
  // Two pointers that a caller passed are the ends of a range that it chose.
  const bool Chosen = First && Second && !Running &&
                      Mem.contentOf(Now, *First) == Content::Input &&
                      Mem.contentOf(Now, *Second) == Content::Input;
  Expr &Gap = PureResults[{A.node(), B.node()}];
  if (!Gap.valid())
    Gap = Mem.unknown({Element::Integer, Int64},
                      Chosen ? Content::Input : Content::Opaque,
                      Chosen ? First->Name + " - " + Second->Name : "");
  return Gap;
}

Expr Evaluator::callMath(const Call &C) {
  llvm::StringRef Name = C.Name;
  Name.consume_front("__builtin_");
  std::optional<ScalarType> Type = U.Types.scalar(C.Site->getType());
  if (!Type || C.Values.empty() || C.Site->isGLValue() ||
      llvm::any_of(C.Arguments, [&](const Syntax *Argument) {
        return Argument->isGLValue() || !U.Types.scalar(Argument->getType());
      }))
    return {};
  auto Argument = [&](size_t I) {
    return convert(C[I], C.Arguments[I]->getType(), C.Site->getType());
  };
  const bool Binary = C.Values.size() == 2;
  if (Type->Kind == Element::Integer) {
    if (Name == "expect")
      return C[0];
    if (Name == "abs" || Name == "labs" || Name == "llabs")
      return maximum(C[0], 0 - C[0]);
    if (Binary && (Name == "__mul24" || Name == "__umul24"))
      return wrap(Type->Width, C[0] * C[1]);
    Name = Name.ltrim("ul");
    if (Binary && (Name == "min" || Name == "max"))
      return apply(Name == "min" ? Op::Min : Op::Max, Argument(0), Argument(1));
    return {};
  }
  if (Type->Kind != Element::Real)
    return {};
  Name.consume_back("f");
  Expr X = Argument(0);
  if (!isRatio(X))
    return {};
  if (Name == "ceil")
    return ratio(ceilOf(X));
  if (Name == "floor")
    return ratio(floorOf(X));
  if (Name == "round" || Name == "rint")
    return ratio(floorOf(realArithmetic(BO_Add, X, realConstant(0.5))));
  if (Binary && isRatio(Argument(1)) &&
      llvm::is_contained({"min", "max", "fmin", "fmax"}, Name))
    return select(compare(Name.ends_with("min") ? BO_LT : BO_GT, X, Argument(1),
                          U.Context.DoubleTy),
                  X, Argument(1));
  std::optional<double> First = numberOf(X);
  std::optional<double> Second = Binary ? numberOf(Argument(1)) : 0;
  if (!First || !Second)
    return {};
  double Result = llvm::StringSwitch<double>(Name)
                      .Case("sqrt", std::sqrt(*First))
                      .Case("log2", std::log2(*First))
                      .Case("pow", std::pow(*First, *Second))
                      .Default(NAN);
  if (!(std::abs(Result) < 1e12))
    return {};
  // An irrational result only has to round to the right integers.
  constexpr int64_t Precision = 1 << 20;
  return Result == std::round(Result)
             ? realConstant(Result)
             : ratio(static_cast<int64_t>(Result * Precision) | 1, Precision);
}

} // namespace launchlint
