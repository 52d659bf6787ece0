#include "judge/Layout.h"

#include "llvm/ADT/STLExtras.h"

namespace launchlint {
namespace {

/// For a handful of elements, where std::stable_sort's buffer is waste.
template <typename Items, typename Order>
void sortStably(Items &All, Order Before) {
  for (auto Next = All.begin(); Next != All.end(); ++Next)
    std::rotate(std::upper_bound(All.begin(), Next, *Next, Before), Next,
                Next + 1);
}

/// Takes the coordinate's terms out of \p Index if they all appear there with
/// one factor, which is then its stride.
Expr extractStride(Linear &Index, const Linear &Parts,
                   const Assignment &Scenario, bool &IsMirrored) {
  const Term *Unit = llvm::find_if(
      Parts.Terms, [&](const Term &T) { return T.Coefficient.is(1); });
  if (Parts.Terms.empty())
    return {};
  if (Unit == Parts.Terms.end())
    Unit = Parts.Terms.begin();
  Expr Stride = Index.coefficientOf(Unit->Atom);
  if (!Unit->Coefficient.is(1))
    Stride = Stride / Unit->Coefficient;
  const Int Sign = Scenario.holds(Stride < 0) ? -1 : 1;
  IsMirrored = Sign < 0;
  if (!Scenario.holds(Stride * Sign > 0) ||
      !llvm::all_of(Parts.Terms, [&](const Term &T) {
        return Scenario.holds(
            T.Coefficient > 0 &&
            equal(Index.coefficientOf(T.Atom), T.Coefficient * Stride));
      }))
    return {};
  llvm::erase_if(Index.Terms, [&](const Term &T) {
    return !Parts.coefficientOf(T.Atom).is(0);
  });
  return IsMirrored ? 0 - Stride : Stride;
}

/// The quotient, as the other factor where the product shows one.
Expr withoutFactor(Expr Product, Expr Factor) {
  const Expr Bare = Product.bare();
  for (unsigned I = 0; Bare.op() == Op::Mul && I < 2; ++I)
    if (Bare.operand(I).bare() == Factor.bare())
      return Bare.operand(1 - I);
  return Product / Factor;
}

Layout readLayout(Linear Index, llvm::ArrayRef<UpperBound> Bounds,
                  Kinds Varying, const Assignment &Scenario) {
  struct Candidate {
    Linear Parts;
    Coordinate Found;
  };
  std::vector<Candidate> Candidates;
  auto Offer = [&](Expr Value, Expr Extent) {
    Linear Parts = linearize(Value, Varying, Scenario);
    auto Same = llvm::find_if(Candidates, [&](const Candidate &C) {
      return C.Parts.Terms.size() == Parts.Terms.size() &&
             llvm::all_of(Parts.Terms, [&](const Term &T) {
               return Scenario.holds(
                   equal(C.Parts.coefficientOf(T.Atom), T.Coefficient));
             });
    });
    if (!Scenario[Extent])
      return;
    if (Same != Candidates.end())
      Same->Found.Extents.push_back(Extent);
    else
      Candidates.push_back({Parts, {Value, {}, {Extent}}});
  };
  for (const UpperBound &Bound : Bounds)
    Offer(Bound.Value, Bound.Limit);
  // A flat index taken apart with / and %.
  for (const Term &T : Index.Terms) {
    if (T.Atom.op() == Op::Rem && !T.Atom.operand(1).has(Varying))
      Offer(T.Atom, T.Atom.operand(1));
    if (T.Atom.op() == Op::Div && !T.Atom.operand(1).has(Varying))
      for (const UpperBound &Bound : Bounds)
        if (Bound.Value.bare() == T.Atom.operand(0).bare())
          Offer(T.Atom, withoutFactor(Bound.Limit, T.Atom.operand(1)));
  }
  sortStably(Candidates, [](const Candidate &L, const Candidate &R) {
    return L.Parts.Terms.size() > R.Parts.Terms.size();
  });

  Layout Result;
  for (Candidate &C : Candidates) {
    bool IsMirrored = false;
    C.Found.Stride = extractStride(Index, C.Parts, Scenario, IsMirrored);
    // As in `w - 1 - x`.
    if (IsMirrored)
      C.Found.Value = C.Found.Extents.front() - 1 - C.Found.Value;
    if (C.Found.Stride.valid())
      Result.Coordinates.push_back(C.Found);
  }
  sortStably(Result.Coordinates, [&](const Coordinate &L, const Coordinate &R) {
    return Scenario.at(L.Stride) < Scenario.at(R.Stride);
  });
  Result.Complete = Index.Terms.empty();
  return Result;
}

/// Indices on an axis of size 1 are always 0, and would only blur the strides.
Assignment withIdleAxes(const Launch &L, const Assignment &Scenario) {
  Assignment Known = Scenario.fork();
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    if (L.Block[Axis].is(1))
      Known.set(L.ThreadIdx[Axis], 0);
    if (L.Grid[Axis].is(1))
      Known.set(L.BlockIdx[Axis], 0);
  }
  return Known;
}

/// The terms that place a thread's items within its block's share of an axis.
Expr positionInBlock(const Linear &Index, const Access &Use, AxisPosition &P,
                     const Contract &A, const Assignment &Scenario) {
  const Launch &L = A.launch();
  const Int PerBlock = Scenario.at(A.axis(P.Axis)->PerBlock);
  Kinds Foreign = kind::BlockIdx;
  for (unsigned Other = 0; Other < 3; ++Other)
    if (Other != P.Axis && Use.Offset.has(kind::blockIdx(Other)) &&
        !L.Block[Other].is(1) && !L.Block[P.Axis].is(1) && !L.Block[1].is(1))
      Foreign |= kind::threadIdx(Other);

  llvm::SmallVector<Term, 4> Terms(Index.Terms);
  sortStably(Terms, [&](const Term &X, const Term &Y) {
    return X.Atom.has(kind::threadIdx(P.Axis)) >
           Y.Atom.has(kind::threadIdx(P.Axis));
  });
  Expr Position = 0;
  Int Last = 0;
  for (const Term &T : Terms) {
    Int Bytes = Scenario.at(T.Coefficient);
    if (T.Atom.has(Foreign | kind::Opaque) && !T.Atom.has(kind::Counter))
      continue;
    if (Bytes <= 0 || Bytes % P.Stride != 0)
      continue;
    Int Items = Bytes / P.Stride;
    if (T.Atom.op() == Op::Symbol && T.Atom.symbol().Kind == kind::Counter &&
        T.Coefficient.has(kind::GridDim) &&
        A.always(equal(T.Coefficient, Index.coefficientOf(L.BlockIdx[P.Axis]) *
                                          L.Grid[P.Axis]))) {
      // A grid-stride loop.
      Position =
          Position + T.Atom * (L.Grid[P.Axis] * A.axis(P.Axis)->PerBlock);
      continue;
    }
    Expr Limits = A.started(kind::ThreadIdx);
    for (Expr Part : conjuncts(Use.Guard))
      if (!Part.has(kind::BlockIdx))
        Limits = Limits && Part;
    Range Values = boundWhere(T.Atom, Limits, Scenario);
    if (Values.Lo < 0 || Values.Hi >= PerBlock ||
        Last + Values.Hi * Items >= PerBlock)
      continue;
    Last += Values.Hi * Items;
    const bool ByBlock = T.Coefficient.has(kind::blockDim(P.Axis)) &&
                         Scenario[L.Block[P.Axis]] == Items;
    Position = Position + T.Atom * (ByBlock ? L.Block[P.Axis] : Items);
    if (T.Atom == L.ThreadIdx[P.Axis])
      P.Step = Items;
  }
  P.FillsShare = (Last + 1) * P.Stride + Use.Bytes > PerBlock * P.Stride ||
                 Last + P.Step >= PerBlock;
  return Position;
}

/// Explains the fixed part of an index as steps to a neighbour, if it is one.
void findShifts(std::vector<AxisPosition> &Positions, const Linear &Index,
                const Contract &A, const Assignment &Scenario) {
  std::optional<Int> Left = Scenario[Index.Constant];
  if (!Left)
    return;
  Expr Explained = 0;
  for (AxisPosition &P : Positions) {
    bool Innermost = &P == &Positions.back();
    // Bytes within an item, such as a member of a struct, are no step.
    Int Rounding = Innermost ? (*Left < 0 ? P.Stride - 1 : 0) : P.Stride / 2;
    P.Shift = (*Left + (*Left < 0 ? -Rounding : Rounding)) / P.Stride;
    *Left -= P.Shift * P.Stride;
    Explained = Explained + Index.coefficientOf(A.launch().BlockIdx[P.Axis]) /
                                A.axis(P.Axis)->PerBlock * P.Shift;
  }
  bool Near = llvm::all_of(Positions, [&](const AxisPosition &P) {
    return P.Shift <= Scenario.at(A.axis(P.Axis)->PerBlock);
  });
  if (!Near || !A.always(equal(Index.Constant - Explained, *Left)))
    for (AxisPosition &P : Positions)
      P.Shift = 0;
}

} // namespace

