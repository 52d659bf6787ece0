#include "solve/SmtEncoding.h"

#include <map>

namespace launchlint {
namespace {

/// Two values that are no longer than this are combined bit by bit.
constexpr int MaxSplitBits = 12;
constexpr Int MaxShift = 64;

class Encoder {
public:
  Encoder(const Tape &T, Z3_context C, Z3_solver Solver)
      : T(T), C(C), Solver(Solver), Integers(Z3_mk_int_sort(C)),
        Numbers(T.size()), Truths(T.size()) {}

  std::vector<Z3_ast> run() {
    std::vector<Z3_ast> Symbols(T.variables().size());
    for (const auto [Slot, S] : llvm::enumerate(T.steps()))
      if (S.Operator == Op::Symbol)
        Symbols[S.Operands[0]] = number(Slot);
    for (const unsigned Slot : T.conditions())
      require(truth(Slot));
    return Symbols;
  }

private:
  using Binary = std::array<Z3_ast, 2>;

  void require(Z3_ast Holds) { Z3_solver_assert(C, Solver, Holds); }
  Z3_ast literal(Int Value) {
    return Z3_mk_numeral(C, toString(Value).c_str(), Integers);
  }
  Z3_ast plus(Binary Of) { return Z3_mk_add(C, 2, Of.data()); }
  Z3_ast minus(Binary Of) { return Z3_mk_sub(C, 2, Of.data()); }
  Z3_ast times(Binary Of) { return Z3_mk_mul(C, 2, Of.data()); }
  Z3_ast both(Binary Of) { return Z3_mk_and(C, 2, Of.data()); }
  Z3_ast isNegative(Z3_ast Value) { return Z3_mk_lt(C, Value, literal(0)); }
  Z3_ast negatedIf(Z3_ast When, Z3_ast Value) {
    return Z3_mk_ite(C, When, Z3_mk_unary_minus(C, Value), Value);
  }
  Z3_ast over(Z3_ast Value, Int By) { return Z3_mk_div(C, Value, literal(By)); }
  Z3_ast modulo(Z3_ast Value, Int By) {
    return Z3_mk_mod(C, Value, literal(By));
  }

  Z3_ast within(Z3_ast Value, const Range &R) {
    if (R.Lo > -Infinity)
      require(Z3_mk_ge(C, Value, literal(R.Lo)));
    if (R.Hi < Infinity)
      require(Z3_mk_le(C, Value, literal(R.Hi)));
    return Value;
  }
  Z3_ast fresh(const Range &R) {
    return within(Z3_mk_const(C, Z3_mk_int_symbol(C, Made++), Integers), R);
  }
  /// For an operand whose range the encoding relies on.
  Z3_ast bounded(unsigned Slot) {
    const Range R = T.rangeAt(Slot);
    Z3_ast Value = within(number(Slot), R);
    return R.isPoint() ? literal(R.Lo) : Value;
  }

  Z3_ast truth(unsigned Slot) {
    if (!Truths[Slot])
      Truths[Slot] = makeTruth(Slot);
    return Truths[Slot];
  }
  Z3_ast number(unsigned Slot) {
    if (!Numbers[Slot])
      Numbers[Slot] = makeNumber(Slot);
    return Numbers[Slot];
  }

  Z3_ast makeTruth(unsigned Slot) {
    const Tape::Step &S = T.steps()[Slot];
    const unsigned A = S.Operands[0], B = S.Operands[1];
    switch (S.Operator) {
    case Op::Less:
    case Op::Equal: {
      const Binary Of{number(A), number(B)};
      return (S.Operator == Op::Less ? Z3_mk_lt : Z3_mk_eq)(C, Of[0], Of[1]);
    }
    case Op::Not:
      return Z3_mk_not(C, truth(A));
    case Op::And:
      return both({truth(A), truth(B)});
    case Op::Or:
      return Z3_mk_or(C, 2, Binary{truth(A), truth(B)}.data());
    default:
      return Z3_mk_not(C, Z3_mk_eq(C, number(Slot), literal(0)));
    }
  }

  Z3_ast makeNumber(unsigned Slot) {
    const Tape::Step &S = T.steps()[Slot];
    const unsigned A = S.Operands[0], B = S.Operands[1];
    switch (S.Operator) {
    case Op::Literal:
      return literal(T.rangeAt(Slot).Lo);
    case Op::Symbol:
      return T.rangeAt(Slot).isPoint() ? literal(T.rangeAt(Slot).Lo)
                                       : fresh(T.rangeAt(Slot));
    case Op::Wrap:
      return wrapped(A, S.Type);
    case Op::Add:
      return plus({number(A), number(B)});
    case Op::Sub:
      return minus({number(A), number(B)});
    case Op::Mul:
      return times({number(A), number(B)});
    case Op::Div:
    case Op::Rem:
      return divided(A, B)[S.Operator == Op::Div ? 0 : 1];
    case Op::Shl:
    case Op::Shr:
      return shifted(S.Operator, A, B);
    case Op::BitAnd:
      return commonBits(A, B);
    case Op::BitOr:
    case Op::BitXor:
      return minus({plus({number(A), number(B)}),
                    times({literal(S.Operator == Op::BitOr ? 1 : 2),
                           commonBits(A, B)})});
    case Op::Min:
    case Op::Max: {
      const Binary Of{number(A), number(B)};
      return Z3_mk_ite(
          C, (S.Operator == Op::Min ? Z3_mk_lt : Z3_mk_gt)(C, Of[0], Of[1]),
          Of[0], Of[1]);
    }
    case Op::Select:
      return chosen(S);
    case Op::Label:
    case Op::Ratio:
      return fresh({});
    default:
      return Z3_mk_ite(C, truth(Slot), literal(1), literal(0));
    }
  }

