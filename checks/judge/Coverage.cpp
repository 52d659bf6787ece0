#include "judge/Coverage.h"

#include "contract/OtherThread.h"
#include "model/Linear.h"

namespace launchlint {
namespace {

/// The size that the grid was divided from, or that size cut to whole parts.
bool isPartOfExtent(Expr Limit, unsigned Axis, const Contract &A) {
  return A.axis(Axis) && A.always(Limit <= A.axis(Axis)->Extent) &&
         isSubset(inputsOf(A.axis(Axis)->Extent), inputsOf(Limit));
}

/// Not if the index only picks among values, or is cut down to a remainder.
bool growsWith(Expr Value, Expr Index) {
  bool Grows = false;
  walk(Value, [&](Expr E) {
    Grows |= E == Index;
    return E.op() != Op::Rem;
  });
  return Grows && operandsIn(Value, Index.symbol().Kind).contains(Index);
}

const Loop *loopOf(Expr Counter, const Kernel &K) {
  const auto Found = std::ranges::find(K.Loops, Counter, &Loop::Counter);
  return Found == K.Loops.end() ? nullptr : &*Found;
}

/// How many values a thread's index or a short loop's counter takes.
Expr countOf(Expr Atom, const Launch &L) {
  if (const auto *Thread = llvm::find(L.ThreadIdx, Atom);
      Thread != L.ThreadIdx.end())
    return L.Block[Thread - L.ThreadIdx.begin()];
  const Loop *Counted = loopOf(Atom, *L.Body);
  return Counted && Counted->Trips.valid() &&
                 !Counted->Trips.has(kind::Varying | kind::Opaque)
             ? Counted->Trips
             : Expr();
}

Expr moreWouldFindWork(Expr Index, Expr Size, unsigned Axis, const Access &Use,
                       const Contract &A, const Assignment &S) {
  const std::optional<UpperBound> Bound = limitOn(Index, Axis, Use, A, S);
  if (!Bound)
    return 0;
  OtherThread Extra(A, Index.symbol().Kind | kind::Counter);
  Extra.imagined();
  return Extra(Use.Guard && Bound->Value < Bound->Written) &&
         Extra(Index) >= Size &&
         !othersTakeOver(Index, Size, *Bound, A.launch(), S);
}

Expr stopsShortOfExtent(const AxisPosition &Along, const Access &Use,
                        const Contract &A) {
  const GridAxis &Axis = *A.axis(Along.Axis);
  ExprList Tests = conjuncts(Use.Guard);
  llvm::erase_if(
      Tests, [&](Expr Test) { return !Test.has(kind::blockIdx(Along.Axis)); });
  if (Along.Shift != 0)
    return 0;
  if (Tests.empty())
    return A.launch().Grid[Along.Axis] * Axis.PerBlock < Axis.Extent ||
           (!Along.FillsShare && Use.Offset.has(kind::threadIdx(Along.Axis)));
  // A thread whose vector begins before the end is turned away.
  return Along.Step > 1 && Axis.RoundsUp &&
                 A.boundsFollowShape(Use.Guard, kind::BlockIdx)
             ? Along.Position < Axis.Extent && !allOf(Tests) &&
                   Axis.Extent % Along.Step > 0
             : 0;
}

} // namespace

std::optional<UpperBound> limitOn(Expr Index, unsigned Axis, const Access &Use,
                                  const Contract &A, const Assignment &S) {
  const Kinds Own = Index.symbol().Kind;
  if (!Use.Offset.has(Own))
    return std::nullopt;
  // Two axes sized alike are one mistake, whatever else the guard is about.
  const bool Copied = Axis < 2 && A.axis(0) && A.axis(1) &&
                      A.axis(0)->Extent == A.axis(1)->Extent;
  const bool Related = Copied || A.boundsFollowShape(Use.Guard, Own);
  for (const UpperBound &Bound : upperBounds(Use.Guard)) {
    // Among tests of other inputs, only the size that was divided counts. A
    // fixed limit on the thread alone picks some threads for a side job.
    if ((!Related && !isPartOfExtent(Bound.Written, Axis, A)) ||
        !growsWith(Bound.Value, Index) ||
        Bound.Value.has(kind::Index & ~Use.Offset.node()->Contains) ||
        !(Bound.Value.has(kind::BlockIdx) || A.isPassed(Bound.Written)))
      continue;
    // A thread index that is taken apart into a tile has no next one.
    if (Index.has(kind::ThreadIdx) &&
        linearize(Bound.Value, kind::Varying, S).coefficientOf(Index).is(0))
      break;
    return Bound;
  }
  return std::nullopt;
}

Expr othersTakeOver(Expr Index, Expr Size, const UpperBound &Bound,
                    const Launch &L, const Assignment &S) {
  Linear Position = linearize(Bound.Value, kind::Varying, {});
  const Expr Unit = Position.coefficientOf(Index);
  if (!S.holds(Unit > 0))
    return 0;
  // Each further term must step no further than those before it span.
  Expr Span = Unit * Size, Joins = 1;
  for (Expr Taken = Index;;) {
    llvm::erase_if(Position.Terms,
                   [&](const Term &T) { return T.Atom == Taken; });
    auto Follows = [&](const Term &T) {
      return equal(T.Coefficient, Span) ||
             (T.Coefficient > Unit && T.Coefficient < Span &&
              equal(T.Coefficient % Unit, 0));
    };
    const Term *Next = llvm::find_if(Position.Terms, [&](const Term &T) {
      return T.Atom.op() == Op::Symbol && S.holds(Follows(T));
    });
    if (Next == Position.Terms.end())
      return 0;
    Joins = Joins && Follows(*Next);
    const Loop *Strides = loopOf(Next->Atom, *L.Body);
    if ((Next->Atom.has(kind::BlockIdx) && Index.has(kind::ThreadIdx)) ||
        (Strides && (Bound.Written.valid()
                         ? contains(Strides->Repeats, Bound.Written.bare())
                         : Strides->Repeats.has(Index.symbol().Kind))))
      return Joins;
    const Expr Count = countOf(Next->Atom, L);
    if (!Count.valid())
      return 0;
    Span = Span + Next->Coefficient * (Count - 1);
    Taken = Next->Atom;
  }
}

Expr toldLength(const Access &Use, const Contract &A) {
  const Expr Size = Use.Target->Bytes;
  if (!Use.writes() || Use.Guard.has(kind::BlockIdx) || !Size.valid() ||
      !Use.Offset.has(kind::blockIdx(0)) || !Use.Offset.has(kind::threadIdx(0)))
    return {};
  for (const Argument &Arg : A.launch().Arguments)
    for (const Field &Told : Arg.Fields)
      if (Told.Type == Element::Integer &&
          contains(A.launch().Grid[0], Told.Value) &&
          A.alwaysEqual(Size, Told.Value * Use.Bytes))
        return Told.Value;
  return {};
}

std::optional<Coordinate> wholeVectors(const Access &Use, const Contract &A,
                                       const Assignment &S) {
  if (Use.Type != Element::Aggregate)
    return std::nullopt;
  const Layout Shape = layoutOf(Use, A, S);
  if (Shape.Coordinates.size() != 1 || !Shape.Complete)
    return std::nullopt;
  const Coordinate &Only = Shape.Coordinates.front();
  const Expr Vectors = Only.Extents.front().bare();
  if (Vectors.op() != Op::Div || !S.holds(equal(Only.Stride, Use.Bytes)))
    return std::nullopt;
  const Op Items = Vectors.operand(0).bare().op();
  const Int Width = Vectors.operand(1).constant().value_or(0);
  if (Width < 2 || Use.Bytes % Width != 0 || Items == Op::Add ||
      Items == Op::Sub)
    return std::nullopt;
  return Only;
}

Expr blocksOverlap(const UpperBound &Bound, const Launch &L) {
  const Linear Position = linearize(Bound.Value, kind::Varying, {});
  const Expr PerThread = Position.coefficientOf(L.ThreadIdx[0]),
             PerBlock = Position.coefficientOf(L.BlockIdx[0]);
  return L.Grid[0] > 1 && L.Block[0] > 1 && PerBlock > 0 &&
         PerBlock <= PerThread && PerThread < PerBlock * L.Grid[0];
}

Surplus surplusThreads(const Access &Use, const Contract &A) {
  const Launch &L = A.launch();
  const Assignment &S = A.fullScenarios().front();
  const std::vector<AxisPosition> Positions = positionsOf(Use, A, S);
  const Expr Inside =
      Use.Target->Bytes.valid()
          ? Use.Offset >= 0 && Use.Offset + Use.Bytes <= Use.Target->Bytes
          : 1;
  Surplus Left;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    for (const auto [Index, Size] :
         {std::pair(L.BlockIdx[Axis], L.Grid[Axis]),
          std::pair(L.ThreadIdx[Axis], L.Block[Axis])}) {
      const Kinds Own = Index.symbol().Kind;
      if (!Use.Offset.has(Own) || limitOn(Index, Axis, Use, A, S))
        continue;
      const bool IsGuarded = Use.Guard.has(Own);
      // The grid was divided from the end of the work.
      if (!IsGuarded && llvm::any_of(Positions, [&](const AxisPosition &Along) {
            return Along.Axis == Axis && Along.Shift == 0 &&
                   !Use.Guard.has(kind::blockIdx(Axis));
          }))
        continue;
      OtherThread Extra(A, Own | kind::Counter);
      Extra.imagined();
      Expr &Kind = IsGuarded ? Left.PassesGuard : Left.HasNoEnd;
      Kind = Kind || (Extra(Use.Guard && Inside) && Extra(Index) >= Size &&
                      Extra(Index) <= INT32_MAX &&
                      !othersTakeOver(Index, Size, {Use.Offset, {}, {}}, L, S));
    }
  return Left;
}

Expr mayFallShort(const Access &Use, const Contract &A) {
  const Launch &L = A.launch();
  const Assignment &S = A.fullScenarios().front();
  Expr Short = 0;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Short = Short ||
            moreWouldFindWork(L.BlockIdx[Axis], L.Grid[Axis], Axis, Use, A, S);
    Short = Short || moreWouldFindWork(L.ThreadIdx[Axis], L.Block[Axis], Axis,
                                       Use, A, S);
  }
  for (const AxisPosition &Along : positionsOf(Use, A, S))
    Short = Short || stopsShortOfExtent(Along, Use, A);
  if (const auto Bound = limitOn(L.BlockIdx[0], 0, Use, A, S);
      Bound && S.holds(blocksOverlap(*Bound, L)))
    Short = Short || blocksOverlap(*Bound, L);
  if (toldLength(Use, A).valid()) {
    const Expr PerBlock =
        linearize(Use.Offset, kind::Varying, S).coefficientOf(L.BlockIdx[0]);
    Short = Short || PerBlock * L.Grid[0] < Use.Target->Bytes;
  }
  if (const std::optional<Coordinate> Only = wholeVectors(Use, A, S)) {
    const Expr Vectors = Only->Extents.front().bare();
    Short = Short || Vectors.operand(0) % Vectors.operand(1) > 0;
  }
  return Short;
}

} // namespace launchlint
