// Python's operators on numbers, as C++.
#include "python/HostCode.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

#include <cmath>

using llvm::StringRef;

namespace launchlint::python {
namespace {

using Known = std::optional<long double>;

MappedText operand(const Number &Of, Number::Precedence Loosest, Node At) {
  return Of.Binds <= Loosest ? Of.Code
                             : At.standIn("(") + Of.Code + At.standIn(")");
}

Number infix(const Number &Left, StringRef Sign, const Number &Right, Node At) {
  const Number::Precedence Binds =
      StringRef("*/%").contains(Sign)  ? Number::Product
      : StringRef("+-").contains(Sign) ? Number::Sum
                                       : Number::Loose;
  const Number::Precedence Tighter = Binds == Number::Product ? Number::Prefix
                                     : Binds == Number::Sum   ? Number::Product
                                                              : Number::Sum;
  Number::Kind Is = Number::Integer;
  for (const Number::Kind Wider : {Number::Untyped, Number::Real})
    if (Left.Is == Wider || Right.Is == Wider)
      Is = Wider;
  return {operand(Left, std::min(Binds, Number::Sum), At) +
              At.standIn(" " + Sign + " ") + operand(Right, Tighter, At),
          Is, Binds};
}

Known fold(long double A, StringRef Operator, long double B) {
  if (Operator == "+" || Operator == "-")
    return Operator == "+" ? A + B : A - B;
  if (Operator == "*" || Operator == "**")
    return Operator == "*" ? A * B : std::pow(A, B);
  if (Operator == "<<" || Operator == ">>")
    return std::floor(A * std::pow(2.0L, Operator == "<<" ? B : -B));
  if (Operator == "/" || Operator == "//" || Operator == "%")
    return B == 0             ? Known()
           : Operator == "/"  ? A / B
           : Operator == "//" ? std::floor(A / B)
                              : A - B * std::floor(A / B);
  if (Operator == "==" || Operator == "!=")
    return (A == B) == (Operator == "==");
  if (Operator == "<" || Operator == ">=")
    return (A < B) == (Operator == "<");
  if (Operator == ">" || Operator == "<=")
    return (A > B) == (Operator == ">");
  const auto X = static_cast<int64_t>(A), Y = static_cast<int64_t>(B);
  return Operator == "&" ? X & Y : Operator == "|" ? X | Y : X ^ Y;
}

Known leastOf(const Number &Left, StringRef Operator, const Number &Right) {
  if (!Left.Least || !Right.Least)
    return Operator == "%" ? Known(0) : Known();
  if (Operator == "+" || (Operator == "-" && Right.Constant))
    return fold(*Left.Least, Operator, *Right.Least);
  if (Operator == "-" || *Left.Least < 0 || *Right.Least < 0)
    return std::nullopt;
  return Operator == "*" ? *Left.Least * *Right.Least : 0;
}

/// Python rounds down, and C++ towards zero.
Number floorDivide(const Number &Left, const Number &Right, Node At) {
  const Number One = literal(1, At), Zero = literal(0, At);
  if (Left.Least >= 0 && Right.Least >= 0)
    return infix(Left, "/", Right, At);
  if (const Number &A = Left.Negated ? *Left.Negated : Left,
      &B = Right.Negated ? *Right.Negated : Right;
      A.Least >= 0 && B.Least >= 0 && !Left.Negated != !Right.Negated) {
    Number Up = infix(infix(infix(A, "+", B, At), "-", One, At), "/", B, At);
    Up.Least = 0;
    return negative(Up, At);
  }
  const Number IsRoundedUp =
      infix(infix(infix(Left, "%", Right, At), "*", Right, At), "<", Zero, At);
  return infix(infix(Left, "/", Right, At), "-", IsRoundedUp, At);
}

std::optional<Number> spell(const Number &Left, StringRef Operator,
                            const Number &Right, Node At) {
  const bool IsReal = Left.Is == Number::Real || Right.Is == Number::Real;
  if (Operator == "/") {
    const Number Exact{At.standIn("(double)") +
                           operand(Left, Number::Prefix, At),
                       Number::Real, Number::Prefix};
    return infix(IsReal ? Left : Exact, "/", Right, At);
  }
  if (llvm::is_contained({"+", "-", "*"}, Operator))
    return infix(Left, Operator, Right, At);
  if (IsReal || Operator == "@")
    return std::nullopt;
  if (Operator == "**")
    return Right.Constant == 2 ? std::optional(infix(Left, "*", Left, At))
           : Left.Constant == 2
               ? std::optional(infix({At.standIn("1L")}, "<<", Right, At))
               : std::nullopt;
  if (Operator == "//")
    return floorDivide(Left, Right, At);
  if (Operator == "%" && !(Left.Least >= 0))
    return infix(infix(infix(Left, "%", Right, At), "+", Right, At), "%", Right,
                 At);
  return infix(Left, Operator, Right, At);
}

Number asTest(Number Made) {
  Made.Is = Number::Truth;
  Made.Least = 0;
  return Made;
}

} // namespace

Number literal(int64_t Value, Node At) {
  return {At.standIn(llvm::Twine(Value)), Number::Integer,
          Value < 0 ? Number::Prefix : Number::Primary, Value, Value};
}

Number truth(bool Holds, Node At) { return asTest(literal(Holds ? 1 : 0, At)); }

std::optional<Number> compute(const Number &Left, StringRef Operator,
                              const Number &Right, Node At) {
  const bool IsTest =
      llvm::is_contained({"==", "!=", "<", "<=", ">", ">="}, Operator);
  Known Constant = Left.Constant && Right.Constant
                       ? fold(*Left.Constant, Operator, *Right.Constant)
                       : Known();
  if (Constant && !(std::abs(*Constant) < INT64_MAX))
    return std::nullopt;
  std::optional<Number> Made = spell(Left, Operator, Right, At);
  if (Constant && IsTest)
    return truth(*Constant != 0, At);
  // Literals have only 32 bits in C++.
  if (Constant && *Constant == std::floor(*Constant) &&
      (Made ? Made->Is != Number::Real && std::abs(*Constant) > INT32_MAX
            : Left.Is != Number::Real && Right.Is != Number::Real))
    return literal(static_cast<int64_t>(*Constant), At);
  if (!Made || IsTest)
    return Made ? std::optional(asTest(*Made)) : Made;
  Made->Constant = Constant;
  Made->Least = Constant ? Constant : leastOf(Left, Operator, Right);
  // With a NumPy scalar, the type of the result is NumPy's to choose.
  if ((Left.Type || Right.Type) && Made->Is == Number::Integer)
    Made->Is = Number::Untyped;
  Made->Type = Made->Is != Number::Real ? nullptr
               : Left.Type              ? Left.Type
                                        : Right.Type;
  return Made;
}

Number negative(const Number &Operand, Node At) {
  if (Operand.Negated)
    return *Operand.Negated;
  const Known Constant = Operand.Constant ? Known(-*Operand.Constant) : Known();
  return {At.standIn("-") + operand(Operand, Number::Primary, At),
          Operand.Is,
          Number::Prefix,
          Constant,
          Constant,
          std::make_shared<Number>(Operand),
          Operand.Type};
}

Number both(const Number &Left, const Number &Right, Node At) {
  return Left.is(true) || Right.is(false) ? Right
         : Right.is(true) || Left.is(false)
             ? Left
             : asTest(infix(Left, "&&", Right, At));
}

Number either(const Number &Left, const Number &Right, Node At) {
  return Left.is(false) || Right.is(true) ? Right
         : Right.is(false) || Left.is(true)
             ? Left
             : asTest(infix(Left, "||", Right, At));
}

Number opposite(const Number &Test, Node At) {
  return Test.Constant
             ? truth(Test.is(false), At)
             : asTest({At.standIn("!") + operand(Test, Number::Prefix, At),
                       Number::Truth, Number::Prefix});
}

Number choose(const Number &Test, const Number &Then, const Number &Else,
              Node At) {
  if (Test.Constant || Then.Code.text() == Else.Code.text())
    return Test.is(false) ? Else : Then;
  Number Chosen = infix(Then, ":", Else, At);
  Chosen.Code =
      operand(Test, Number::Sum, At) + At.standIn(" ? ") + Chosen.Code;
  if (Then.Least && Else.Least)
    Chosen.Least = std::min(*Then.Least, *Else.Least);
  Chosen.Type = Then.Type == Else.Type ? Then.Type : nullptr;
  if (Then.Type != Else.Type || Then.Is != Else.Is || Then.Is == Number::Truth)
    Chosen.Is = Number::Untyped;
  return Chosen;
}

Number rounded(const Number &Operand, StringRef How, Node At) {
  Number Whole = Operand;
  Whole.Is = Number::Integer;
  Whole.Type = nullptr;
  if (Operand.Is != Number::Real)
    return Whole;
  Whole.Code = At.standIn(How == "trunc" ? "(long)(" : "(long)::" + How + "(") +
               Operand.Code + At.standIn(")");
  Whole.Binds = Number::Prefix;
  Whole.Negated = nullptr;
  if (Operand.Constant)
    Whole.Constant = How == "ceil"    ? std::ceil(*Operand.Constant)
                     : How == "floor" ? std::floor(*Operand.Constant)
                                      : std::trunc(*Operand.Constant);
  Whole.Least = Whole.Constant       ? Whole.Constant
                : Operand.Least >= 0 ? Known(0)
                                     : Known();
  return Whole;
}

} // namespace launchlint::python