  Z3_ast chosen(const Tape::Step &S) {
    Z3_ast Test = truth(S.Operands[0]);
    if (const Range Taken = T.rangeAt(S.Operands[0]); Taken.isPoint()) {
      require(Taken.Lo != 0 ? Test : Z3_mk_not(C, Test));
      return number(S.Operands[Taken.Lo != 0 ? 1 : 2]);
    }
    const Binary Arms{number(S.Operands[1]), number(S.Operands[2])};
    return Z3_mk_ite(C, Test, Arms[0], Arms[1]);
  }

  Z3_ast wrapped(unsigned Slot, IntType Type) {
    const Range Whole = Type.range();
    if (Whole.contains(T.rangeAt(Slot)))
      return bounded(Slot);
    return plus({modulo(minus({number(Slot), literal(Whole.Lo)}),
                        Whole.Hi - Whole.Lo + 1),
                 literal(Whole.Lo)});
  }

  /// The quotient and the remainder, as C++ has them. Z3 does better with the
  /// two tied by a product than with its own division.
  Binary divided(unsigned A, unsigned B) {
    const auto [Known, IsNew] = Divisions.try_emplace({A, B});
    if (!IsNew)
      return Known->second;
    Z3_ast Top = bounded(A), Bottom = bounded(B);
    Z3_ast Quotient = fresh({0, Infinity}), Rest = fresh({0, Infinity});
    auto Defines = [&](Z3_ast Dividend, Z3_ast Divisor) {
      return both(
          {Z3_mk_eq(C, Dividend, plus({times({Quotient, Divisor}), Rest})),
           Z3_mk_lt(C, Rest, Divisor)});
    };
    if (T.rangeAt(A).Lo >= 0 && T.rangeAt(B).Lo > 0) {
      require(Defines(Top, Bottom));
      return Known->second = {Quotient, Rest};
    }
    const Binary Negative{isNegative(Top), isNegative(Bottom)};
    Z3_ast Magnitudes =
        Defines(negatedIf(Negative[0], Top), negatedIf(Negative[1], Bottom));
    require(Z3_mk_or(
        C, 2, Binary{Z3_mk_eq(C, Bottom, literal(0)), Magnitudes}.data()));
    return Known->second = {
               negatedIf(Z3_mk_xor(C, Negative[0], Negative[1]), Quotient),
               negatedIf(Negative[0], Rest)};
  }

  /// One linear case for each distance.
  Z3_ast shifted(Op Direction, unsigned A, unsigned B) {
    const Range Distances = T.rangeAt(B).meet({0, MaxShift});
    Z3_ast Value = number(A), By = bounded(B);
    Z3_ast Result = Distances == T.rangeAt(B) ? nullptr : fresh({});
    for (Int Each = Distances.Hi; Each >= Distances.Lo; --Each) {
      Z3_ast Moved = Direction == Op::Shl
                         ? times({Value, literal(Int(1) << Each)})
                         : over(Value, Int(1) << Each);
      Result = Result
                   ? Z3_mk_ite(C, Z3_mk_eq(C, By, literal(Each)), Moved, Result)
                   : Moved;
    }
    return Result;
  }

  /// Each run of ones in the mask keeps the difference of two remainders.
  Z3_ast masked(Z3_ast Value, Int Mask) {
    if (Mask < 0)
      return minus({Value, masked(Value, ~Mask)});
    Z3_ast Kept = literal(0);
    while (Mask != 0) {
      const Int First = Mask & -Mask, End = (Mask + First) & ~Mask;
      Kept = plus({Kept, minus({modulo(Value, End), modulo(Value, First)})});
      Mask &= ~(End - 1);
    }
    return Kept;
  }

  Z3_ast commonBits(unsigned A, unsigned B) {
    const Range Left = T.rangeAt(A), Right = T.rangeAt(B);
    const Binary Of{bounded(A), bounded(B)};
    if (Left.isPoint() || Right.isPoint())
      return Right.isPoint() ? masked(Of[0], Right.Lo) : masked(Of[1], Left.Lo);
    const Range Result = applyToRanges(Op::BitAnd, {}, Left, Right, {});
    if (!Range{0, (1 << MaxSplitBits) - 1}.contains(Result))
      return fresh(Result);
    Z3_ast Sum = literal(0);
    for (Int Bit = 1; Bit <= Result.Hi; Bit *= 2) {
      auto IsSet = [&](Z3_ast Value) {
        return Z3_mk_ge(C, modulo(Value, 2 * Bit), literal(Bit));
      };
      Sum = plus({Sum, Z3_mk_ite(C, both({IsSet(Of[0]), IsSet(Of[1])}),
                                 literal(Bit), literal(0))});
    }
    return within(Sum, Result);
  }

  const Tape &T;
  Z3_context C;
  Z3_solver Solver;
  Z3_sort Integers;
  std::vector<Z3_ast> Numbers, Truths;
  std::map<std::pair<unsigned, unsigned>, Binary> Divisions;
  int Made = 0;
};

} // namespace

std::vector<Z3_ast> encode(const Tape &Narrowed, Z3_context Context,
                           Z3_solver Solver) {
  return Encoder(Narrowed, Context, Solver).run();
}

} // namespace launchlint
