#include "rules/Rules.h"

#include "model/Linear.h"
#include "rules/Fixes.h"
#include "rules/WarpSample.h"

namespace launchlint {

namespace {

constexpr unsigned LeastWaste = 4;
constexpr Int CacheLineBytes = 128;
constexpr Int FewThreads = 1024;

/// Neighbouring lanes lie within a cache line, and the thread uses what is
/// between: the members of a struct, or a few elements in a row.
bool fillsTheGaps(const RuleContext &C, const WarpSample &Sample) {
  const Access &Use = *Sample.Use;
  if (Sample.Offsets[0] && Sample.Offsets[1] &&
      *Sample.Offsets[1] - *Sample.Offsets[0] >= CacheLineBytes)
    return false;
  return Use.Offset.has(kind::Counter) ||
         llvm::any_of(C.L.Body->Accesses, [&](const Access &Other) {
           return Other.Target == Use.Target && Other.Offset != Use.Offset;
         });
}

/// Bytes from one thread to the next along an axis.
Int strideAlong(const RuleContext &C, const Access &Use, unsigned Axis) {
  const Assignment &Scenario = C.A.scenarios().front();
  return Scenario.at(linearize(Use.Offset, kind::Varying, Scenario)
                         .coefficientOf(C.L.ThreadIdx[Axis]));
}

/// Renames the axes on both sides, which changes only which lanes are
/// neighbours.
Fix exchangeAxes(const RuleContext &C) {
  Fix Exchanged{.Message = "exchange x and y, so that threadIdx.x runs along "
                           "the rows of the data"};
  const Span &Body = C.L.Body->Where;
  if (!Body.Exact || !C.L.Syntax.Grid.Exact || !C.L.Syntax.Block.Exact ||
      !Body.text().contains("threadIdx.x"))
    return Exchanged;
  for (llvm::StringRef Name :
       {"threadIdx.", "blockIdx.", "blockDim.", "gridDim."})
    for (size_t At = Body.text().find(Name); At != llvm::StringRef::npos;
         At = Body.text().find(Name, At + 1)) {
      const unsigned Axis = Body.Begin + At + Name.size();
      const Span Letter{Body.File, Axis, Axis + 1};
      if (Letter.text() != "z")
        Exchanged.Edits.push_back(
            replaceWith(Letter, Letter.text() == "x" ? "y" : "x"));
    }
  for (const Span &Sizes : {C.L.Syntax.Grid, C.L.Syntax.Block})
    Exchanged.Edits.push_back(replaceWith(
        Sizes, formatv("dim3({0}.y, {0}.x, {0}.z)", operandText(Sizes))));
  return Exchanged;
}

} // namespace

void checkUncoalescedAccess(RuleContext &C) {
  if ((volume(C.L.Grid) * volume(C.L.Block)).range().Hi <= FewThreads)
    return;
  std::optional<WarpSample> Worst;
  SectorCount Sectors;
  bool ExchangeHurts = false;
  for (const Access *Use : C.accesses()) {
    std::optional<WarpSample> Sample = Use->Target->isGlobal() && !Use->Atomic
                                           ? sampleWarp(C, *Use)
                                           : std::nullopt;
    if (!Sample)
      continue;
    // An access that runs along x already would become the slow one.
    ExchangeHurts |= strideAlong(C, *Use, 0) == Use->Bytes &&
                     strideAlong(C, *Use, 1) > Use->Bytes;
    const SectorCount Count = countSectors(Sample->Offsets, Use->Bytes);
    if (Count.Touched < Count.Ideal * LeastWaste ||
        Count.Touched < WarpSize / 2 || fillsTheGaps(C, *Sample) ||
        (Worst &&
         Count.Touched * Sectors.Ideal <= Sectors.Touched * Count.Ideal))
      continue;
    Worst = std::move(Sample);
    Sectors = Count;
  }
  if (!Worst)
    return;
  const Access &Use = *Worst->Use;
  const bool AlongY = llvm::any_of(C.accesses(), [&](const Access *Other) {
    return Other->Target->isGlobal() &&
           strideAlong(C, *Other, 1) == Other->Bytes;
  });
  const std::string Apart =
      formatv("{0}neighbouring threads of a block of {1} are {2} bytes apart",
              C.with(Worst->Found.Values, Use.Offset),
              dimsText(C.L.Block, Worst->Found.Values),
              Worst->Offsets[1].value_or(0) - Worst->Offsets[0].value_or(0));
  C.report(Use.Where,
           formatv("a warp touches {0} sectors of 32 bytes for '{1}', where "
                   "{2} would do",
                   Sectors.Touched, accessText(Use), Sectors.Ideal),
           Worst->Found, Use.Guard)
      .remark()
      .about(Use, Use.Target->Bytes)
      .fact("laneOffsets", toJSON(*Worst))
      .fact("sectors", Int(Sectors.Touched))
      .fact("idealSectors", Int(Sectors.Ideal))
      .note(C.L.Syntax.Whole, Apart)
      .fix(AlongY && !ExchangeHurts && !C.L.Block[1].is(1)
               ? exchangeAxes(C)
               : Fix{.Message =
                         "let neighbouring threads take neighbouring elements, "
                         "through a tile in shared memory if need be"});
}

} // namespace launchlint
