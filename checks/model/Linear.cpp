#include "model/Linear.h"

#include <numeric>

#include "llvm/ADT/STLExtras.h"

namespace launchlint {
namespace {

Linear scaled(Linear Form, Expr Factor) {
  for (Term &T : Form.Terms)
    T.Coefficient = T.Coefficient * Factor;
  Form.Constant = Form.Constant * Factor;
  return Form;
}

Linear sum(Linear Left, const Linear &Right) {
  for (const Term &Added : Right.Terms) {
    Term *Same = llvm::find_if(
        Left.Terms, [&](const Term &T) { return T.Atom == Added.Atom; });
    if (Same == Left.Terms.end())
      Left.Terms.push_back(Added);
    else
      Same->Coefficient = Same->Coefficient + Added.Coefficient;
  }
  Left.Constant = Left.Constant + Right.Constant;
  return Left;
}

struct Linearizer {
  llvm::function_ref<bool(Expr)> Varies;
  const Assignment &Known;
  llvm::SmallDenseMap<Expr, Linear, 16> Done{};

  Linear of(Expr E) {
    if (!Varies(E))
      return {{}, E};
    if (auto Found = Done.find(E); Found != Done.end())
      return Found->second;
    Linear Form = ofOperator(E);
    Done[E] = Form;
    return Form;
  }

