#include "analysis/Shortfall.h"

#include "analysis/Layout.h"
#include "analysis/Overrun.h"

namespace launchlint {
namespace {

/// The first few accesses show a fault in the launch as well as all of them.
constexpr size_t MaxAccessesTried = 12;

class ShortfallSearch {
public:
  ShortfallSearch(const Program &P, LaunchAnalysis &A, const Access &Use,
                  const Assignment &S)
      : P(P), A(A), L(A.launch()), Use(Use), S(S) {}

  std::optional<Shortfall> run() {
    for (Kinds Index : {kind::BlockIdx, kind::ThreadIdx})
      for (unsigned Axis = 0; Axis < 3; ++Axis)
        // Where a made-up pitch lets rows overlap, only the last shows a gap.
        for (Chooser Choose : {Chooser(preferLow), Chooser(preferLastThread)})
          if (std::optional<Shortfall> Found = oneMore(Index, Axis, Choose))
            return Found;
    for (const AxisPosition &Along : positionsOf(Use, A, S))
      if (std::optional<Shortfall> Found = lastItem(Along))
        return Found;
    if (std::optional<Shortfall> Found = lastElement())
      return Found;
    return partialVector();
  }

private:
  bool mayTouch(const Launch &By, Int Offset, bool AlsoByReading = false) {
    Expr Started = 1;
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Started = Started && By.ThreadIdx[Axis] < By.Block[Axis] &&
                By.BlockIdx[Axis] < By.Grid[Axis];
    return llvm::any_of(By.Body->Accesses, [&](const Access &Other) {
      return Other.Target == Use.Target &&
             (Other.writes() || !Use.writes() || AlsoByReading) &&
             !isImpossible(By.Condition && Started && Other.Guard &&
                               Other.Offset <= Offset &&
                               Other.Offset + Other.Bytes > Offset,
                           S, A.budget());
    });
  }

  /// A neighbouring launch that takes the end of the buffer and not its start.
  bool tailIsLaunchedApart(Int Offset) {
    return llvm::any_of(P.Launches, [&](const Launch &Other) {
      if (&Other == &L || (Other.Call != L.Call && Other.Site != L.Site))
        return false;
      if (!Other.Body)
        return !Other.Sampled;
      return mayTouch(Other, Offset) && !mayTouch(Other, 0);
    });
  }

  std::optional<Shortfall> ifMissed(Shortfall Candidate) {
    const Expr Size = Use.Target->Bytes;
    // A block may fold its whole share into the first part of it.
    const bool FoldsInPlace = Candidate.Why == Shortfall::TooFewThreads;
    if (Candidate.Offset < 0 ||
        (Size.valid() && S.holds(Size <= Candidate.Offset)) ||
        mayTouch(L, Candidate.Offset, FoldsInPlace) ||
        tailIsLaunchedApart(Candidate.Offset))
      return std::nullopt;
    Candidate.Found.Sureness =
        std::max(Candidate.Found.Sureness,
                 A.certaintyOf(Candidate.Limit + L.Grid[Candidate.Axis] +
                               L.Block[Candidate.Axis]));
    return Candidate;
  }

  /// The offset at a witness, with loops that it leaves open at their start.
  static std::optional<Int> offsetAt(Witness &Found, Expr Offset) {
    startOpenLoops(Found.Values, Offset);
    return Found.Values[Offset];
  }

  Expr bytesUpTo(Expr Limit) const {
    const Layout Shape = layoutOf(Use, A, S);
    if (Shape.Coordinates.empty())
      return Limit * Use.Bytes;
    return Shape.Coordinates.back().Stride *
           Shape.Coordinates.back().Extents.front();
  }

  /// A guard on `i` does not say that `i + 256` exists, where `i` is used too.
  bool liesAheadOfAnother() const {
    return llvm::any_of(L.Body->Accesses, [&](const Access &Other) {
      if (Other.Target != Use.Target || Other.writes() != Use.writes())
        return false;
      const Linear Gap = linearize(Use.Offset - Other.Offset, kind::Varying, S);
      return S.holds(Gap.Constant > 0) &&
             llvm::all_of(Gap.Terms, [&](const Term &T) {
               return S[T.Coefficient] == Int(0);
             });
    });
  }

  /// The size that the grid was divided from, or that size cut to whole parts.
  bool isPartOfExtent(Expr Limit, unsigned Axis) const {
    return A.axis(Axis) && A.always(Limit <= A.axis(Axis)->Extent) &&
           isSubset(inputsOf(A.axis(Axis)->Extent), inputsOf(Limit));
  }

