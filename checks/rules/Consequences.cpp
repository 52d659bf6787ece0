#include "rules/Consequences.h"

#include "model/Linear.h"
#include "rules/RuleContext.h"

namespace launchlint {
namespace {

/// The accesses that a finding is about.
llvm::SmallVector<const Access *, 2> accessesOf(const Diagnosis &D) {
  llvm::SmallVector<const Access *, 2> Uses{D.Why.Use, D.Why.Theirs};
  llvm::erase(Uses, nullptr);
  return Uses;
}

bool isMisplaced(const Access &Use, const Effects &Cause) {
  auto Varying = [](const Access &Each) {
    return linearize(Each.Offset, kind::Varying, {}).varyingPart();
  };
  return llvm::any_of(Cause.Misplaced, [&](const Access *Wrong) {
    return Wrong->Target == Use.Target && Varying(*Wrong) == Varying(Use);
  });
}

/// The finding's witness needs a thread for which \p Astray holds, and the same
/// inputs give none that does without.
bool needsThread(RuleContext &C, const Diagnosis &D, Expr Astray) {
  if (D.Why.Theirs) {
    Substitution Theirs;
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Theirs.replace(C.L.BlockIdx[Axis], D.Why.TheirBlock[Axis]);
      Theirs.replace(C.L.ThreadIdx[Axis], D.Why.TheirThread[Axis]);
    }
    Astray = Astray || Theirs(Astray);
  }
  Assignment Values = D.Why.Values.fork();
  for (const Expr Open : symbolsOf(Astray, kind::Varying))
    if (!Values.lookup(Open))
      Values.set(Open, 0);
  const SideBudget Own(C.A);
  return Values.holds(Astray) &&
         !(D.Why.Fault.valid() && C.A.findThreadIn(Values.fork(kind::Varying),
                                                   D.Why.Fault && !Astray));
}

/// The finding is about a place outside the buffer that \p Cause overruns.
bool liesOutside(RuleContext &C, const Diagnosis &D, const Diagnosis &Cause) {
  const Access *Use = D.Why.Use;
  return Use && Cause.Why.Use && Use->Target == Cause.Why.Use->Target &&
         Use->Target->Bytes.valid() &&
         needsThread(C, D, leavesAllocation(*Use) || Cause.Why.Fault);
}

/// The finding is about an assertion that would have stopped the overrun.
bool guardsAgainst(const RuleContext &C, const Diagnosis &D,
                   const Diagnosis &Cause) {
  const Assertion *Failed = D.Why.Failed;
  return Failed && Cause.Why.Use &&
         Failed->NextAccess <= C.L.Body->positionOf(*Cause.Why.Use) &&
         Cause.Why.Values.holds(Failed->Fails);
}

/// The threads that stay away from the barrier also skip what the finding
/// misses, or are the ones whose count of barriers is off.
bool sharesSplit(const RuleContext &C, const Diagnosis &D,
                 const Barrier &Waits) {
  auto IsSplit = [&](Expr Guard) {
    return llvm::any_of(conjuncts(Guard), [&](Expr Test) {
      return Test.has(kind::ThreadIdx) &&
             llvm::is_contained(conjuncts(Waits.Guard), Test);
    });
  };
  if (D.Why.Exchange)
    return IsSplit(D.Why.Exchange->Guard);
  if (D.Why.Theirs)
    return (D.Why.Use->Phase + D.Why.Theirs->Phase).has(kind::ThreadIdx);
  return D.Why.Use && D.Why.Use->Target->isShared() &&
         D.Found.Level != Severity::Remark &&
         llvm::any_of(C.L.Body->Accesses, [&](const Access &Write) {
           return Write.Target == D.Why.Use->Target && Write.writes() &&
                  IsSplit(Write.Guard);
         });
}

bool followsFrom(RuleContext &C, const Diagnosis &D, const Diagnosis &Cause) {
  const Effects &Upset = Cause.Upsets;
  // What only an extreme input causes explains no ordinary fault.
  if (Upset.Is >= D.Upsets.Is || Cause.Found.Sureness == Certainty::Extreme)
    return false;
  const auto Uses = accessesOf(D);
  if (llvm::any_of(Uses,
                   [&](const Access *Use) { return isMisplaced(*Use, Upset); }))
    return true;
  // An address that all threads share is wrong whichever threads there are.
  if (Upset.Astray.valid() &&
      llvm::any_of(
          Uses,
          [](const Access *Use) { return Use->Offset.has(kind::Varying); }) &&
      needsThread(C, D, Upset.Astray))
    return true;

  const LaunchSyntax &Syntax = C.L.Syntax;
  switch (Upset.Is) {
  case Effects::GridForBlock:
    // An index made of both the block's and the thread's covers the same range
    // either way.
    return D.Found.Where == locate(Syntax.Grid) ||
           D.Found.Where == locate(Syntax.Block) || D.Why.Exchange ||
           llvm::any_of(Uses, [](const Access *Use) {
             return Use->Offset.has(kind::ThreadIdx) !=
                    Use->Offset.has(kind::BlockIdx);
           });
  case Effects::BlockSize:
    return D.Found.Where == Cause.Found.Where;
  case Effects::SharedSize:
  case Effects::Overrun:
    return liesOutside(C, D, Cause) || guardsAgainst(C, D, Cause);
  case Effects::SplitBarrier:
    return sharesSplit(C, D, *Cause.Why.Waits);
  default:
    return false;
  }
}

} // namespace

std::vector<const Access *> placedInGrid(RuleContext &C) {
  std::vector<const Access *> Placed;
  llvm::copy_if(C.accesses(), std::back_inserter(Placed),
                [](const Access *Use) {
                  return Use->Offset.has(kind::ThreadIdx) &&
                         Use->Offset.has(kind::BlockIdx);
                });
  return Placed;
}

void traceConsequencesOf(RuleContext &C, const Diagnosis &Cause) {
  for (Diagnosis &D : C.diagnoses())
    if (!D.Found.FollowsFrom && followsFrom(C, D, Cause))
      D.Found.FollowsFrom = {Cause.Found.Where, Cause.Found.Check};
}

void traceConsequences(RuleContext &C) {
  for (Diagnosis &D : C.diagnoses()) {
    const Diagnosis *Root = nullptr;
    for (const Diagnosis &Cause : C.diagnoses())
      if ((!Root || Cause.Upsets.Is < Root->Upsets.Is) &&
          followsFrom(C, D, Cause))
        Root = &Cause;
    if (Root)
      D.Found.FollowsFrom = {Root->Found.Where, Root->Found.Check};
  }
}

} // namespace launchlint
