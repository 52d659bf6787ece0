#include "rules/Rules.h"

#include "analysis/Conflicts.h"
#include "analysis/Linear.h"
#include "analysis/SampleData.h"
#include "analysis/SharedRace.h"

#include "llvm/ADT/DenseSet.h"

namespace launchlint {

namespace {

constexpr size_t MaxPairs = 120, MaxPairsOfWrites = 16;

bool mayShareAPhase(const Access &Write, const Access &Read) {
  const Linear Gap =
      linearize(Write.Phase - Read.Phase, kind::Opaque | kind::Varying, {});
  return !Gap.Terms.empty() || Gap.Constant.range().contains(0) ||
         Write.Phase.has(kind::Counter);
}

/// Regions whose sizes come from outside are kept apart by the caller.
bool placedByInputs(const RuleContext &C, const Access &Use) {
  return !isSubset(inputsOf(Use.Offset), inputsOf(C.L.Block));
}

const char *whyNoWitness(const RuleContext &C, const Access &Write,
                         const Access &Read) {
  if (placedByInputs(C, Read) || placedByInputs(C, Write))
    return "inputs decide where it lies; assert their limits";
  if (!Read.reads() &&
      intersects(inputsOf(volume(C.L.Block)), C.A.configuration()))
    return "the block is handed in by callers that were not seen";
  if (C.L.Body->MayWait && (Write.Phase + Read.Phase).has(kind::ThreadIdx))
    return "some threads call code that was not followed, and may wait there";
  return "";
}

/// They are the halves of `x += v`, and no barrier can come between those.
bool isUpdate(const Access &Write, const Access &Read) {
  return Read.reads() && Read.Where == Write.Where &&
         Read.Offset == Write.Offset;
}

std::string claimFor(const Access &Read) {
  return formatv("no other thread writes '{0}' while it is {1}",
                 accessText(Read), Read.reads() ? "read" : "written");
}

void reportReusedStorage(RuleContext &C, const Access &Write, const Access &Own,
                         Witness Found, Expr Fault) {
  C.report(Write.Where,
           formatv("'{0}' is written again while other warps may still be "
                   "using it: a block collective does not end with a barrier",
                   bufferName(*Write.Target)),
           std::move(Found), Fault)
      .fact("storage", asUtf8(bufferName(*Write.Target)))
      .note(Own.Where,
            Own.Where == Write.Where
                ? "it is in use from the last time that this call ran"
                : "it is in use here")
      .advise(Write.Where, "put '__syncthreads();' between the two uses, or "
                           "give each its own storage");
}

/// Reports it, if there is one.
bool findRace(RuleContext &C, const Access &Theirs, const Access &Own) {
  const Launch &L = C.L;
  const Access Write = withDataIndexAtStart(Theirs, Own),
               Read = withDataIndexAtStart(Own, Theirs);
  // Without a known phase for each iteration, compare within one iteration.
  const bool OwnLoops =
      !Write.Phase.has(kind::Opaque) && !Read.Phase.has(kind::Opaque);
  OtherThread Writer(C.A, kind::ThreadIdx | (OwnLoops ? kind::Counter : 0));
  const bool TrustsWarps = trustsWarps(Read, Write);
  auto Meets = [&](OtherThread &Other) {
    return Read.Guard && Other.started() && Other(Write.Guard) &&
           overlap(Read, Write, Other);
  };
  const Expr Unordered = unorderedInBlock(L, Read, Write, Writer);
  const Expr Race = Meets(Writer) && Unordered;
  const Expr Reads = withoutBlockWideTests(*L.Body, Read, Write);
  const Expr Writes = withoutBlockWideTests(*L.Body, Write, Read);
  const bool IsPinned =
      Write.Offset != Theirs.Offset || Read.Offset != Own.Offset;
  const Expr Matters =
      Read.reads() ? 1 : storeDifferently(*L.Body, Own, Theirs, Writer);
  const Expr Fault = Reads && Writer.started() && Writer(Writes) &&
                     overlap(Read, Write, Writer) && Unordered && Matters;
  const bool MayChooseData = meetsAtAnyIndex(*L.Body, Write, Read);
  const ExprSet Indices =
      MayChooseData ? givenDataIn(*L.Body, {Read.Offset, Writer(Write.Offset)})
                    : ExprSet();
  const Expr OnRepeating = inFirstTwoTrips(*L.Body, Theirs, Own, Writer, Fault);
  bool IsAssumed = false;
  auto Confirm = [&](const Assignment &S) {
    std::optional<Assignment> Both = findRacingPair(C.A, S, Reads, Fault);
    IsAssumed = !Both;
    if (!Both && !Indices.empty())
      Both = findRacingPair(C.A, withSampleIndices(S, Indices), Reads, Fault);
    if (!Both && OnRepeating.valid())
      Both = C.A.findThreadIn(S, OnRepeating);
    return Both;
  };
  OtherThread AnyTime(C.A, kind::ThreadIdx | kind::Counter);
  std::optional<Witness> Found = C.check(
      {.Claim = claimFor(Read),
       .Where = Read.Where,
       .Fault = IsPinned   ? Read.Guard && Writer.started() &&
                                 Writer(Write.Guard) && Unordered
                : OwnLoops ? Race
                           : Meets(AnyTime) &&
                                 !equal(AnyTime(threadRank(L)), threadRank(L)),
       .Confirm = Confirm,
       .Assumes = TrustsWarps ? "assuming each warp orders its own lanes" : "",
       .OnlyProof = Matters.is(0) ? "threads that share an element may all "
                                    "store the same value"
                                  : whyNoWitness(C, Write, Read),
       .RestsOn = volume(L.Block) + Write.Offset + Read.Offset,
       .IsInferred =
           !Read.reads() || IsPinned ||
           conjuncts(Reads).size() + conjuncts(Writes).size() <
               conjuncts(Read.Guard).size() + conjuncts(Write.Guard).size(),
       .MayChooseLengths = MayChooseData});
  if (!Found)
    return false;
  if (IsAssumed && Found->Sureness == Certainty::Definite)
    Found->Sureness = Certainty::Possible;
  const Assignment Values = Found->Values.fork();
  if (Own.IsInCollective || Theirs.IsInCollective) {
    reportReusedStorage(C, Theirs, Own, std::move(*Found), Fault);
    return true;
  }
  const char *Verb = Read.reads() ? "read" : "written";
  const bool InWarp = Values.holds(
      equal(Writer(threadRank(L)) / WarpSize, threadRank(L) / WarpSize));
  const bool IsUpdate = isUpdate(Theirs, Own);
  C.report(
       Read.Where,
       formatv(IsUpdate
                   ? "'{0}' is {1} and written back by several threads at "
                     "once, so updates are lost"
                   : "'{0}' is {1} while another thread may be writing it: no "
                     "barrier lies between",
               accessText(Read), Verb),
       std::move(*Found), Fault)
      .about(Own, Own.Target->Bytes)
      .against(Theirs, L.BlockIdx)
      .note(Write.Where,
            formatv("thread {0} writes element {1} of '{2}' here, and thread "
                    "{3} {4} it",
                    indexText(Writer(L.ThreadIdx), Values),
                    Values.at(Read.Offset) / Read.Bytes,
                    bufferName(*Read.Target), indexText(L.ThreadIdx, Values),
                    Read.reads() ? "reads" : "writes"))
      .advise(
          Read.Where,
          IsUpdate ? "use an atomic operation, or give each thread an element "
                     "of its own"
          : InWarp && L.Body->SynchronizesWarps
              ? "put '__syncwarp();' between the two, or '__syncthreads();' "
                "if other warps take part; a shuffle or a vote orders no "
                "memory"
              : "put '__syncthreads();' between the two, where every "
                "thread reaches it");
  return true;
}

class PairFinder {
public:
  explicit PairFinder(RuleContext &C) : C(C) {}