  std::optional<Shortfall> oneMore(Kinds Index, unsigned Axis, Chooser Choose) {
    const bool Blocks = Index == kind::BlockIdx;
    const Kinds Own = Blocks ? kind::blockIdx(Axis) : kind::threadIdx(Axis);
    // Two axes sized alike are one mistake, whatever else the guard is about.
    const bool Copied = Axis < 2 && A.axis(0) && A.axis(1) &&
                        A.axis(0)->Extent == A.axis(1)->Extent;
    if (!Use.Offset.has(Own))
      return std::nullopt;
    const bool Related = Copied || A.boundsFollowShape(Use.Guard, Own);
    std::vector<UpperBound> Bounds = upperBounds(Use.Guard);
    auto Bound = llvm::find_if(Bounds, [&](const UpperBound &B) {
      // Among tests of other inputs, only the size that was divided counts.
      if (!Related && !isPartOfExtent(B.Written, Axis))
        return false;
      // A fixed limit on the thread alone picks some threads for a side job.
      return B.Value.has(Own) &&
             (B.Value.node()->Contains & kind::Index &
              ~Use.Offset.node()->Contains) == 0 &&
             (B.Value.has(kind::BlockIdx) || A.isPassed(B.Written));
    });
    const Expr Size = (Blocks ? L.Grid : L.Block)[Axis];
    const Expr Stepped = (Blocks ? L.BlockIdx : L.ThreadIdx)[Axis];
    // A thread index that is taken apart into a tile has no next one.
    if (Bound == Bounds.end() || !S[Size] ||
        (!Blocks && linearize(Bound->Value, kind::Varying, S)
                        .coefficientOf(Stepped)
                        .is(0)))
      return std::nullopt;
    Substitution Next;
    Next.replace(Stepped, S.at(Size));
    // Strictly below: a guard that is one too wide is another fault.
    std::optional<Witness> Found = A.findThreadIn(
        S, Next(Use.Guard && Bound->Value < Bound->Written), Choose);
    std::optional<Int> Offset =
        Found ? offsetAt(*Found, Next(Use.Offset)) : std::nullopt;
    // Blocks that count down from the last have no next one either.
    bool Wraps = false;
    walk(Next(Use.Offset), [&](Expr E) {
      return !(Wraps |= Offset && E.op() == Op::Wrap &&
                        Found->Values[E] != Found->Values[E.operand(0)]);
    });
    if (!Offset || Wraps)
      return std::nullopt;
    if (liesAheadOfAnother())
      return std::nullopt;
    std::optional<Shortfall> Missed =
        ifMissed({&Use,
                  Blocks ? Shortfall::TooFewBlocks : Shortfall::TooFewThreads,
                  Axis,
                  std::move(*Found),
                  *Offset,
                  Bound->Written,
                  {}});
    if (Missed)
      Missed->Extent = bytesUpTo(Bound->Limit);
    return Missed;
  }

  std::optional<Shortfall> lastItem(const AxisPosition &Along) {
    const GridAxis &Axis = *A.axis(Along.Axis);
    const Int Items = S.at(Axis.Extent);
    const bool Guarded = Use.Guard.has(kind::blockIdx(Along.Axis));
    // A size that the kernel is not even told is divisible by contract, which
    // callers that could not be followed are taken to keep.
    const bool Contract =
        Axis.Extent.has(kind::Input) && !A.isPassed(Axis.Extent);
    const bool Short = !Guarded &&
                       S.holds(L.Grid[Along.Axis] * Axis.PerBlock < Items) &&
                       !(Contract && L.CallersUnknown);
    const bool Tail = Guarded && Axis.RoundsUp && Items % Along.Step != 0 &&
                      Items > Along.Step &&
                      A.boundsFollowShape(Use.Guard, kind::BlockIdx);
    if ((!Short && !Tail) || Along.Shift != 0)
      return std::nullopt;
    std::optional<Witness> Found = A.findThreadIn(S, Use.Guard);
    std::optional<Int> First =
        Found ? offsetAt(*Found, Use.Offset) : std::nullopt;
    if (!First || !offsetAt(*Found, Along.Position))
      return std::nullopt;
    auto OffsetOf = [&](Int Item) {
      return *First + (Item - Found->Values.at(Along.Position)) * Along.Stride;
    };
    // A kernel that takes every n-th item on purpose misses more than a tail.
    if (!mayTouch(L, OffsetOf(Short ? 1 : Items - Items % Along.Step - 1)))
      return std::nullopt;
    const Int Missed = OffsetOf(Items - 1);
    if (Short && Contract)
      Found->Sureness = Certainty::Extreme;

    return ifMissed({&Use,
                     Short ? Shortfall::RoundedDown : Shortfall::VectorTail,
                     Along.Axis, std::move(*Found), Missed, Axis.Extent,
                     bytesUpTo(Axis.Extent)});
  }

