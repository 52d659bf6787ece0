#include "rules/WarpSample.h"

#include "model/Linear.h"

namespace launchlint {

namespace {

/// A size such as `channels / heads` that comes out as 1 or 2 only because the
/// inputs were chosen apart from each other.
bool hasDegenerateSize(Expr Offset, const Assignment &Scenario) {
  bool Found = false;
  walk(Offset, [&](Expr E) {
    Found |= E.op() == Op::Div && !E.has(kind::Varying) &&
             E.operand(1).has(kind::Input) &&
             !E.has(kind::BlockDim | kind::GridDim) && Scenario.holds(E < 4);
    return E.has(kind::Input);
  });
  return Found;
}

/// Every stride is an input that bounds nothing, as in `x[i * incx]`: the
/// caller alone decides whether the access is dense.
bool hasCallersStrides(RuleContext &C, const Access &Use) {
  ExprList Bounding{C.A.started()};
  for (const Access *Other : C.accesses())
    Bounding.push_back(Other->Guard);
  const ExprSet Extents = inputsOf(Bounding);
  return llvm::none_of(
      linearize(Use.Offset, kind::Varying, C.A.scenarios().front()).Terms,
      [&](const Term &T) {
        return isSubset(inputsOf(T.Coefficient), Extents);
      });
}

} // namespace

std::optional<WarpSample> sampleWarp(RuleContext &C, const Access &Use) {
  if (!Use.Offset.has(kind::ThreadIdx) || Use.Bytes == 0 || Use.Bytes > 16 ||
      C.A.legal().is(0))
    return std::nullopt;
  const Assignment *Scenario =
      llvm::find_if(C.A.scenarios(), [&](const Assignment &S) {
        return !hasDegenerateSize(Use.Offset, S);
      });
  if (Scenario == C.A.scenarios().end() ||
      (Use.Offset.has(kind::Input) && hasCallersStrides(C, Use)))
    return std::nullopt;
  std::optional<Assignment> Found = C.A.findThreadIn(*Scenario, Use.Guard);
  if (!Found)
    return std::nullopt;
  std::optional<Lanes> Offsets =
      evaluateWarp(Use.Offset, Use.Guard, C.L, *Found);
  if (!Offsets || activeLanes(*Offsets) < WarpSize / 2)
    return std::nullopt;
  // Misaligned lanes show that a stride in bytes was made up.
  if (llvm::any_of(*Offsets, [&](std::optional<Int> Offset) {
        return Offset.value_or(0) % Use.Alignment != 0;
      }))
    return std::nullopt;
  return WarpSample{
      &Use, C.J.observe(std::move(*Found), Use.Offset + volume(C.L.Block)),
      std::move(*Offsets)};
}

llvm::json::Value toJSON(const WarpSample &Sample) {
  llvm::json::Array Offsets;
  for (std::optional<Int> Offset : Sample.Offsets)
    Offsets.push_back(Offset ? llvm::json::Value(static_cast<int64_t>(*Offset))
                             : nullptr);
  return Offsets;
}

} // namespace launchlint
