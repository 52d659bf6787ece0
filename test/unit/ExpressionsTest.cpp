// Random expressions, held against a plain evaluator that shares no code with
// the model.

#include "model/Linear.h"
#include "solve/Search.h"
#include "solve/Smt.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

using namespace launchlint;

namespace {

using Point = std::array<int, 3>;

/// An expression in the model, and the same as a C++ function.
struct Twin {
  Expr Model;
  std::function<int64_t(const Point &)> Plain;
};

class Generator {
public:
  explicit Generator(unsigned Seed) : Random(Seed) {
    for (Expr &Sym : Symbols)
      Sym = makeSymbol({.Kind = kind::Counter, .Domain = {Lowest, Highest}});
  }

  static constexpr int Lowest = -3, Highest = 8;
  std::array<Expr, 3> Symbols;

  Twin number(int Depth) {
    if (Depth == 0)
      return leaf();
    const Twin A = number(Depth - 1), B = number(pick(Depth));
    const int By = 1 + pick(7);
    auto Both = [&](Expr Model, auto Plain) -> Twin {
      return {wrap(Int32, Model), [=](const Point &P) {
                return static_cast<int32_t>(Plain(A.Plain(P), B.Plain(P)));
              }};
    };
    switch (pick(13)) {
    case 0:
      return Both(A.Model + B.Model, std::plus());
    case 1:
      return Both(A.Model - B.Model, std::minus());
    case 2:
      return Both(A.Model * B.Model, std::multiplies());
    case 3:
      return Both(A.Model / By, [=](int64_t X, int64_t) { return X / By; });
    case 4:
      return Both(A.Model % By, [=](int64_t X, int64_t) { return X % By; });
    case 5:
      return Both(apply(Op::Shl, A.Model, By * 4),
                  [=](int64_t X, int64_t) { return X * (1 << By * 4); });
    case 6:
      return Both(apply(Op::Shr, A.Model, By),
                  [=](int64_t X, int64_t) { return X >> By; });
    case 7:
      return Both(apply(Op::BitAnd, A.Model, B.Model), std::bit_and());
    case 8:
      return Both(apply(Op::BitXor, A.Model, B.Model), std::bit_xor());
    case 9:
      return Both(minimum(A.Model, B.Model),
                  [](int64_t X, int64_t Y) { return std::min(X, Y); });
    case 10:
      return Both(select(A.Model < B.Model, B.Model, A.Model),
                  [](int64_t X, int64_t Y) { return std::max(X, Y); });
    case 11:
      return Both(wrap({8, false}, A.Model),
                  [](int64_t X, int64_t) { return static_cast<uint8_t>(X); });
    default:
      const Twin Test = condition(Depth - 1);
      return {select(Test.Model, A.Model, B.Model), [=](const Point &P) {
                return Test.Plain(P) != 0 ? A.Plain(P) : B.Plain(P);
              }};
    }
  }

  Twin condition(int Depth) {
    const int Kind = pick(Depth == 0 ? 3 : 5);
    const Twin A = Kind < 3 ? number(Depth) : condition(Depth - 1);
    const Twin B = Kind < 3 ? number(pick(Depth + 1)) : condition(Depth - 1);
    const std::array Models{A.Model < B.Model, A.Model >= B.Model,
                            equal(A.Model, B.Model),
                            Kind < 3 ? Expr(0) : A.Model && B.Model,
                            Kind < 3 ? Expr(0) : A.Model || !B.Model};
    return {Models[Kind], [=](const Point &P) {
              const int64_t X = A.Plain(P), Y = B.Plain(P);
              return std::array{X < Y, X >= Y, X == Y, X != 0 && Y != 0,
                                X != 0 || Y == 0}[Kind];
            }};
  }

  Assignment at(const Point &P) const {
    Assignment Values;
    for (size_t I = 0; I < P.size(); ++I)
      Values.set(Symbols[I], P[I]);
    return Values;
  }

  Point anyPoint() { return {coordinate(), coordinate(), coordinate()}; }

private:
  int pick(int Count) { return static_cast<int>(Random() % Count); }
  int coordinate() { return Lowest + pick(Highest - Lowest + 1); }

  Twin leaf() {
    const int Which = pick(4), Value = pick(20) - 3;
    if (Which == 3)
      return {Value, [=](const Point &) { return Value; }};
    return {Symbols[Which], [=](const Point &P) { return P[Which]; }};
  }

