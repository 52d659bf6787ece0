#include "judge/Conflicts.h"

#include "model/Architecture.h"
#include "model/Pointer.h"

namespace launchlint {
namespace {

constexpr size_t MaxResults = 3;

/// An integer, or a real number that is a known quotient.
bool isFollowed(Expr Value) {
  return Value.valid() && !Value.has(kind::Opaque);
}

/// The read that a stored value most likely comes from: the one just before,
/// with no exchange among threads between.
const Access *sourceOf(const Kernel &K, const Access &Write) {
  const size_t Own = K.positionOf(Write);
  for (size_t I = Own; I-- > 0;) {
    const Access &Before = K.Accesses[I];
    if (Before.Target->Where == Space::Local)
      continue;
    const bool IsExchanged =
        Before.Phase != Write.Phase ||
        llvm::any_of(K.WarpOperations, [&](const WarpOperation &Each) {
          return I < Each.NextAccess && Each.NextAccess <= Own;
        });
    return Before.Does == Access::Read && !IsExchanged ? &Before : nullptr;
  }
  return nullptr;
}

Expr sameCount(Expr Own, Expr Theirs, OtherThread &Other) {
  return Own == Theirs && !Own.has(kind::Varying) ? 1
                                                  : equal(Other(Theirs), Own);
}

} // namespace

Expr unorderedInGrid(const Launch &L, const Access &Own, const Access &Theirs,
                     OtherThread &Other) {
  Expr SameCluster = L.Cluster.has_value();
  for (unsigned Axis = 0; L.Cluster && Axis < 3; ++Axis) {
    const Expr Cluster = L.BlockIdx[Axis] / (*L.Cluster)[Axis];
    SameCluster = SameCluster && equal(Other(Cluster), Cluster);
  }
  return sameCount(Own.GridBarriers, Theirs.GridBarriers, Other) &&
         (!SameCluster ||
          sameCount(Own.ClusterBarriers, Theirs.ClusterBarriers, Other));
}

Expr overlap(const Access &Own, const Access &Theirs, OtherThread &Other) {
  const Expr Start = Other(Theirs.Offset);
  return Start < Own.Offset + Own.Bytes && Own.Offset < Start + Theirs.Bytes;
}

Expr unorderedInBlock(const Launch &L, const Access &Own, const Access &Theirs,
                      OtherThread &Other, Trust Trusted) {
  const bool IsWitness = Trusted == Trust::AnyWait;
  const auto InBlock = IsWitness ? &Access::Phase : &Access::Barriers,
             InWarp = IsWitness ? &Access::WarpPhase : &Access::WarpBarriers;
  const bool TrustsWarps =
      (Trusted != Trust::Nothing && (Own.Volatile || Theirs.Volatile)) ||
      (IsWitness && Own.WarpPhase != Theirs.WarpPhase &&
       (Own.WarpPhase + Theirs.WarpPhase).has(kind::Opaque));
  const Expr Rank = threadRank(L);
  const Expr OtherWarp = !equal(Other(Rank) / WarpSize, Rank / WarpSize);
  const Expr Lanes =
      TrustsWarps ? 0 : sameCount(Own.*InWarp, Theirs.*InWarp, Other);
  return (Lanes.is(1) ? !equal(Other(Rank), Rank)
                      : OtherWarp || (Lanes && !equal(Other(Rank), Rank))) &&
         sameCount(Own.*InBlock, Theirs.*InBlock, Other);
}

bool storeAlike(const Access &Own, const Access &Theirs) {
  return Own.Value == Theirs.Value && isFollowed(Own.Value) &&
         !Own.Value.has(kind::Varying);
}

bool undoesMark(const Access &Own, const Access &Theirs) {
  auto StoresConstant = [](const Access &Use) {
    return Use.Does == Access::Write && Use.Value.valid() &&
           Use.Value.constant();
  };
  return StoresConstant(Own) && StoresConstant(Theirs) &&
         Own.Value.constant() != Theirs.Value.constant() &&
         Own.Guard.has(kind::Opaque) != Theirs.Guard.has(kind::Opaque);
}

Expr storeDifferently(const Kernel &K, const Access &Own, const Access &Theirs,
                      OtherThread &Other) {
  // Where data picks the writers, any of their values is usually as good.
  if ((Own.Guard && Theirs.Guard).has(kind::Opaque))
    return undoesMark(Own, Theirs);
  const Expr First = Own.Value, Second = Theirs.Value;
  if (isFollowed(First) && isFollowed(Second)) {
    if (First.op() != Op::Ratio && Second.op() != Op::Ratio)
      return !equal(First, Other(Second));
    return First.op() != Second.op()
               ? Expr(0)
               : !equal(First.operand(0) * Other(Second.operand(1)),
                        Other(Second.operand(0)) * First.operand(1));
  }
  // One of them clears what the other fills.
  if (isFollowed(First) || isFollowed(Second))
    return 1;
  const Access *From = sourceOf(K, Own), *TheirsFrom = sourceOf(K, Theirs);
  if (!From || !TheirsFrom)
    return 0;
  // Both threads go through the whole of a loop that has ended before the
  // store.
  Expr InStep = 1;
  for (const Loop &Each : K.Loops)
    if (From == TheirsFrom && Each.holds(K.positionOf(*From)) &&
        !Each.holds(K.positionOf(Own)))
      InStep = InStep && equal(Each.Counter, Other(Each.Counter));
  return InStep && From->Guard && Other(TheirsFrom->Guard) &&
         (From->Target != TheirsFrom->Target
              ? 1
              : !equal(From->Offset, Other(TheirsFrom->Offset)));
}

Expr goesOnToWrite(const Kernel &K, size_t Position) {
  ExprSet Guards;
  for (const Access &Use : llvm::drop_begin(K.Accesses, Position))
    if (Use.writes() && Use.Target->isGlobal() && Guards.size() < MaxResults)
      Guards.insert(Use.Guard);
  Expr Any = 0;
  for (const Expr Guard : Guards)
    Any = Any || Guard;
  return Any;
}

bool isBlockWideData(const Kernel &K, Expr Sym) {
  const Symbol &S = Sym.symbol();
  if (!S.IsData || S.Sources.empty() || S.Sources.front().has(kind::ThreadIdx))
    return false;
  const Expr Address = S.Sources.front();
  return llvm::none_of(K.Accesses,
                       [&](const Access &Use) {
                         return Use.Target == soleTarget(Address) &&
                                Use.writes();
                       }) &&
         llvm::all_of(symbolsOf(Address, kind::Opaque), [&](Expr Part) {
           return Part.node()->IsPointer || isBlockWideData(K, Part);
         });
}

bool waitsInLoop(const Kernel &K) {
  return llvm::any_of(K.Loops, [&](const Loop &Each) {
    const llvm::ArrayRef<Access> Inside = K.accessesIn(Each);
    return Each.Repeats.has(kind::Opaque) &&
           llvm::any_of(Inside, [&](const Access &Use) {
             return ((Use.Atomic || Use.Volatile) && Use.Value.valid() &&
                     contains(Each.Repeats, Use.Value)) ||
                    (Inside.size() == 1 && !Use.writes() &&
                     Use.Target->isGlobal() &&
                     !Use.Offset.has(kind::ThreadIdx) &&
                     !contains(Use.Offset, Each.Counter));
           });
  });
}

} // namespace launchlint
