#include "judge/Overrun.h"

#include "judge/Layout.h"

#include "llvm/ADT/DenseSet.h"

namespace launchlint {
namespace {

/// The buffer's own size bounds the first index, unless the array is a member.
/// A fixed first index, as in tile[0][i], is a way to walk the whole array, and
/// a member of one element stands for as many as were allocated.
llvm::ArrayRef<Subscript> innerSubscripts(const Access &Use) {
  const llvm::ArrayRef<Subscript> All = Use.Subscripts;
  if (All.empty() || (All.size() > 1 && All.front().Index.constant()))
    return {};
  return All.drop_front(All.front().OfMember && All.front().Bound > 1 ? 0 : 1);
}

Expr leavesRow(const Subscript &Inner) {
  return !within(Inner.Index, {0, Int(Inner.Bound) - 1});
}

/// Reading element i + 1 is in order for a table of n + 1 offsets, and further
/// ahead for an input that is known to be longer than the output.
bool forwardNeighbourIsMeant(const Access &Use, const Kernel &K,
                             llvm::ArrayRef<AxisPosition> Positions,
                             const Contract &A, const Assignment &S) {
  if (llvm::none_of(Positions,
                    [](const AxisPosition &P) { return P.Shift > 0; }))
    return false;
  Int Furthest = 0, Nearest = 0;
  for (const Access &Other : K.Accesses) {
    if (Other.Target != Use.Target)
      continue;
    for (const AxisPosition &P : positionsOf(Other, A, S)) {
      Furthest = std::max(Furthest, P.Shift);
      Nearest = std::min(Nearest, P.Shift);
    }
  }
  if (Nearest < 0)
    return false;
  // Without a read of its own element, the thread's data simply starts later.
  bool ReadsOwn = llvm::any_of(K.Accesses, [&](const Access &Other) {
    return Other.Target == Use.Target &&
           llvm::all_of(positionsOf(Other, A, S),
                        [](const AxisPosition &P) { return P.Shift == 0; });
  });
  return Furthest > 1 || !ReadsOwn ||
         (Use.Type == Element::Integer && Use.Bytes >= 4);
}

/// `column < rows * columns` holds for the extra threads of a grid over the
/// columns as soon as there are two rows.
bool isMultipleOfExtent(Expr Test, const Contract &A) {
  const Expr Limit = Test.op() == Op::Less ? Test.operand(1).bare() : Expr();
  if (!Limit.valid() || Limit.op() != Op::Mul || Limit.has(kind::Varying))
    return false;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (A.axis(Axis) &&
        !Test.has(kind::Counter | (kind::BlockIdx & ~kind::blockIdx(Axis))) &&
        llvm::is_contained({Limit.operand(0).bare(), Limit.operand(1).bare()},
                           A.axis(Axis)->Extent.bare()) &&
        A.alwaysEqual(linearize(Test.operand(0), kind::Varying, {})
                          .coefficientOf(A.launch().BlockIdx[Axis]),
                      A.axis(Axis)->PerBlock))
      return true;
  return false;
}

/// A guard that allows a margin beyond the extent shows that the buffer is
/// padded. Returns the last position that may then exist, or else 0.
Expr lastOfMargin(const Access &Use, unsigned Axis, const Contract &A,
                  const Assignment &S) {
  const Expr Extent = A.axis(Axis)->Extent;
  ExprSet Guards;
  for (const Access &Other : A.launch().Body->Accesses)
    if (Other.Target == Use.Target && Other.Guard.has(kind::blockIdx(Axis)))
      Guards.insert(Other.Guard);
  for (Expr Guard : Guards)
    for (const UpperBound &Bound : upperBounds(Guard))
      if (Bound.Value.has(kind::blockIdx(Axis)) &&
          contains(Bound.Written, Extent) &&
          !isMultipleOfExtent(Bound.Value < Bound.Written, A) &&
          // In items, not in bytes as a test of pointers is.
          S.holds(linearize(Bound.Value, kind::Varying, S)
                      .coefficientOf(A.launch().BlockIdx[Axis]) <=
                  A.axis(Axis)->PerBlock) &&
          S.holds(Bound.Written > Extent + 1))
        return maximum(Bound.Limit,
                       A.launch().Grid[Axis] * A.axis(Axis)->PerBlock) -
               1;
  return 0;
}

std::optional<Overrun> findAlongAxes(const Access &Use, Contract &A,
                                     const Assignment &S) {
  const std::vector<AxisPosition> Positions = positionsOf(Use, A, S);
  Expr Own = 0, Reached = 0, Last = 0, Inside = 1;
  for (const AxisPosition &P : Positions) {
    const GridAxis &Axis = *A.axis(P.Axis);
    Expr End =
        Axis.Extent -
        (Axis.MayIncludeEnd && Use.Guard.has(kind::blockIdx(P.Axis)) ? 0 : 1);
    End = maximum(End, lastOfMargin(Use, P.Axis, A, S));

    Own = Own + (P.Position + std::min<Int>(P.Shift, 0)) * P.Stride;
    Reached = Reached + (P.Position + P.Shift) * P.Stride;
    Last = Last + End * P.Stride;
    Inside = Inside && P.Position <= End;
  }
  if (Positions.empty())
    return std::nullopt;
  auto Try = [&](Expr Fault, bool Neighbour,
                 bool Before) -> std::optional<Overrun> {
    Fault = Use.Guard && Fault;
    std::optional<Assignment> Found = A.findThreadIn(S, Fault);
    if (!Found)
      return std::nullopt;
    return Overrun{
        &Use,    std::move(*Found),   Fault,  Last + Positions.back().Stride,
        Reached, /*Allocated=*/false, Before, Neighbour};
  };
  if (std::optional<Overrun> Surplus = Try(Own > Last, false, false))
    return Surplus;
  // A caller that moved the pointer forward has left room before it.
  if (std::optional<Overrun> Early =
          Try(Reached < 0 && Use.Offset < 0, true, true))
    return Early;
  std::optional<Overrun> Late = Try(Inside && Reached > Last, true, false);
  if (Late && forwardNeighbourIsMeant(Use, *A.launch().Body, Positions, A, S))
    return std::nullopt;
  return Late;
}

/// The thread's item along an axis, as the index itself computes it: a bound on
/// an equal expression would not narrow the ranges of this one.
Expr itemAlong(unsigned Axis, const Access &Use, const Contract &A,
               const Assignment &S) {
  const Launch &L = A.launch();
  const Expr PerBlock = A.axis(Axis)->PerBlock;
  Expr Item;
  bool StepsAlike = false;
  walk(Use.Offset, [&](Expr E) {
    if (Item.valid() || !E.has(kind::blockIdx(Axis)) || !E.has(kind::ThreadIdx))
      return false;
    const Linear Form = linearize(E, kind::Varying, S);
    const Expr PerThread = Form.coefficientOf(L.ThreadIdx[Axis]);
    StepsAlike |=
        !PerThread.is(0) && A.alwaysEqual(Form.coefficientOf(L.BlockIdx[Axis]),
                                          PerThread * L.Block[Axis]);
    Expr Reach = 0;
    for (const Term &T : Form.Terms)
      if (T.Atom != L.BlockIdx[Axis])
        Reach = Reach + T.Atom * T.Coefficient;
    if (Form.Constant.is(0) &&
        A.alwaysEqual(Form.coefficientOf(L.BlockIdx[Axis]), PerBlock) &&
        Range{0, S.at(PerBlock) - 1}.contains(
            boundWhere(Reach, A.started(), S)))
      Item = E;
    return true;
  });
  // Not if the blocks are reordered, or their threads share one item's work.
  if (!Item.valid() && StepsAlike && A.alwaysEqual(PerBlock, L.Block[Axis]))
    return L.BlockIdx[Axis] * L.Block[Axis] + L.ThreadIdx[Axis];
  return Item;
}

/// A thread's item, and the rounded-up division that made more of them.
struct RoundedItem {
  Expr Item;
  GridAxis Axis;
};

/// For a grid of `ceil(w / 32) * ceil(h / 8)` blocks on one axis, which the
/// kernel takes apart again: `blockIdx.x % ceil(w / 32) * 32 + threadIdx.x`.
std::vector<RoundedItem> foldedItems(const Access &Use, const Contract &A) {
  std::vector<RoundedItem> Items;
  walk(Use.Offset, [&](Expr E) {
    if (E.op() != Op::Add || !E.has(kind::BlockIdx) || !E.has(kind::ThreadIdx))
      return E.has(kind::BlockIdx);
    const Linear Form = linearize(E, kind::Varying, {});
    for (const Term &T : Form.Terms) {
      if (Form.Terms.size() != 2 || !Form.Constant.is(0) ||
          T.Atom.op() != Op::Rem ||
          T.Atom.operand(0).bare().op() != Op::Symbol ||
          !T.Atom.has(kind::BlockIdx))
        continue;
      if (const std::optional<GridAxis> Axis =
              findGridAxis(T.Atom.operand(1), A);
          Axis && Axis->RoundsUp &&
          A.alwaysEqual(Axis->PerBlock, T.Coefficient) &&
          isSubset(A.sizesIn(Axis->Extent), A.sizesIn(volume(A.launch().Grid))))
        Items.push_back({E, *Axis});
    }
    return true;
  });
  return Items;
}

/// For an index that is taken apart and put together again: a thread past the
/// extent gets further than any thread within it.
std::optional<Overrun> findBeyondValidThreads(const RoundedItem &Rounded,
                                              const Access &Use, Contract &A,
                                              const Assignment &S) {
  const auto &[Item, Axis] = Rounded;
  if (!Item.valid() || !Axis.RoundsUp || !S[Axis.Extent])
    return std::nullopt;
  const Expr Surplus = Item >= Axis.Extent + (Axis.MayIncludeEnd ? 1 : 0);
  std::optional<Assignment> Extra = A.findThreadIn(S, Use.Guard && Surplus);
  if (!Extra)
    return std::nullopt;
  startOpenLoops(*Extra, Use.Offset);
  if (!(*Extra)[Use.Offset])
    return std::nullopt;
  const Expr Valid = A.started() && Use.Guard && !Surplus;
  std::optional<Assignment> Top =
      findGreatest(Use.Offset, Valid, S, A.budget());
  if (!Top || !(*Top)[Use.Offset])
    return std::nullopt;
  const Expr Extent = Top->at(Use.Offset) + Use.Bytes;
  const Expr Fault = Use.Guard && Surplus && Use.Offset >= Extent;
  std::optional<Assignment> Found = A.findThreadIn(S, Fault);
  // The buffer is as long as the furthest access of any valid thread needs.
  if (!Found ||
      llvm::any_of(A.launch().Body->Accesses, [&](const Access &Other) {
        return Other.Target == Use.Target &&
               !isImpossible(A.started() && Other.Guard && !Surplus &&
                                 Other.Offset >= Extent,
                             S, A.budget());
      }))
    return std::nullopt;
  return Overrun{&Use, std::move(*Found), Fault, Extent, Use.Offset};
}

/// The tests that may stop a grid's extra threads. One such as `i >= first`
/// lets more threads through the further they are.
Expr stoppingTests(Expr Guard, const Contract &A) {
  ExprList Parts = conjuncts(Guard);
  llvm::erase_if(Parts, [&](Expr Part) {
    return isMultipleOfExtent(Part, A) ||
           (Part.op() == Op::Not && Part.operand(0).op() == Op::Less &&
            !Part.operand(0).operand(1).has(kind::Varying));
  });
  return allOf(Parts);
}

/// The guard tests one of several inputs that an axis is sized from. Then it
/// gives the buffer's size, and the axis only that of the work.
bool guardsAnotherSize(const Access &Use, const Contract &A) {
  if (!A.boundsFollowShape(stoppingTests(Use.Guard, A), kind::BlockIdx))
    return true;
  // With no extra blocks, a step of a whole grid leads to the next row.
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (A.axis(Axis) && !A.axis(Axis)->RoundsUp &&
        Use.Offset.has(kind::gridDim(Axis)) &&
        !Use.Guard.has(kind::blockIdx(Axis)) && Use.Offset.has(kind::Counter))
      return true;
  for (const UpperBound &Bound : upperBounds(Use.Guard))
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      if (!A.axis(Axis) || !Bound.Value.has(kind::blockIdx(Axis)))
        continue;
      // A kernel that strides over the grid is not as long as the grid.
      if (Bound.Value.has(kind::gridDim(Axis)) &&
          Bound.Limit == Bound.Written &&
          (Use.Type != Element::Aggregate || Use.Bytes <= 4) &&
          (Bound.Limit.has(kind::Input) ||
           !A.alwaysEqual(Bound.Limit, A.axis(Axis)->Extent)) &&
          (Bound.Limit.bare() != A.axis(Axis)->Extent.bare() ||
           (Use.Offset.has(kind::GridDim) && !A.axis(Axis)->RoundsUp)) &&
          contains(Use.Offset, Bound.Value.bare()))
        return true;
      const ExprSet Tested = inputsOf(Bound.Limit),
                    Sizing = inputsOf(A.axis(Axis)->Extent);
      // A table of a fixed size, in a kernel that guards its data otherwise.
      if (Bound.Limit.constant() &&
          llvm::any_of(A.launch().Body->Accesses,
                       [&](const Access &Other) {
                         return Other.Target != Use.Target &&
                                intersects(inputsOf(Other.Guard), Sizing);
                       }) &&
          !intersects(inputsOf(Use.Guard), Sizing))
        return true;
      if (!Tested.empty() && Tested.size() < Sizing.size() &&
          isSubset(Tested, Sizing))
        return true;
    }
  return false;
}

/// The host has tested a side of the object that holds this buffer against the
/// rounded-up extent, perhaps only if there is such an object.
bool isStatedToBePadded(const Access &Use, const Contract &A) {
  const Expr Base = Use.Target->Base;
  const Buffer *Owner =
      Base.op() == Op::Symbol ? Base.symbol().HeldIn : nullptr;
  bool Is = false;
  walk(A.reached(), [&](Expr Test) {
    if (Owner && Test.op() == Op::Not && Test.operand(0).op() == Op::Less) {
      const Expr Side = Test.operand(0).operand(0).bare(),
                 Least = Test.operand(0).operand(1);
      Is |= Side.op() == Op::Symbol && Side.symbol().HeldIn == Owner &&
            powerOfTwoIn(Least) > 1 &&
            intersects(inputsOf(Least), A.shapeInputs());
    }
    return Test.op() == Op::And || Test.op() == Op::Or;
  });
  return Is;
}

/// The kernel is told how many tiles there are, and strides by that number. So
/// each row holds whole tiles.
bool isLaidOutInTiles(const Access &Use, const Contract &A) {
  return !Use.Offset.has(kind::GridDim) &&
         llvm::any_of(std::array{0U, 1U, 2U}, [&](unsigned Axis) {
           return A.axis(Axis) && A.axis(Axis)->RoundsUp &&
                  A.axis(Axis)->Quotient.has(kind::Input) &&
                  Use.Offset.has(kind::blockIdx(Axis)) &&
                  llvm::any_of(linearize(Use.Offset, kind::Varying, {}).Terms,
                               [&](const Term &T) {
                                 return contains(T.Coefficient,
                                                 A.axis(Axis)->Quotient.bare());
                               });
         });
}

bool isLinearInBlocks(const Access &Use, const Assignment &S) {
  return llvm::all_of(
      linearize(Use.Offset, kind::Varying, S).Terms, [](const Term &T) {
        return T.Atom.op() == Op::Symbol || !T.Atom.has(kind::BlockIdx);
      });
}

} // namespace