Layout layoutOf(const Access &Use, const Contract &A,
                const Assignment &Scenario) {
  const Launch &L = A.launch();
  std::vector<UpperBound> Bounds = upperBounds(Use.Guard);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Expr Block = L.BlockIdx[Axis], Thread = L.ThreadIdx[Axis];
    const std::optional<GridAxis> &Rounded = A.axis(Axis);
    Expr Global = Block * L.Block[Axis] + Thread;
    if (Rounded && A.alwaysEqual(Rounded->PerBlock, L.Block[Axis]))
      Bounds.push_back({Global, Rounded->Extent, {}});
    else if (!Use.Guard.has(kind::blockIdx(Axis)))
      Bounds.push_back({Global, L.Grid[Axis] * L.Block[Axis], {}});
    Bounds.push_back({Block, L.Grid[Axis], {}});
    Bounds.push_back({Thread, L.Block[Axis], {}});
  }
  Assignment Known = withIdleAxes(L, Scenario);
  Linear Index = linearize(Use.Offset, kind::Varying, Known);
  // Dropped from the index and from the bounds alike.
  Substitution Idle;
  for (const Dim3 &Indices : {L.ThreadIdx, L.BlockIdx})
    for (Expr Sym : Indices)
      if (Known.lookup(Sym))
        Idle.replace(Sym, 0);
  llvm::erase_if(Index.Terms,
                 [&](const Term &T) { return Known.lookup(T.Atom); });
  for (UpperBound &Bound : Bounds) {
    Linear Parts = linearize(Bound.Value, kind::Varying, Known);
    if (llvm::any_of(Parts.Terms,
                     [&](const Term &T) { return Known.lookup(T.Atom); }))
      Bound.Value = Idle(Bound.Value);
  }
  return readLayout(Index, Bounds, kind::Varying, Known);
}

