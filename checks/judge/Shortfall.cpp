#include "judge/Shortfall.h"

#include "judge/Coverage.h"
#include "judge/Layout.h"
#include "judge/Overrun.h"

namespace launchlint {
namespace {

class ShortfallSearch {
public:
  ShortfallSearch(const Program &P, Contract &A, const Access &Use,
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
    if (std::optional<Shortfall> Found = partialVector())
      return Found;
    return afterLastThread();
  }

private:
  bool mayTouch(const Launch &By, Int Offset, bool AlsoByReading = false) {
    const Expr Started = By.started();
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

  /// A loop on the host that takes the end of the buffer and not its
  /// start.
  bool tailIsLeftToHost(Int Offset) {
    auto MayTouch = [&](const Access &Host, Int At) {
      return !isImpossible(Host.Guard && Host.Offset <= At &&
                               Host.Offset + Host.Bytes > At,
                           S.fork(kind::HostCounter), A.budget());
    };
    return llvm::any_of(P.HostAccesses, [&](const Access &Host) {
      return Host.Target == Use.Target && (Host.writes() || !Use.writes()) &&
             MayTouch(Host, Offset) && !MayTouch(Host, 0);
    });
  }

  std::optional<Shortfall> ifMissed(Shortfall Candidate) {
    const Expr Size = Use.Target->Bytes;
    // A block may fold its whole share into the first part of it.
    const bool FoldsInPlace = Candidate.Why == Shortfall::TooFewThreads;
    if (Candidate.Offset < 0 ||
        (Size.valid() && S.holds(Size <= Candidate.Offset)) ||
        mayTouch(L, Candidate.Offset, FoldsInPlace) ||
        tailIsLaunchedApart(Candidate.Offset) ||
        tailIsLeftToHost(Candidate.Offset))
      return std::nullopt;
    return Candidate;
  }

  /// The offset at a witness, with loops that it leaves open at their start.
  static std::optional<Int> offsetAt(Assignment &Found, Expr Offset) {
    startOpenLoops(Found, Offset);
    return Found[Offset];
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

  /// The grid covers the work, and the guard lets reads go on into its border.
  bool mayReadHalo(const UpperBound &Bound, unsigned Axis) const {
    const std::optional<GridAxis> &Divided = A.axis(Axis);
    if (Use.writes() || !Divided || !Divided->RoundsUp)
      return false;
    const Linear Border = linearize(Bound.Written - Divided->Extent,
                                    kind::Input | kind::Opaque, {});
    return Border.Terms.empty() && S.holds(Border.Constant > 0) &&
           llvm::any_of(L.Body->Accesses, [&](const Access &Other) {
             return Other.writes() &&
                    llvm::any_of(
                        upperBounds(Other.Guard), [&](const UpperBound &Own) {
                          return A.alwaysEqual(Own.Written, Divided->Extent);
                        });
           });
  }

  std::optional<Shortfall> oneMore(Kinds Index, unsigned Axis, Chooser Choose) {
    const bool Blocks = Index == kind::BlockIdx;
    const Expr Size = (Blocks ? L.Grid : L.Block)[Axis];
    const Expr Stepped = (Blocks ? L.BlockIdx : L.ThreadIdx)[Axis];
    const std::optional<UpperBound> Bound = limitOn(Stepped, Axis, Use, A, S);
    if (!Bound || !S[Size] || mayReadHalo(*Bound, Axis) ||
        S.holds(othersTakeOver(Stepped, Size, *Bound, L, S)))
      return std::nullopt;
    Substitution Next;
    Next.replace(Stepped, S.at(Size));
    // Strictly below: a guard that is one too wide is another fault.
    std::optional<Assignment> Found =
        A.findThreadIn(S,
                       Next(Use.Guard && Bound->Value < Bound->Written) &&
                           A.started(Next(Use.Offset).node()->Contains),
                       Choose);
    std::optional<Int> Offset =
        Found ? offsetAt(*Found, Next(Use.Offset)) : std::nullopt;
    // Blocks that count down from the last have no next one either.
    bool Wraps = false;
    walk(Next(Use.Offset), [&](Expr E) {
      return !(Wraps |= Offset && E.op() == Op::Wrap &&
                        (*Found)[E] != (*Found)[E.operand(0)]);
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
    const bool Short =
        !Guarded && S.holds(L.Grid[Along.Axis] * Axis.PerBlock < Axis.Extent);
    const bool Tail = Guarded && Axis.RoundsUp && Items % Along.Step != 0 &&
                      Items > Along.Step &&
                      A.boundsFollowShape(Use.Guard, kind::BlockIdx);
    if ((!Short && !Tail) || Along.Shift != 0)
      return std::nullopt;
    std::optional<Assignment> Found = A.findThreadIn(S, Use.Guard);
    std::optional<Int> First =
        Found ? offsetAt(*Found, Use.Offset) : std::nullopt;
    if (!First || !offsetAt(*Found, Along.Position))
      return std::nullopt;
    auto OffsetOf = [&](Int Item) {
      return *First + (Item - Found->at(Along.Position)) * Along.Stride;
    };
    // A kernel that takes every n-th item on purpose misses more than a tail.
    if (!mayTouch(L, OffsetOf(Short ? 1 : Items - Items % Along.Step - 1)))
      return std::nullopt;
    const Int Missed = OffsetOf(Items - 1);
    return ifMissed({&Use,
                     Short ? Shortfall::RoundedDown : Shortfall::VectorTail,
                     Along.Axis, std::move(*Found), Missed, Axis.Extent,
                     bytesUpTo(Axis.Extent)});
  }

  std::optional<Shortfall> lastElement() {
    const Expr Size = Use.Target->Bytes;
    const Expr Told = toldLength(Use, A);
    if (!Told.valid() || !S[Size])
      return std::nullopt;
    const Int Last = S.at(Size) - Use.Bytes;
    std::optional<Assignment> Found = A.findThreadIn(S, Use.Guard);
    if (!Found || mayTouch(L, Last, /*AlsoByReading=*/true) ||
        !mayTouch(L, Use.Bytes))
      return std::nullopt;
    return ifMissed(
        {&Use, Shortfall::RoundedDown, 0, std::move(*Found), Last, Told, Size});
  }

  std::optional<Shortfall> partialVector() {
    const std::optional<Coordinate> Whole = wholeVectors(Use, A, S);
    if (!Whole)
      return std::nullopt;
    const Coordinate &Only = *Whole;
    const Expr Vectors = Only.Extents.front().bare();
    const Expr Items = Vectors.operand(0);
    const Int Width = S.at(Vectors.operand(1));
    if (!S.holds(Items % Width > 0))
      return std::nullopt;
    std::optional<Assignment> Found = A.findThreadIn(S, Use.Guard);
    std::optional<Int> First =
        Found ? offsetAt(*Found, Use.Offset) : std::nullopt;
    if (!First || !offsetAt(*Found, Only.Value))
      return std::nullopt;
    const Int Missed = *First + Found->at(Vectors - Only.Value) * Use.Bytes;
    return ifMissed({&Use, Shortfall::VectorTail, 0, std::move(*Found), Missed,
                     Items, Items * (Use.Bytes / Width)});
  }

  /// The element after the last one that the threads take in their first trip.
  std::optional<Shortfall> afterLastThread() {
    const std::optional<UpperBound> Bound =
        limitOn(L.BlockIdx[0], 0, Use, A, S);
    if (!Bound || !S.holds(blocksOverlap(*Bound, L)))
      return std::nullopt;
    Assignment Last = S.fork();
    for (const Expr Sym : symbolsOf({Use.Offset, Use.Guard}, kind::Varying))
      Last.set(Sym, 0);
    Last.set(L.BlockIdx[0], S.at(L.Grid[0]) - 1);
    Last.set(L.ThreadIdx[0], S.at(L.Block[0]));
    const std::optional<Int> Offset = Last[Use.Offset];
    if (!Offset || !Last.holds(Bound->Value < Bound->Written))
      return std::nullopt;
    Last.set(L.ThreadIdx[0], 0);
    return ifMissed({&Use, Shortfall::Overlapping, 0, std::move(Last), *Offset,
                     Bound->Written, bytesUpTo(Bound->Limit)});
  }

  const Program &P;
  Contract &A;
  const Launch &L;
  const Access &Use;
  const Assignment &S;
};

} // namespace

std::optional<Shortfall> findShortfall(const Program &P, Contract &A,
                                       const Access &Use,
                                       const Assignment &Scenario) {
  if (Scenario[A.legal()] == Int(0))
    return std::nullopt;
  return ShortfallSearch(P, A, Use, Scenario).run();
}

} // namespace launchlint
