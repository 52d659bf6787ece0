#include "rules/Rules.h"

#include "judge/Conflicts.h"
#include "model/Linear.h"

#include "rules/Unmodelled.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

namespace launchlint {

namespace {

constexpr size_t MaxPairs = 120, MaxPairsOfWrites = 16;

bool mayShareAPhase(const Access &Write, const Access &Read) {
  const Linear Gap = linearize(Write.Barriers - Read.Barriers,
                               kind::Opaque | kind::Varying, {});
  return !Gap.Terms.empty() || Gap.Constant.range().contains(0) ||
         Write.Barriers.has(kind::Counter);
}

/// Regions whose sizes come from outside are kept apart by the caller.
bool placedByInputs(const RuleContext &C, const Access &Use) {
  return !isSubset(inputsOf(Use.Offset), inputsOf(C.L.Block));
}

/// They are the halves of `x += v`, and no barrier can come between those.
bool isUpdate(const Access &Write, const Access &Read) {
  return Read.reads() && Read.Where == Write.Where &&
         Read.Offset == Write.Offset;
}

/// Every thread makes the store, at one address. What a thread then reads there
/// is its own value, if they all store the same.
bool storesAlikeFirst(const Kernel &K, const Access &Write,
                      const Access &Read) {
  return Read.Does == Access::Read && !Write.Atomic && !isUpdate(Write, Read) &&
         !(Write.Offset + Write.Guard).has(kind::ThreadIdx) &&
         llvm::all_of(symbolsOf(Write.Offset, kind::Opaque), [&](Expr Sym) {
           return !Sym.symbol().IsData || isBlockWideData(K, Sym);
         });
}

const char *whyNoWitness(const RuleContext &C, const Access &Write,
                         const Access &Read) {

  if (storesAlikeFirst(*C.L.Body, Write, Read))
    return "every thread stores there, and may store the same value";
  if (placedByInputs(C, Read) || placedByInputs(C, Write))
    return "inputs decide where it lies; assert their limits";
  if (!Read.reads() &&
      intersects(inputsOf(volume(C.L.Block)), C.A.configuration()))
    return "the block is handed in by callers that were not seen";
  if (C.L.Body->mayWait() && (Write.Phase + Read.Phase).has(kind::ThreadIdx))
    return "some threads call code that was not followed, and may wait there";
  return "";
}

std::string claimFor(const Access &Read) {
  return formatv("no other thread changes '{0}' while it is {1}",
                 accessText(Read), Read.reads() ? "read" : "written");
}

Diagnosis &reportReusedStorage(RuleContext &C, const Access &Write,
                               const Access &Own, Witness Found, Expr Fault) {
  return C
      .report(
          Write.Where,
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

/// One reader against every writer is a far smaller search.
std::optional<Assignment> findRacingPair(Contract &A, const Assignment &S,
                                         Expr Reads, Expr Fault) {
  for (Chooser Choose : {Chooser(preferLow), Chooser(preferLastThread)}) {
    const std::optional<Assignment> Reader =
        A.findThreadIn(S, Reads && A.started(kind::ThreadIdx), Choose);
    if (!Reader)
      return std::nullopt;
    if (std::optional<Assignment> Both = A.findThreadIn(
            Reader->fork(kind::Counter | kind::TripCount), Fault))
      return Both;
  }
  return A.findThreadIn(S, Fault);
}

struct Race {
  Ruling Ruled;
  Diagnosis *Reported = nullptr;
};

/// Reports it, if there is one.
Race findRace(RuleContext &C, const Access &Write, const Access &Read) {
  const Launch &L = C.L;
  // Without a known phase for each iteration, compare within one iteration.
  const bool OwnLoops =
      !Write.Phase.has(kind::Opaque) && !Read.Phase.has(kind::Opaque);
  OtherThread Writer(C.A, kind::ThreadIdx | (OwnLoops ? kind::Counter : 0));

  auto Meets = [&](OtherThread &Other) {
    return Read.Guard && Other.started() && Other(Write.Guard) &&
           overlap(Read, Write, Other);
  };
  const Expr Unordered =
      unorderedInBlock(L, Read, Write, Writer, Trust::AnyWait);

  const Expr Matters =
      Read.reads() ? 1 : storeDifferently(*L.Body, Read, Write, Writer);
  const Expr Fault = Meets(Writer) && Unordered && Matters;
  auto Confirm = [&](const Assignment &S) {
    return findRacingPair(C.A, S, Read.Guard, Fault);
  };
  OtherThread AnyTime(C.A, kind::ThreadIdx | kind::Counter);
  auto Races = [&](Trust Trusted) {
    const bool HasPhases =
        Trusted == Trust::AnyWait
            ? OwnLoops
            : !(Write.Barriers + Read.Barriers).has(kind::Opaque);
    if (!HasPhases)
      return Meets(AnyTime) && !equal(AnyTime(threadRank(L)), threadRank(L));
    OtherThread &Other = OwnLoops ? Writer : AnyTime;
    return Meets(Other) && unorderedInBlock(L, Read, Write, Other, Trusted);
  };
  Race Result{C.J.rule(
      {.Fault = Races(Trust::AnyWait),
       .Confirm = Confirm,
       .Provisos = provisosOnOrder(C, Races),
       .OnlyProof = Matters.is(0) ? "threads that share an element may all "
                                    "store the same value"
                                  : whyNoWitness(C, Write, Read),
       .RestsOn = volume(L.Block) + Write.Offset + Read.Offset,
       .Does = !Read.reads() ? Obligation::Inferred : Obligation::Certain})};
  std::optional<Witness> Found = Result.Ruled.Found;
  if (!Found)
    return Result;

  const Assignment Values = Found->Values.fork();
  if (Read.IsInCollective || Write.IsInCollective) {
    Result.Reported =
        &reportReusedStorage(C, Write, Read, std::move(*Found), Fault);
    return Result;
  }
  const char *Verb = Read.reads() ? "read" : "written";
  const bool InWarp = Values.holds(
      equal(Writer(threadRank(L)) / WarpSize, threadRank(L) / WarpSize));
  const bool IsUpdate = isUpdate(Write, Read);
  Result.Reported =
      &C.report(
            Read.Where,
            formatv(
                IsUpdate
                    ? "'{0}' is {1} and written back by several threads at "
                      "once, so updates are lost"
                    : "'{0}' is {1} while another thread may be writing it: no "
                      "barrier lies between",
                accessText(Read), Verb),
            std::move(*Found), Fault)
           .about(Read, Read.Target->Bytes)
           .against(Write, L.BlockIdx, Writer(L.ThreadIdx))
           .note(Write.Where,
                 formatv(
                     "thread {0} writes element {1} of '{2}' here, and thread "
                     "{3} {4} it",
                     indexText(Writer(L.ThreadIdx), Values),
                     Values.at(Read.Offset) / Read.Bytes,
                     bufferName(*Read.Target), indexText(L.ThreadIdx, Values),
                     Read.reads() ? "reads" : "writes"))
           .advise(
               Read.Where,
               IsUpdate
                   ? "use an atomic operation, or give each thread an element "
                     "of its own"
               : InWarp && L.Body->SynchronizesWarps
                   ? "put '__syncwarp();' between the two, or "
                     "'__syncthreads();' "
                     "if other warps take part; a shuffle or a vote orders no "
                     "memory"
                   : "put '__syncthreads();' between the two, where every "
                     "thread reaches it");
  Result.Reported->NeedsRun = !Read.reads() ||
                              (Write.Offset + Write.Guard).has(kind::Opaque) ||
                              waitsInLoop(*L.Body);
  return Result;
}

class PairFinder {
public:
  explicit PairFinder(RuleContext &C) : C(C) {}

  /// Tries each access that \p Reads, or each that only writes.
  void run(bool Reads, size_t PairsLeft) {
    for (const Access &Own : C.L.Body->Accesses)
      if (Own.Target->isShared() && Own.reads() == Reads && Own.Bytes > 0 &&
          !Racy.contains(locate(Own.Where)))
        examine(Own, PairsLeft);
  }

private:
  /// Where in the log a barrier would part all the races that it stands for.
  struct Gap {
    Expr Earlier, Later; ///< The phases on its two sides.
    size_t From, To;
    Span FirstRace;
  };

  bool mayConflict(const Access &Own, const Access &Write) const {
    // Every thread that stores one value reads its own store back.
    const bool IsOwnValue =
        &Write < &Own && storesAlikeFirst(*C.L.Body, Write, Own) &&
        storeAlike(Write, Write) &&
        isSubset(ExprSet(llvm::from_range, conjuncts(Write.Guard)),
                 ExprSet(llvm::from_range, conjuncts(Own.Guard)));
    const bool IsHarmless = Own.reads() ? IsOwnValue : storeAlike(Own, Write);
    return Write.Target == Own.Target && Write.writes() &&
           !(Write.Atomic && Own.Atomic) && !IsHarmless &&
           mayShareAPhase(Write, Own);
  }

  void examine(const Access &Own, size_t &PairsLeft) {
    const Obligation Goal{.Claim = claimFor(Own),
                          .Where = Own.Where,
                          .Fault = 0,
                          .Provisos = provisosOnSharing(C, Own)};
    C.check(Goal); // It stands, unless a pair below does worse.
    for (const Access &Write : C.L.Body->Accesses) {
      if (!mayConflict(Own, Write))
        continue;
      // A pair with an update, or with an earlier write, was judged from there.
      const bool IsMirrored = !Own.reads() && (&Write < &Own || Write.reads());
      const auto [Pair, IsNew] = Tried.try_emplace(
          IsMirrored ? keyOf(Write, Own) : keyOf(Own, Write),
          Ruling::unknown(
              "the kernel has too many pairs of accesses to try them all"));
      const bool IsTried =
          !IsMirrored && PairsLeft > 0 && (IsNew || Pair->second.Found);
      if (!IsTried) {
        C.record(Goal, Pair->second);
        if (Pair->second.result() >= Verdict::Unknown && !IsMirrored &&
            PairsLeft == 0)
          return;
        continue;
      }
      --PairsLeft;
      Race Found = findRace(C, Write, Own);
      C.record(Goal, Found.Ruled);
      Pair->second = std::move(Found.Ruled);
      if (Found.Reported) {
        Racy.insert(locate(Own.Where));
        Found.Reported->causedAt(gapBetween(Own, Write).FirstRace);
        return;
      }
    }
  }

  /// Races that one barrier would mend have one cause.
  const Gap &gapBetween(const Access &Own, const Access &Write) {
    const Kernel &K = *C.L.Body;
    const auto [Earlier, Later] = std::minmax({&Own, &Write});
    const Gap New{Earlier->Phase, Later->Phase, K.positionOf(*Earlier),
                  K.positionOf(*Later), Own.Where};
    for (Gap &Known : Gaps)
      if (Known.Earlier == New.Earlier && Known.Later == New.Later &&
          Known.From < New.To && New.From < Known.To) {
        Known.From = std::max(Known.From, New.From);
        Known.To = std::min(Known.To, New.To);
        return Known;
      }
    return Gaps.emplace_back(New);
  }

  using Key = std::vector<uint64_t>;

  /// The same for two pairs only if the same ruling holds for both.
  static Key keyOf(const Access &Own, const Access &Write) {
    Key Parts{Own.Target->Id};
    for (const Access *Use : {&Own, &Write}) {
      for (const Expr Part : {Use->Offset, Use->Guard, Use->Phase,
                              Use->WarpPhase, Use->Barriers, Use->WarpBarriers})
        Parts.push_back(Part.node()->Id);
      llvm::append_values(Parts, Use->Bytes, Use->Does, Use->Volatile,
                          Use->Atomic);
    }
    return Parts;
  }

  RuleContext &C;
  std::set<Location> Racy;
  std::vector<Gap> Gaps;
  std::map<Key, Ruling> Tried;
};

} // namespace

void checkMissingBarrier(RuleContext &C) {
  if (!C.L.Body)
    return;
  leaveEscapesOpen(C, "is ordered with all other uses of '{0}'",
                   [](const Escape &Each) { return Each.Target->isShared(); });
  if (!C.L.Gap.empty()) {
    if (llvm::any_of(C.accesses(),
                     [](const Access *Use) { return Use->Target->isShared(); }))
      C.leaveOpen("barriers order all uses of shared memory", {}, C.L.Gap);
    return;
  }
  PairFinder Pairs(C);
  Pairs.run(/*Reads=*/true, MaxPairs);
  const SideBudget Own(C.A);
  Pairs.run(/*Reads=*/false, MaxPairsOfWrites);
}

} // namespace launchlint