  Linear ofOperator(Expr E) {
    Expr A = E.operand(0), B = E.operand(1);
    switch (E.op()) {
    case Op::Label:
    case Op::Wrap:
      return of(A);
    case Op::Add:
    case Op::Sub: {
      Linear Left = of(A);
      return sum(Left, scaled(of(B), E.op() == Op::Add ? 1 : -1));
    }
    case Op::Mul:
      if (!Varies(A))
        return scaled(of(B), A);
      if (!Varies(B))
        return scaled(of(A), B);
      break;
    case Op::Shl:
      if (!Varies(B))
        return scaled(of(A), apply(Op::Shl, 1, B));
      break;
    case Op::Select:
      if (Known[A])
        return of(Known.holds(A) ? B : E.operand(2));
      break;
    default:
      break;
    }
    return {{{E, 1}}, 0};
  }
};

} // namespace

Expr Linear::coefficientOf(Expr Atom) const {
  const Term *Found =
      llvm::find_if(Terms, [&](const Term &T) { return T.Atom == Atom; });
  return Found == Terms.end() ? 0 : Found->Coefficient;
}

Expr Linear::varyingPart() const {
  Expr Sum = 0;
  for (const Term &T : Terms)
    Sum = Sum + T.Atom * T.Coefficient;
  return Sum;
}

Linear linearize(Expr E, llvm::function_ref<bool(Expr)> Varies,
                 const Assignment &Known) {
  Linear Form = Linearizer{Varies, Known}.of(E);
  llvm::erase_if(Form.Terms, [](const Term &T) { return T.Coefficient.is(0); });
  return Form;
}

Linear linearize(Expr E, Kinds Varying, const Assignment &Known) {
  return linearize(E, [&](Expr Part) { return Part.has(Varying); }, Known);
}

ExprSet operandsIn(llvm::ArrayRef<Expr> Values, Kinds Mask) {
  ExprSet Operands, Pending(Values.begin(), Values.end());
  for (size_t Done = 0; Done < Pending.size(); ++Done) {
    const Expr E = Pending[Done];
    if (!E.valid() || !E.has(Mask))
      continue;
    if (E.op() == Op::Symbol)
      Operands.insert(E);
    for (unsigned I = E.op() == Op::Select ? 1 : 0; I < 3; ++I)
      Pending.insert(E.operand(I));
  }
  return Operands;
}

/// The divisor in a test such as `Value % 4 == 0` or `!(Value & 3)`, or 1.
static int64_t testedMultiple(Expr Value, Expr Test) {
  int64_t Found = 1;
  walk(Test, [&](Expr E) {
    if ((E.op() != Op::Rem && E.op() != Op::BitAnd) ||
        E.operand(0).bare() != Value || !E.operand(1).constant())
      return true;
    const Int Divisor = *E.operand(1).constant() + Int{E.op() == Op::BitAnd};
    auto HoldsAt = [&](Int Rest) {
      Substitution Fixed;
      Fixed.replace(E, Rest);
      return !Fixed(Test).is(0);
    };
    if (Range{2, INT32_MAX}.contains(Divisor) &&
        (E.op() == Op::Rem || isPowerOfTwo(Divisor)) && HoldsAt(0) &&
        !HoldsAt(1) && !HoldsAt(Divisor - 1))
      Found = static_cast<int64_t>(Divisor);
    return true;
  });
  return Found;
}

int64_t multipleIn(Expr Value, Expr Given, int Depth) {
  Value = Value.bare();
  if (const std::optional<Int> Fixed = Value.constant())
    return Range{-INT32_MAX, INT32_MAX}.contains(*Fixed)
               ? std::abs(static_cast<int64_t>(*Fixed))
               : 1;
  auto Of = [&](unsigned I) {
    return multipleIn(Value.operand(I), Given, Depth + 1);
  };
  auto Times = [](Int A, Int B) {
    return static_cast<int64_t>(A * B <= INT32_MAX ? A * B : A);
  };
  int64_t Own = 1;
  switch (Depth > 8 ? Op::Symbol : Value.op()) {
  case Op::Mul:
    Own = Times(Of(0), Of(1));
    break;
  case Op::Add:
  case Op::Sub:
  case Op::Min:
  case Op::Max:
    Own = std::gcd(Of(0), Of(1));
    break;
  case Op::Select:
    Own = std::gcd(Of(1), Of(2));
    break;
  default:
    Own = static_cast<int64_t>(powerOfTwoIn(Value));
  }
  for (const Expr Test : conjuncts(Given))
    if (const int64_t Tested = testedMultiple(Value, Test); Tested > 1)
      Own = Times(Own, Tested / std::gcd(Own, Tested));
  return Own;
}

Int powerOfTwoIn(Expr Value, int Depth) {
  constexpr Int Enough = 256;
  if (std::optional<Int> Known = Value.constant())
    return *Known == 0 ? Enough : std::min(*Known & -*Known, Enough);
  auto Of = [&](unsigned I) {
    return powerOfTwoIn(Value.operand(I), Depth + 1);
  };
  switch (Depth > 12 ? Op::Symbol : Value.op()) {
  case Op::Label:
  case Op::Wrap:
    return Of(0);
  case Op::Add:
  case Op::Sub:
    return std::min(Of(0), Of(1));
  case Op::Mul:
    return std::min(Of(0) * Of(1), Enough);
  case Op::Shl:
    return std::min(Of(0) << std::clamp<Int>(Value.operand(1).range().Lo, 0, 8),
                    Enough);
  case Op::BitAnd:
    return std::max(Of(0), Of(1));
  case Op::Select:
    return std::min(Of(1), Of(2));
  default:
    return 1;
  }
}

std::vector<UpperBound> upperBounds(Expr Guard, Kinds Varying) {
  std::vector<UpperBound> Bounds;
  const ExprList Parts = conjuncts(Guard);
  for (Expr Part : llvm::reverse(Parts)) {
    bool Inclusive = Part.op() == Op::Not;
    Expr Test = Inclusive ? Part.operand(0) : Part;
    if (Test.op() != Op::Less)
      continue;
    Expr Value = Test.operand(Inclusive ? 1 : 0);
    Expr Limit = Test.operand(Inclusive ? 0 : 1);
    if (Value.has(Varying) && !Limit.has(Varying))
      Bounds.push_back({Value, Inclusive ? Limit + 1 : Limit, Limit});
  }
  return Bounds;
}

} // namespace launchlint