Layout hostLayoutOf(const Access &Use, const Assignment &Scenario) {
  return readLayout(linearize(Use.Offset, kind::HostCounter, Scenario),
                    upperBounds(Use.Guard, kind::HostCounter),
                    kind::HostCounter, Scenario);
}

std::optional<Matrix> asMatrix(const Access &Use, const Layout &Shape,
                               const Assignment &Values) {
  if (!Shape.Complete || Shape.Coordinates.size() != 2)
    return std::nullopt;
  const Coordinate &Inner = Shape.Coordinates[0], &Outer = Shape.Coordinates[1];
  if (!Values.holds(equal(Outer.Stride, Inner.Stride * Inner.Extents.front())))
    return std::nullopt;
  return Matrix{&Use, Values.at(Inner.Extents.front()),
                Values.at(Outer.Extents.front())};
}

std::optional<Matrix> lastLayout(const Program &P, const Buffer *Data,
                                 size_t End, const Assignment &Values) {
  for (const HostEvent &Event :
       llvm::reverse(llvm::ArrayRef(P.Events).take_front(End))) {
    if (Values[Event.Condition] == Int(0) && Event.Does != HostEvent::Accesses)
      continue;
    if (Event.Does == HostEvent::Launches) {
      const Launch &Earlier = P.Launches[Event.Index];
      if (llvm::none_of(Earlier.Buffers,
                        [&](const BufferState &B) { return B.Target == Data; }))
        continue;
      if (!Earlier.Body || Earlier.Body->escapes(Data))
        return std::nullopt;
      for (const Access &Use : Earlier.Body->Accesses)
        if (Use.Target == Data && Use.writes())
          return asMatrix(Use, layoutOf(Use, Contract(Earlier), Values),
                          Values);
    } else if (Event.Target != Data || !Data) {
      continue;
    } else if (Event.Does == HostEvent::Copies) {
      Data = Event.Source;
    } else if (Event.Does == HostEvent::Overwrites) {
      return std::nullopt;
    } else if (Event.Does == HostEvent::Accesses &&
               P.HostAccesses[Event.Index].writes() &&
               P.HostAccesses[Event.Index].Offset.has(kind::HostCounter)) {
      const Access &Use = P.HostAccesses[Event.Index];
      return asMatrix(Use, hostLayoutOf(Use, Values), Values);
    }
  }
  return std::nullopt;
}

