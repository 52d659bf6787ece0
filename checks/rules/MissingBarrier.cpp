#include "rules/Rules.h"

#include "analysis/Linear.h"
#include "analysis/OtherThread.h"

#include "llvm/ADT/DenseSet.h"

namespace launchlint {

namespace {

constexpr size_t MaxPairs = 120;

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
  if (C.L.Body->MayWait && (Write.Phase + Read.Phase).has(kind::ThreadIdx))
    return "some threads call code that was not followed, and may wait there";
  return "";
}

std::string claimFor(const Access &Read) {
  return formatv("no other thread writes '{0}' while it is read",
                 accessText(Read));
}

/// Reports it, if there is one.
bool findRace(RuleContext &C, const Access &Write, const Access &Read) {
  const Launch &L = C.L;
  // Without a known phase for each iteration, compare within one iteration.
  const bool OwnLoops =
      !Write.Phase.has(kind::Opaque) && !Read.Phase.has(kind::Opaque);
  OtherThread Writer(C.A, kind::ThreadIdx | (OwnLoops ? kind::Counter : 0));
  // A warp that synchronises itself, or relies on volatile, is taken at its
  // word.
  const bool TrustsWarps =
      L.Body->SynchronizesWarps || Write.Volatile || Read.Volatile;
  auto Meets = [&](OtherThread &Other) {
    const int Group = TrustsWarps ? WarpSize : 1;
    const Expr Written = Other(Write.Offset);
    return Read.Guard && Other.started() && Other(Write.Guard) &&
           Written < Read.Offset + Read.Bytes &&
           Read.Offset < Written + Write.Bytes &&
           !equal(Other(threadRank(L)) / Group, threadRank(L) / Group);
  };
  const Expr Fault =
      Meets(Writer) &&
      (Write.Phase == Read.Phase && !Write.Phase.has(kind::Varying)
           ? 1
           : equal(Writer(Write.Phase), Read.Phase));
  auto Confirm = [&](const Assignment &S) -> std::optional<Assignment> {
    // One reader against every writer is a far smaller search.
    for (Chooser Choose : {Chooser(preferLow), Chooser(preferLastThread)}) {
      const std::optional<Assignment> Reader = C.A.findThreadIn(
          S, Read.Guard && C.A.started(kind::ThreadIdx), Choose);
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
       .Fault = OwnLoops ? Fault : Meets(AnyTime),
       .Confirm = Confirm,
       .Assumes = TrustsWarps ? "assuming each warp orders its own lanes" : "",
       .OnlyProof = whyNoWitness(C, Write, Read),
       .RestsOn = volume(L.Block) + Write.Offset + Read.Offset});
  if (!Found)
    return false;
  const Assignment Values = Found->Values.fork();
  C.report(Read.Where,
           formatv("'{0}' is read while another thread may be writing it: no "
                   "barrier lies between",
                   accessText(Read)),
           std::move(*Found), Fault)
      .about(Read, Read.Target->Bytes)
      .note(Write.Where,
            formatv("thread {0} writes element {1} of '{2}' here, and thread "
                    "{3} reads it",
                    indexText(Writer(L.ThreadIdx), Values),
                    Values.at(Read.Offset) / Read.Bytes,
                    bufferName(*Read.Target), indexText(L.ThreadIdx, Values)))
      .advise(Read.Where, "put '__syncthreads();' between the two, where "
                          "every thread reaches it");
  return true;
}

} // namespace

void checkMissingBarrier(RuleContext &C) {
  // Where barriers were missed or diverge, their count orders nothing.
  if (!C.L.Body || !C.L.Gap.empty() || C.reported("cuda-divergent-barrier"))
    return;
  size_t Pairs = 0;
  llvm::SmallPtrSet<const Buffer *, 4> Racy;
  ExprSet Unordered;
  llvm::DenseMap<std::tuple<const Buffer *, Expr, Expr, Expr, Expr>, Ruling>
      Tried;
  for (const Access &Read : C.L.Body->Accesses) {
    if (!Read.Target->isShared() || !Read.reads() || Read.Bytes == 0 ||
        C.isExplained(Read) || Racy.contains(Read.Target) ||
        Unordered.contains(Read.Phase))
      continue;
    const Obligation Duty{.Claim = claimFor(Read), .Where = Read.Where};
    C.record(Duty, {Verdict::Proved}); // Unless a pair below does worse.
    for (const Access &Write : C.L.Body->Accesses) {
      // Every thread storing one value reads its own store back.
      const bool Redundant =
          !Write.Atomic && !(Write.Offset + Write.Guard).has(kind::ThreadIdx);
      if (Write.Target != Read.Target || !Write.writes() ||
          (Write.Atomic && Read.Atomic) || Redundant ||
          !mayShareAPhase(Write, Read))
        continue;
      const auto [Pair, IsNew] = Tried.try_emplace(
          {Read.Target, Read.Offset + Read.Phase, Read.Guard,
           Write.Offset + Write.Phase, Write.Guard},
          Ruling{.Detail = "the kernel has too many pairs of accesses to try "
                           "them all"});
      if (!IsNew || ++Pairs > MaxPairs) {
        C.record(Duty, Pair->second);
        if (Pair->second.Result == Verdict::Proved)
          continue;
        break;
      }
      const bool Races = findRace(C, Write, Read);
      Pair->second = {C.Outcomes.back().Result, C.Outcomes.back().Detail};
      if (Races) {
        // One barrier mends every race between the same two phases.
        Racy.insert(Read.Target);
        Unordered.insert(Read.Phase);
        break;
      }
    }
  }
}

} // namespace launchlint
