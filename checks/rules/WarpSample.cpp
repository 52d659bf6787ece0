#include "rules/WarpSample.h"

namespace launchlint {

std::optional<WarpSample> sampleWarp(RuleContext &C, const Access &Use) {
  if (!Use.Offset.has(kind::ThreadIdx) || Use.Bytes == 0 || Use.Bytes > 16 ||
      C.A.legal().is(0))
    return std::nullopt;
  std::optional<Witness> Found =
      C.A.findThreadIn(C.A.scenarios().front(), Use.Guard);
  if (!Found)
    return std::nullopt;
  std::optional<Lanes> Offsets =
      evaluateWarp(Use.Offset, Use.Guard, C.L, Found->Values);
  if (!Offsets || activeLanes(*Offsets) < WarpSize / 2)
    return std::nullopt;
  // Misaligned lanes show that a stride in bytes was made up.
  if (llvm::any_of(*Offsets, [&](std::optional<Int> Offset) {
        return Offset.value_or(0) % Use.Alignment != 0;
      }))
    return std::nullopt;
  Found->Sureness = C.A.certaintyOf(Use.Offset + volume(C.L.Block));
  return WarpSample{&Use, std::move(*Found), std::move(*Offsets)};
}

llvm::json::Value toJSON(const WarpSample &Sample) {
  llvm::json::Array Offsets;
  for (std::optional<Int> Offset : Sample.Offsets)
    Offsets.push_back(Offset ? llvm::json::Value(static_cast<int64_t>(*Offset))
                             : nullptr);
  return Offsets;
}

} // namespace launchlint
