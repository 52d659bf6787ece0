#include "rules/Rules.h"

#include "rules/Fixes.h"
#include "rules/WarpSample.h"

#include "llvm/ADT/MapVector.h"

namespace launchlint {

namespace {

/// Elements to add to each row of a two-dimensional tile; 0 if none helps.
int findPadding(const RuleContext &C, const WarpSample &Sample, unsigned Ways) {
  const Access &Use = *Sample.Use;
  if (Use.Subscripts.size() < 2)
    return 0;
  const Int RowBytes = Int(Use.Subscripts.back().Bound) * Use.Bytes;
  int Best = 0;
  for (int Padding = 1; Padding <= 16 && Ways > 1; ++Padding) {
    std::optional<Lanes> Padded =
        evaluateWarp(Use.Offset + Use.Offset / RowBytes * (Padding * Use.Bytes),
                     Use.Guard, C.L, Sample.Found.Values);
    if (unsigned Left = Padded ? bankConflictDegree(*Padded, Use.Bytes) : Ways;
        Left < Ways)
      std::tie(Best, Ways) = std::pair(Padding, Left);
  }
  return Best;
}

Fix pad(const RuleContext &C, const WarpSample &Sample, unsigned Ways) {
  const int Padding = findPadding(C, Sample, Ways);
  if (Padding == 0)
    return {.Message = "space the lanes an odd number of 4-byte words apart: "
                       "pad each row by one, or swizzle the index"};
  const Buffer &Tile = *Sample.Use->Target;
  Fix Padded{.Where = locate(Tile.Origin),
             .Message = formatv("pad each row of '{0}' by {1} element{2}",
                                Tile.Name, Padding, Padding > 1 ? "s" : "")};
  if (const llvm::StringRef Text = Tile.Origin.text();
      Tile.Origin.Exact && Text.ends_with("]")) {
    const Span Length{
        Tile.Origin.File,
        static_cast<unsigned>(Tile.Origin.Begin + Text.rfind('[') + 1),
        Tile.Origin.End - 1};
    Padded.Edits = {replaceWith(
        Length, formatv("{0} + {1}", operandText(Length), Padding))};
  }
  return Padded;
}

} // namespace

void checkBankConflict(RuleContext &C) {
  llvm::SmallMapVector<const Buffer *, std::pair<WarpSample, unsigned>, 4>
      Worst;
  for (const Access *Use : C.accesses()) {
    std::optional<WarpSample> Sample =
        Use->Target->isShared() ? sampleWarp(C, *Use) : std::nullopt;
    // A stride that the caller picks conflicts for some values and not for
    // others.
    if (!Sample || Use->Offset.has(kind::Input) ||
        (Use->Bytes > 4 && Use->Alignment < Use->Bytes))
      continue;
    if (unsigned Ways = bankConflictDegree(Sample->Offsets, Use->Bytes);
        Ways > std::max(1U, Worst[Use->Target].second))
      Worst[Use->Target] = {std::move(*Sample), Ways};
  }
  for (const auto &[Sample, Ways] : llvm::make_second_range(Worst)) {
    if (Ways == 0)
      continue;
    C.report(Sample.Use->Where,
             formatv("'{0}' has a {1}-way bank conflict",
                     accessText(*Sample.Use), Ways),
             Sample.Found, Sample.Use->Guard)
        .remark()
        .about(*Sample.Use, Sample.Use->Target->Bytes)
        .fact("laneOffsets", toJSON(Sample))
        .fact("ways", Int(Ways))
        .note(C.L.Syntax.Whole,
              formatv("in a block of {0}, a warp needs {1} different words "
                      "from one of the 32 banks",
                      dimsText(C.L.Block, Sample.Found.Values), Ways))
        .fix(pad(C, Sample, Ways));
  }
}

} // namespace launchlint
