#include "analysis/Overrun.h"

#include "analysis/Layout.h"

#include "llvm/ADT/DenseSet.h"

namespace launchlint {
namespace {

/// The inputs that decide how far an access reaches, as opposed to those that
/// only keep some threads from it.
ExprSet drivingInputs(const Access &Use, const LaunchAnalysis &A) {
  ExprList Driving{Use.Offset, A.started(Use.Offset.node()->Contains)};
  Expr Fixed = Driving.back();
  ExprList Chosen;
  for (Expr Part : conjuncts(Use.Guard)) {
    if (!Part.has(kind::Input))
      Fixed = Fixed && Part;
    else if (Part.has(Use.Offset.node()->Contains & kind::Varying))
      Chosen.push_back(Part);
  }
  Range Reach = boundWhere(Use.Offset, Fixed, {});
  if (!Range{-(1 << 28), 1 << 28}.contains(Reach))
    Driving.append(Chosen);
  Driving.push_back(A.hostLoopBounds(Use.Offset));
  return inputsOf(Driving);
}

std::optional<Overrun> findInAllocation(const Access &Use, LaunchAnalysis &A) {
  const Expr Size = Use.Target->Bytes;
  for (bool Before : {false, true}) {
    Expr Fault =
        Use.Guard && (Before ? Use.Offset < 0 : Use.Offset + Use.Bytes > Size);
    if (std::optional<Witness> Found = A.findThread(Fault))
      return Overrun{&Use,
                     std::move(*Found),
                     Fault,
                     Size,
                     Use.Offset,
                     /*Allocated=*/true,
                     Before};
  }
  // A fixed first index, as in tile[0][i], is a way to walk the whole array.
  if (Use.Subscripts.empty() || Use.Subscripts.front().Index.constant())
    return std::nullopt;
  for (const Subscript &Inner : llvm::drop_begin(Use.Subscripts)) {
    Expr Fault = Use.Guard && !within(Inner.Index, {0, Int(Inner.Bound) - 1});
    if (std::optional<Witness> Found = A.findThread(Fault))
      return Overrun{.Use = &Use,
                     .Found = std::move(*Found),
                     .Fault = Fault,
                     .Extent = Size,
                     .Offset = Use.Offset,
                     .Allocated = true,
                     .Dimension = Inner};
  }
  return std::nullopt;
}

/// Reading element i + 1 is in order for a table of n + 1 offsets, and further
/// ahead for an input that is known to be longer than the output.
bool forwardNeighbourIsMeant(const Access &Use, const Kernel &K,
                             llvm::ArrayRef<AxisPosition> Positions,
                             const LaunchAnalysis &A, const Assignment &S) {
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

/// A guard that allows a margin beyond the extent shows that the buffer is
/// padded. Returns the last position that may then exist, or else 0.
Expr lastOfMargin(const Access &Use, unsigned Axis, const LaunchAnalysis &A,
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
          S.holds(Bound.Written > Extent + 1))
        return maximum(Bound.Limit,
                       A.launch().Grid[Axis] * A.axis(Axis)->PerBlock) -
               1;
  return 0;
}

std::optional<Overrun> findPastExtents(const Access &Use, LaunchAnalysis &A,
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
    std::optional<Witness> Found = A.findThreadIn(S, Fault);
    if (!Found)
      return std::nullopt;
    // That the buffer ends there is an inference, however fixed the sizes are.
    Found->Sureness = Certainty::Possible;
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
Expr itemAlong(unsigned Axis, const Access &Use, const LaunchAnalysis &A,
               const Assignment &S) {
  const Launch &L = A.launch();
  const Expr PerBlock = A.axis(Axis)->PerBlock;
  Expr Item;
  walk(Use.Offset, [&](Expr E) {
    if (Item.valid() || !E.has(kind::blockIdx(Axis)) || !E.has(kind::ThreadIdx))
      return false;
    const Linear Form = linearize(E, kind::Varying, S);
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
  if (!Item.valid() && A.alwaysEqual(PerBlock, L.Block[Axis]) &&
      Use.Offset.has(kind::threadIdx(Axis)))
    return L.BlockIdx[Axis] * L.Block[Axis] + L.ThreadIdx[Axis];
  return Item;
}

/// For an index that is taken apart and put together again: a thread past the
/// extent gets further than any thread within it.
std::optional<Overrun> findBeyondValidThreads(unsigned Along, const Access &Use,
                                              LaunchAnalysis &A,
                                              const Assignment &S) {
  const std::optional<GridAxis> &Axis = A.axis(Along);
  if (!Axis || !Axis->RoundsUp || !Use.Offset.has(kind::blockIdx(Along)))
    return std::nullopt;
  const Expr Item = itemAlong(Along, Use, A, S);
  if (!Item.valid())
    return std::nullopt;
  const Expr Surplus = Item >= Axis->Extent + (Axis->MayIncludeEnd ? 1 : 0);
  std::optional<Witness> Extra = A.findThreadIn(S, Use.Guard && Surplus);
  if (!Extra)
    return std::nullopt;
  startOpenLoops(Extra->Values, Use.Offset);
  if (!Extra->Values[Use.Offset])
    return std::nullopt;
  const Expr Valid = A.started() && Use.Guard && !Surplus;
  std::optional<Assignment> Top =
      findGreatest(Use.Offset, Valid, S, A.budget());
  if (!Top || !(*Top)[Use.Offset])
    return std::nullopt;
  const Expr Extent = Top->at(Use.Offset) + Use.Bytes;
  const Expr Fault = Use.Guard && Surplus && Use.Offset >= Extent;
  std::optional<Witness> Found = A.findThreadIn(S, Fault);
  // The buffer is as long as the furthest access of any valid thread needs.
  if (!Found ||
      llvm::any_of(A.launch().Body->Accesses, [&](const Access &Other) {
        return Other.Target == Use.Target &&
               !isImpossible(A.started() && Other.Guard && !Surplus &&
                                 Other.Offset >= Extent,
                             S, A.budget());
      }))
    return std::nullopt;
  Found->Sureness = Certainty::Possible;
  return Overrun{&Use, std::move(*Found), Fault, Extent, Use.Offset};
}

/// A test such as `i >= first` lets more threads through the further they are.
Expr withoutLowerBounds(Expr Guard) {
  ExprList Parts = conjuncts(Guard);
  llvm::erase_if(Parts, [](Expr Part) {
    return Part.op() == Op::Not && Part.operand(0).op() == Op::Less &&
           !Part.operand(0).operand(1).has(kind::Varying);
  });
  return allOf(Parts);
}

} // namespace

std::optional<Overrun> findOverrun(const Access &Use, LaunchAnalysis &A) {
  const Buffer &Target = *Use.Target;
  if (Target.Where == Space::DynamicShared && A.callerSizesSharedMemory())
    return std::nullopt;
  if (Target.Bytes.valid() && A.scenarios().front()[Target.Bytes]) {
    if ((Use.Offset >= 0 && Use.Offset + Use.Bytes <= Target.Bytes).is(1) &&
        Use.Subscripts.size() < 2)
      return std::nullopt;
    // Sizes that reach the kernel by separate ways may be tied by a contract.
    ExprSet Driving = drivingInputs(Use, A);
    const ExprSet Sizing = inputsOf(Target.Bytes);
    if (Target.isGlobal())
      Driving.remove_if([&](Expr Input) { return A.isTuningInput(Input); });
    const bool Tied =
        (isSubset(Driving, Sizing) && Driving.empty() == Sizing.empty()) ||
        Target.Bytes.is(0);
    if (Tied || !Target.isGlobal()) {
      std::optional<Overrun> Found = findInAllocation(Use, A);
      if (Found && !Tied)
        Found->Found.Sureness = Certainty::Extreme;
      return Found;
    }
    if (Sizing.empty() || intersects(Driving, Sizing))
      return std::nullopt;
  }
  // An allocation of unknown size may well have been padded.
  if (!Target.isGlobal() ||
      (Target.Bytes.valid() && Target.Bytes.has(kind::Opaque)) ||
      !Use.Offset.has(kind::BlockIdx) ||
      !A.boundsFollowShape(withoutLowerBounds(Use.Guard), kind::BlockIdx))
    return std::nullopt;
  for (const Assignment &S : A.scenarios()) {
    const bool Linear = llvm::all_of(
        linearize(Use.Offset, kind::Varying, S).Terms, [](const Term &T) {
          return T.Atom.op() == Op::Symbol || !T.Atom.has(kind::BlockIdx);
        });
    std::optional<Overrun> Found =
        Linear ? findPastExtents(Use, A, S) : std::nullopt;
    for (unsigned Axis = 0; !Linear && !Found && Axis < 3; ++Axis)
      Found = findBeyondValidThreads(Axis, Use, A, S);
    if (Found)
      return Found;
  }
  return std::nullopt;
}

std::vector<const Access *> distinctAccesses(const Kernel &K) {
  std::vector<const Access *> Distinct;
  llvm::DenseSet<std::tuple<const Buffer *, Expr, Expr, unsigned>> Seen;
  for (bool Writes : {true, false})
    for (const Access &Use : K.Accesses)
      if (Use.writes() == Writes && Use.Where.valid() &&
          Seen.insert({Use.Target, Use.Offset, Use.Guard, Use.Bytes}).second)
        Distinct.push_back(&Use);
  return Distinct;
}

} // namespace launchlint