std::vector<AxisPosition> positionsOf(const Access &Use, const Contract &A,
                                      const Assignment &Scenario) {
  const Launch &L = A.launch();
  Linear Index = linearize(Use.Offset, kind::Varying, Scenario);
  std::vector<AxisPosition> Positions;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    if (!A.axis(Axis))
      continue;
    Expr Block = L.BlockIdx[Axis];
    Int PerBlock = Scenario.at(A.axis(Axis)->PerBlock);
    Int BlockBytes = Scenario.at(Index.coefficientOf(Block));
    bool Tangled = llvm::any_of(Index.Terms, [&](const Term &T) {
      return T.Atom != Block && T.Atom.op() != Op::Symbol &&
             T.Atom.has(kind::blockIdx(Axis));
    });
    if (Tangled || PerBlock <= 0 || BlockBytes <= 0 ||
        !A.always(
            equal(Index.coefficientOf(Block) % A.axis(Axis)->PerBlock, 0)))
      continue;
    AxisPosition P{
        .Axis = Axis, .Position = {}, .Stride = BlockBytes / PerBlock};
    // With less than an element for each item, the index is no item's: blocks
    // keep results of their own, or stride with a step of their own.
    const bool Strides = L.Body && (L.Body->Reads & kind::gridDim(Axis)) != 0;
    if (Use.Type != Element::Aggregate &&
        (Strides || !Use.Offset.has(kind::ThreadIdx)) &&
        !A.always(equal(Index.coefficientOf(Block) %
                            (A.axis(Axis)->PerBlock * Use.Bytes),
                        0)))
      continue;
    if (Use.Offset.has(kind::gridDim(Axis)) &&
        llvm::any_of(upperBounds(Use.Guard), [&](const UpperBound &Bound) {
          const Expr Share = linearize(Bound.Value, kind::Varying, Scenario)
                                 .coefficientOf(Block);
          return Scenario.holds(Share > 0 && Share < PerBlock);
        }))
      continue;
    P.Position = Block * A.axis(Axis)->PerBlock +
                 positionInBlock(Index, Use, P, A, Scenario);
    Positions.push_back(P);
  }
  sortStably(Positions, [](const AxisPosition &X, const AxisPosition &Y) {
    return X.Stride > Y.Stride;
  });
  findShifts(Positions, Index, A, Scenario);
  return Positions;
}

} // namespace launchlint
