// The interpreter's parts that need no IR: the store, branches and loops.

#include "exec/Arithmetic.h"
#include "exec/Flow.h"
#include "exec/Recurrence.h"

#include <gtest/gtest.h>

namespace launchlint {
namespace {

constexpr ScalarType IntScalar{Element::Integer, Int32};

class Store : public testing::Test {
protected:
  Expr read(Expr Offset) {
    return Mem.read(Path.Now, Object, Offset, IntScalar,
                    [] { return std::string(); });
  }
  Expr write(Expr Offset, Expr Value) {
    Mem.write(Path.Now, Object, Offset, IntScalar, Value);
    return 0;
  }
  Int with(Int Value, Expr E) const {
    Assignment Values;
    Values.set(N, Value);
    return Values[E].value_or(-1);
  }

  ExprArena Arena;
  Program Model;
  llvm::StringSet<> Untraced;
  Memory Mem{Model, Untraced};
  Flow Path{Mem};
  const Buffer &Object = Mem.create("v", Space::HostStack, Content::Undefined);
  const Expr N =
      makeSymbol({.Kind = kind::Input, .Name = "n", .Domain = {0, 1000}});
};

TEST_F(Store, ReadsATableAtAVaryingIndex) {
  write(0, 10);
  write(4, 20);
  EXPECT_EQ(with(3, read(N % 2 * 4)), 20);
  EXPECT_EQ(with(8, read(N % 2 * 4)), 10);
}

TEST_F(Store, AWriteAtAVaryingIndexLosesTheObject) {
  write(0, 10);
  write(N * 4, 20);
  EXPECT_TRUE(read(0).has(kind::Opaque));
  EXPECT_EQ(read(0), read(0));
}

TEST_F(Store, AWriteThatOverlapsLosesTheValue) {
  write(0, 10);
  write(2, 20);
  EXPECT_TRUE(read(0).has(kind::Opaque));
}

TEST_F(Store, BranchesMeetInOneValue) {
  Path.branch(N < 5, [&] { return write(0, 1); }, [&] { return write(0, 2); });
  EXPECT_EQ(with(4, read(0)), 1);
  EXPECT_EQ(with(5, read(0)), 2);
  EXPECT_TRUE(Path.condition().is(1));
}

TEST_F(Store, AnAbortedArmBecomesACondition) {
  Path.branch(
      N < 5, [&] { return Path.abort(), Expr(0); }, [] { return Expr(0); });
  EXPECT_EQ(with(4, Path.condition()), 0);
  EXPECT_EQ(with(5, Path.condition()), 1);
}

TEST_F(Store, AJumpKeepsItsStateUntilItArrives) {
  std::vector<Jump> Waiting;
  write(0, 1);
  Path.branch(
      N < 5, [&] { return Path.jump(Waiting, {}), Expr(0); },
      [] { return Expr(0); });
  write(0, 2);
  Path.resume(std::move(Waiting));
  EXPECT_EQ(with(4, read(0)), 1);
  EXPECT_EQ(with(5, read(0)), 2);
}

TEST_F(Store, ALoopsTripsFollowFromOneIteration) {
  Recurrence Steps(ExprArena::nextId(), /*TestsFirst=*/true);
  Carried &Index = Steps.Changing.emplace_back(
      Carried{{Object.Id, 0, 3, IntScalar}, makeOpaque(Int32.range())});
  write(0, Index.Head + 4);
  Steps.findRule(Index, Path.Now, "i");
  Steps.Repeats = Index.Head < N;
  for (Int Limit = 0; Limit < 20; ++Limit) {
    Int Trips = 0;
    for (Int I = 3; I < Limit; I += 4)
      ++Trips;
    EXPECT_EQ(with(Limit, Steps.countTrips()), Trips);
  }
}

TEST_F(Store, AQuotientOfRealsIsCutOnlyWhenItBecomesAnInteger) {
  Arithmetic Math(Mem);
  const ir::Type Real{.Is = ir::Type::Real},
      Whole{.Is = ir::Type::Integer, .Width = Int32};
  const Expr Third =
      Math.onReals(Op::Div, Math.convert(N, Whole, Real), Math.real(3));
  EXPECT_EQ(with(5, Math.convert(Third, Real, Whole)), 1);
  EXPECT_EQ(with(5, Math.convert(Math.onReals(Op::Mul, Third, Math.real(6)),
                                 Real, Whole)),
            10);
}

} // namespace
} // namespace launchlint