  std::mt19937 Random;
};

bool holdsSomewhere(const Twin &Condition) {
  for (int X = Generator::Lowest; X <= Generator::Highest; ++X)
    for (int Y = Generator::Lowest; Y <= Generator::Highest; ++Y)
      for (int Z = Generator::Lowest; Z <= Generator::Highest; ++Z)
        if (Condition.Plain({X, Y, Z}) != 0)
          return true;
  return false;
}

TEST(Expressions, SimplifiedOnesEvaluateAsWritten) {
  for (unsigned Seed = 0; Seed < 3000; ++Seed) {
    const ExprArena Arena;
    Generator Make(Seed);
    const Twin Value = Make.number(4);
    for (int Trial = 0; Trial < 10; ++Trial) {
      const Point P = Make.anyPoint();
      ASSERT_TRUE(Make.at(P)[Value.Model] == Int(Value.Plain(P)))
          << "seed " << Seed << ": " << print(Value.Model);
      ASSERT_TRUE(Value.Model.range().contains(Value.Plain(P)))
          << "seed " << Seed;
    }
  }
}

TEST(Expressions, TheLinearFormHasTheSameValueUnlessItWraps) {
  int Compared = 0;
  for (unsigned Seed = 0; Seed < 3000; ++Seed) {
    const ExprArena Arena;
    Generator Make(Seed);
    const Twin Value = Make.number(3);
    const Point P = Make.anyPoint();
    const Assignment Values = Make.at(P);
    bool Wraps = false;
    walk(Value.Model, [&](Expr E) {
      Wraps |= E.op() == Op::Wrap && Values[E] != Values[E.operand(0)];
      return true;
    });
    if (Wraps)
      continue;
    const Linear Form = linearize(Value.Model, kind::Counter, {});
    ASSERT_TRUE(Values[Form.varyingPart() + Form.Constant] ==
                Int(Value.Plain(P)))
        << "seed " << Seed;
    ++Compared;
  }
  EXPECT_GT(Compared, 2000);
}

TEST(Search, AgreesWithTryingEveryPoint) {
  constexpr unsigned Conditions = 2000;
  unsigned Decided = 0;
  for (unsigned Seed = 0; Seed < Conditions; ++Seed) {
    const ExprArena Arena;
    Generator Make(Seed);
    const Twin Condition = Make.condition(3);
    Budget Work;
    const SearchResult Result = solve(Condition.Model, {}, Work);
    if (Result.Witness) {
      Point P{};
      for (size_t I = 0; I < P.size(); ++I)
        P[I] = static_cast<int>(Result.Witness->at(Make.Symbols[I]));
      ASSERT_NE(Condition.Plain(P), 0) << "seed " << Seed;
    } else if (Result.Impossible) {
      ASSERT_FALSE(holdsSomewhere(Condition)) << "seed " << Seed;
    }
    Decided += Result.Witness || Result.Impossible ? 1 : 0;
  }
  EXPECT_GT(Decided, Conditions * 95 / 100);
}

TEST(Search, Z3AgreesWithTryingEveryPoint) {
  constexpr unsigned Conditions = 600;
  const SmtSession Solver;
  unsigned Decided = 0;
  for (unsigned Seed = 0; Seed < Conditions; ++Seed) {
    const ExprArena Arena;
    Generator Make(Seed);
    const Twin Condition = Make.condition(3);
    Budget Work{.Left = 0}; // Nothing is left for the search by ranges.
    const SearchResult Result = decide(Condition.Model, {}, Work);
    if (Result.Witness || Result.Impossible) {
      ASSERT_EQ(Result.Witness.has_value(), holdsSomewhere(Condition))
          << "seed " << Seed << ": " << print(Condition.Model);
      ++Decided;
    }
  }
  EXPECT_GT(Decided, Conditions * 75 / 100);
}

TEST(Search, ProvesRowMajorBoundsForAllSizes) {
  const ExprArena Arena;
  auto Size = [] {
    return makeSymbol({.Kind = kind::Input, .Domain = {0, INT32_MAX}});
  };
  const Expr X = Size(), Y = Size(), Width = Size(), Height = Size();
  const Expr Inside = X < Width && Y < Height;
  Budget Work;
  EXPECT_TRUE(
      decide(Inside && Y * Width + X >= Width * Height, {}, Work).Impossible);
  EXPECT_TRUE(
      decide(Inside && Y * Height + X >= Width * Height, {}, Work).Witness);
}

TEST(Search, NeverChoosesAnOpaqueValue) {
  const ExprArena Arena;
  const Expr Unknown = makeOpaque({0, 100});
  const Expr Free = makeSymbol({.Kind = kind::Input, .Domain = {0, 100}});
  Budget Work;
  EXPECT_FALSE(findWitness(Unknown > 5, {}, Work));
  EXPECT_FALSE(isImpossible(Unknown > 5, {}, Work));
  EXPECT_TRUE(findWitness(Unknown > 5 || Free > 5, {}, Work));
}

} // namespace