Expr leavesInnerArray(const Access &Use) {
  Expr Outside = 0;
  for (const Subscript &Inner : innerSubscripts(Use))
    Outside = Outside || leavesRow(Inner);
  return Outside;
}

Expr leavesAllocation(const Access &Use) {
  return Use.Guard &&
         (Use.Offset < 0 || Use.Offset + Use.Bytes > Use.Target->Bytes ||
          leavesInnerArray(Use));
}

bool overflows(llvm::ArrayRef<Expr> Values, const Assignment &Scenario) {
  bool Does = false;
  walk(Values, [&](Expr E) {
    Does |= E.op() == Op::Wrap && E.node()->Type.Bits >= 32 &&
            Scenario.holds(E.operand(0) > E.node()->Type.range().Hi);
    return !Does && E.has(kind::Input);
  });
  return Does;
}

std::optional<Overrun> findInAllocation(const Access &Use, Contract &A,
                                        const Assignment &Scenario) {
  Overrun Past{.Use = &Use,
               .Extent = Use.Target->Bytes,
               .Offset = Use.Offset,
               .Allocated = true};
  auto Finds = [&](Expr Outside) {
    Past.Fault = Use.Guard && Outside;
    std::optional<Assignment> Found = A.findThreadIn(Scenario, Past.Fault);
    if (!Found || overflows(Use.Offset, *Found))
      return false;
    Past.Values = std::move(*Found);
    return true;
  };
  if (Finds(Use.Offset + Use.Bytes > Past.Extent))
    return Past;
  if (Past.BeforeStart = Finds(Use.Offset < 0); Past.BeforeStart)
    return Past;
  for (const Subscript &Inner : innerSubscripts(Use))
    if (Past.Dimension = Inner; Finds(leavesRow(Inner)))
      return Past;
  return std::nullopt;
}

