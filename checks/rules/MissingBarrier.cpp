#include "rules/Rules.h"

#include "analysis/Conflicts.h"
#include "analysis/Linear.h"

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

std::string claimFor(const Access &Read) {
  return formatv("no other thread writes '{0}' while it is {1}",
                 accessText(Read), Read.reads() ? "read" : "written");
}

/// An index that is data and nothing else may name any element, such as the
/// first, as long as the other side's index is followed.
Access withDataIndexAtStart(const Access &Use, const Access &Other) {
  Access Pinned = Use;
  const Linear Form = linearize(Use.Offset, kind::Varying | kind::Opaque, {});
  if (Form.Terms.size() == 1 && Form.Constant.is(0) &&
      Form.Terms[0].Atom.op() == Op::Symbol &&
      Form.Terms[0].Atom.has(kind::Opaque) &&
      !contains(Use.Guard, Form.Terms[0].Atom) && Use.writes() &&
      Other.Does == Access::Write && Other.Offset.has(kind::ThreadIdx) &&
      !(Other.Offset + Other.Guard).has(kind::Opaque))
    Pinned.Offset = 0;
  return Pinned;
}

/// A test on data that guards a barrier is passed by the whole block at times,
/// as in a loop that takes work from a queue.
Expr withoutBlockWideTests(const Kernel &Body, const Access &Use,
                           const Access &Other) {
  const ExprList Others = conjuncts(Other.Guard);
  Expr Rest = 1;
  for (const Expr Test : conjuncts(Use.Guard))
    if (!Test.has(kind::Opaque) || !llvm::is_contained(Others, Test) ||
        llvm::none_of(Body.Barriers, [&](const Barrier &Wait) {
          return llvm::is_contained(conjuncts(Wait.Guard), Test);
        }))
      Rest = Rest && Test;
  return Rest;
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
  auto Confirm = [&](const Assignment &S) -> std::optional<Assignment> {
    // One reader against every writer is a far smaller search.
    for (Chooser Choose : {Chooser(preferLow), Chooser(preferLastThread)}) {
      const std::optional<Assignment> Reader =
          C.A.findThreadIn(S, Reads && C.A.started(kind::ThreadIdx), Choose);
      if (!Reader)
        return std::nullopt;
      if (std::optional<Assignment> Both = C.A.findThreadIn(
              Reader->fork(kind::Counter | kind::TripCount), Fault))
        return Both;
    }
    return C.A.findThreadIn(S, Fault);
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
       .IsInferred = !Read.reads() || IsPinned ||
                     conjuncts(Reads).size() < conjuncts(Read.Guard).size()});
  if (!Found)
    return false;
  const Assignment Values = Found->Values.fork();
  const char *Verb = Read.reads() ? "read" : "written";
  const bool InWarp = Values.holds(
      equal(Writer(threadRank(L)) / WarpSize, threadRank(L) / WarpSize));
  C.report(Read.Where,
           formatv("'{0}' is {1} while another thread may be writing it: no "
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
          InWarp && L.Body->SynchronizesWarps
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
  static bool mayConflict(const Access &Own, const Access &Write) {
    // Every thread storing one value reads its own store back.
    const bool Redundant =
        Own.reads() ? !Write.Atomic &&
                          !(Write.Offset + Write.Guard).has(kind::ThreadIdx)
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