  /// Tries each access that \p Reads, or each that only writes.
  void run(bool Reads, size_t PairsLeft) {
    for (const Access &Own : C.L.Body->Accesses)
      if (Own.Target->isShared() && Own.reads() == Reads && Own.Bytes > 0 &&
          !C.isExplained(Own) && !Racy.contains(Own.Target) &&
          !Unordered.contains(Own.Phase))
        examine(Own, PairsLeft);
  }

private:
  bool mayConflict(const Access &Own, const Access &Write) const {
    // Every thread storing one value reads its own store back.
    const bool IsOneStore =
        !Write.Atomic && !isUpdate(Write, Own) &&
        !(Write.Offset + Write.Guard).has(kind::ThreadIdx) &&
        llvm::all_of(givenDataIn(*C.L.Body, Write.Offset), isBlockWide);
    const bool Redundant =
        Own.reads() ? IsOneStore
                    : &Write < &Own || Write.reads() || storeAlike(Own, Write);
    return Write.Target == Own.Target && Write.writes() &&
           !(Write.Atomic && Own.Atomic) && !Redundant &&
           mayShareAPhase(Write, Own);
  }

  void examine(const Access &Own, size_t &PairsLeft) {
    const Obligation Duty{.Claim = claimFor(Own), .Where = Own.Where};
    C.record(Duty, {Verdict::Proved}); // Unless a pair below does worse.
    for (const Access &Write : C.L.Body->Accesses) {
      if (!mayConflict(Own, Write))
        continue;
      const auto [Pair, IsNew] = Tried.try_emplace(
          {Own.reads() ? Own.Target : nullptr, keyOf(Own), Own.Guard,
           keyOf(Write), Write.Guard},
          Ruling{.Detail = "the kernel has too many pairs of accesses to try "
                           "them all"});
      if (!IsNew || PairsLeft == 0) {
        C.record(Duty, Pair->second);
        if (Pair->second.Result == Verdict::Proved)
          continue;
        return;
      }
      --PairsLeft;
      const bool Races = findRace(C, Write, Own);
      Pair->second = {C.Outcomes.back().Result, C.Outcomes.back().Detail};
      if (Races) {
        // One barrier mends every race between the same two phases.
        Racy.insert(Own.Target);
        Unordered.insert(Own.Phase);
        return;
      }
    }
  }

  static Expr keyOf(const Access &Use) {
    return Use.Offset + Use.Phase + Use.WarpPhase;
  }

  RuleContext &C;
  llvm::SmallPtrSet<const Buffer *, 4> Racy;
  ExprSet Unordered;
  llvm::DenseMap<std::tuple<const Buffer *, Expr, Expr, Expr, Expr>, Ruling>
      Tried;
};

} // namespace

void checkMissingBarrier(RuleContext &C) {
  // Where barriers were missed or diverge, their count orders nothing.
  if (!C.L.Body || !C.L.Gap.empty() || C.reported("cuda-divergent-barrier"))
    return;
  PairFinder Pairs(C);
  Pairs.run(/*Reads=*/true, MaxPairs);
  const SideBudget Own(C.A);
  Pairs.run(/*Reads=*/false, MaxPairsOfWrites);
  checkEarlyTicket(C);
}

} // namespace launchlint