Expr passesExtents(const Access &Use, Contract &A) {
  const Assignment &S = A.fullScenarios().front();
  Expr Outside = Use.Offset < 0;
  Kinds Measured = 0;
  if (Use.Offset.has(kind::BlockIdx) && !guardsAnotherSize(Use, A)) {
    for (const AxisPosition &P : positionsOf(Use, A, S)) {
      Outside = Outside || P.Position + P.Shift >= A.axis(P.Axis)->Extent;
      Measured |= kind::blockIdx(P.Axis);
    }
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      if (!A.axis(Axis) || !Use.Offset.has(kind::blockIdx(Axis) & ~Measured))
        continue;
      if (const Expr Item = itemAlong(Axis, Use, A, S); Item.valid()) {
        Outside = Outside || Item >= A.axis(Axis)->Extent;
        Measured |= kind::blockIdx(Axis);
      }
    }
    for (const auto &[Item, Axis] : foldedItems(Use, A)) {
      Outside = Outside || Item >= Axis.Extent;
      Measured |= Item.node()->Contains & kind::BlockIdx;
    }
  }
  // `i <= n` alone does not say whether element n exists.
  const bool IncludesEnd =
      llvm::any_of(upperBounds(Use.Guard), [&](const UpperBound &Bound) {
        return Bound.Limit != Bound.Written && !Bound.Written.constant() &&
               Bound.Value.has(Use.Offset.node()->Contains & kind::Varying);
      });
  if (Measured == 0 && (IncludesEnd || !layoutOf(Use, A, S).Complete))
    return {};
  return Use.Guard && Outside;
}

