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

bool findRace(RuleContext &C, const Access &Write, const Access &Read) {
  const Launch &L = C.L;
  // Without a known phase for each iteration, compare within one iteration.
  const bool OwnLoops =
      !Write.Phase.has(kind::Opaque) && !Read.Phase.has(kind::Opaque);
  OtherThread Writer(C.A, kind::ThreadIdx | (OwnLoops ? kind::Counter : 0));
  // A warp that synchronises itself, or relies on volatile, is taken at its
  // word.
  const int Group = L.Body->SynchronizesWarps || Write.Volatile || Read.Volatile
                        ? WarpSize
                        : 1;
  const Expr Written = Writer(Write.Offset);
  const Expr Fault =
      Read.Guard && Writer.started() && Writer(Write.Guard) &&
      (Write.Phase == Read.Phase && !Write.Phase.has(kind::Varying)
           ? 1
           : equal(Writer(Write.Phase), Read.Phase)) &&
      Written < Read.Offset + Read.Bytes &&
      Read.Offset < Written + Write.Bytes &&
      !equal(Writer(threadRank(L)) / Group, threadRank(L) / Group);
  const Assignment &Scenario = C.A.scenarios().front();
  for (Chooser Choose : {Chooser(preferLow), Chooser(preferLastThread)}) {
    std::optional<Witness> Reader = C.A.findThreadIn(
        Scenario, Read.Guard && C.A.started(kind::ThreadIdx), Choose);
    if (!Reader)
      return false;
    std::optional<Witness> Found = C.A.findThreadIn(
        Reader->Values.fork(kind::Counter | kind::TripCount), Fault);
    if (!Found)
      continue;
    const Assignment Values = Found->Values.fork();
    Found->Sureness =
        C.A.certaintyOf(volume(L.Block) + Write.Offset + Read.Offset);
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
  return false;
}

} // namespace

void checkMissingBarrier(RuleContext &C) {
  if (!C.L.Body || !C.L.Gap.empty() || C.reported("cuda-divergent-barrier") ||
      C.reported("cuda-missing-bounds-check"))
    return;
  size_t Pairs = 0;
  llvm::DenseSet<std::tuple<const Buffer *, Expr, Expr, Expr, Expr>> Tried;
  for (const Access &Read : C.L.Body->Accesses) {
    if (!Read.Target->isShared() || !Read.reads() || Read.Bytes == 0 ||
        placedByInputs(C, Read))
      continue;
    for (const Access &Write : C.L.Body->Accesses) {
      // Every thread storing one value reads its own store back.
      const bool Redundant =
          !Write.Atomic && !(Write.Offset + Write.Guard).has(kind::ThreadIdx);
      if (Write.Target != Read.Target || !Write.writes() ||
          (Write.Atomic && Read.Atomic) || Redundant ||
          !mayShareAPhase(Write, Read) || placedByInputs(C, Write) ||
          !Tried
               .insert({Read.Target, Read.Offset + Read.Phase, Read.Guard,
                        Write.Offset + Write.Phase, Write.Guard})
               .second)
        continue;
      if (++Pairs > MaxPairs || findRace(C, Write, Read))
        return;
    }
  }
}

} // namespace launchlint