  /// No guard, but one size is allocated, told to the kernel and put into the
  /// grid.
  std::optional<Shortfall> lastElement() {
    const Expr Size = Use.Target->Bytes;
    if (!Use.writes() || Use.Guard.has(kind::BlockIdx) || !S[Size] ||
        !Use.Offset.has(kind::blockIdx(0)) ||
        !Use.Offset.has(kind::threadIdx(0)))
      return std::nullopt;
    for (const Argument &Arg : L.Arguments)
      for (const Field &Told : Arg.Fields) {
        if (Told.Type != Element::Integer || !contains(L.Grid[0], Told.Value) ||
            !A.alwaysEqual(Size, Told.Value * Use.Bytes))
          continue;
        const Int Last = S.at(Size) - Use.Bytes;
        std::optional<Witness> Found = A.findThreadIn(S, Use.Guard);
        if (Found && !mayTouch(L, Last, /*AlsoByReading=*/true) &&
            mayTouch(L, Use.Bytes))
          return ifMissed({&Use, Shortfall::RoundedDown, 0, std::move(*Found),
                           Last, Told.Value, Size});
      }
    return std::nullopt;
  }

  /// n / 4 elements of a type four times as wide.
  std::optional<Shortfall> partialVector() {
    if (Use.Type != Element::Aggregate)
      return std::nullopt;
    const Layout Shape = layoutOf(Use, A, S);
    if (Shape.Coordinates.size() != 1 || !Shape.Complete)
      return std::nullopt;
    const Coordinate &Only = Shape.Coordinates.front();
    const Expr Vectors = Only.Extents.front().bare();
    if (Vectors.op() != Op::Div || !S.holds(equal(Only.Stride, Use.Bytes)))
      return std::nullopt;
    const Expr Items = Vectors.operand(0);
    const Int Width = Vectors.operand(1).constant().value_or(0);
    if (Width < 2 || Use.Bytes % Width != 0 || !S.holds(Items % Width > 0) ||
        Items.bare().op() == Op::Add || Items.bare().op() == Op::Sub)
      return std::nullopt;
    std::optional<Witness> Found = A.findThreadIn(S, Use.Guard);
    std::optional<Int> First =
        Found ? offsetAt(*Found, Use.Offset) : std::nullopt;
    if (!First || !offsetAt(*Found, Only.Value))
      return std::nullopt;
    const Int Missed =
        *First + Found->Values.at(Vectors - Only.Value) * Use.Bytes;
    return ifMissed({&Use, Shortfall::VectorTail, 0, std::move(*Found), Missed,
                     Items, Items * (Use.Bytes / Width)});
  }

  const Program &P;
  LaunchAnalysis &A;
  const Launch &L;
  const Access &Use;
  const Assignment &S;
};

} // namespace

std::optional<Shortfall> findShortfall(const Program &P, LaunchAnalysis &A) {
  const Launch &L = A.launch();
  // That nothing handles an element can only be said of a whole kernel.
  if (!L.Body || !L.Gap.empty())
    return std::nullopt;
  size_t Tried = 0;
  for (const Access *Use : distinctAccesses(*L.Body)) {
    // A launch that moves along with a host loop leaves the rest to the next.
    const bool Chunked =
        L.HostLoop && contains(Use->Offset, L.HostLoop->Counter);
    if (!Use->Target->isGlobal() || !Use->Offset.has(kind::Index) || Chunked ||
        llvm::is_contained(L.Body->Escaped, Use->Target) ||
        ++Tried > MaxAccessesTried)
      continue;
    for (const Assignment &S : A.scenarios())
      if (S[A.legal()] != Int(0))
        if (std::optional<Shortfall> Found =
                ShortfallSearch(P, A, *Use, S).run())
          return Found;
  }
  return std::nullopt;
}

} // namespace launchlint