std::optional<Overrun> findPastExtents(const Access &Use, Contract &A,
                                       const Assignment &Scenario) {
  if (!Use.Offset.has(kind::BlockIdx) || guardsAnotherSize(Use, A) ||
      isStatedToBePadded(Use, A) || isLaidOutInTiles(Use, A))
    return std::nullopt;
  if (isLinearInBlocks(Use, Scenario))
    return findAlongAxes(Use, A, Scenario);
  std::vector<RoundedItem> Items = foldedItems(Use, A);
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (A.axis(Axis) && A.axis(Axis)->RoundsUp &&
        Scenario[A.axis(Axis)->Extent] && Use.Offset.has(kind::blockIdx(Axis)))
      Items.push_back({itemAlong(Axis, Use, A, Scenario), *A.axis(Axis)});
  for (const RoundedItem &Each : Items)
    if (std::optional<Overrun> Found =
            findBeyondValidThreads(Each, Use, A, Scenario))
      return Found;
  return std::nullopt;
}

std::vector<const Access *> distinctAccesses(const Kernel &K) {
  std::vector<const Access *> Distinct;
  llvm::DenseSet<
      std::tuple<const Buffer *, Expr, Expr, Expr, unsigned, unsigned>>
      Seen;
  for (bool Writes : {true, false})
    for (const Access &Use : K.Accesses)
      if (Use.writes() == Writes && Use.Where.valid() &&
          Seen.insert({Use.Target, Use.Offset, Use.Guard, leavesInnerArray(Use),
                       Use.Bytes, Use.Alignment})
              .second)
        Distinct.push_back(&Use);
  return Distinct;
}

} // namespace launchlint
