#include "rules/Rules.h"

namespace launchlint {

namespace {

/// A power of two that \p Value is a multiple of, whatever its symbols are.
Int knownFactor(Expr Value, int Depth = 0) {
  constexpr Int Enough = 256;
  if (std::optional<Int> Known = Value.constant())
    return *Known == 0 ? Enough : std::min(*Known & -*Known, Enough);
  auto Of = [&](unsigned I) {
    return knownFactor(Value.operand(I), Depth + 1);
  };
  switch (Depth > 12 ? Op::Symbol : Value.op()) {
  case Op::Label:
  case Op::Wrap:
    return Of(0);
  case Op::Add:
  case Op::Sub:
    return std::min(Of(0), Of(1));
  case Op::Mul:
    return std::min(Of(0) * Of(1), Enough);
  case Op::Select:
    return std::min(Of(1), Of(2));
  default:
    return 1;
  }
}

} // namespace

void checkMisalignedAccess(RuleContext &C) {
  for (const Access *Use : C.accesses()) {
    const Int Factor = knownFactor(Use->Offset);
    if (Factor >= Use->Alignment || Use->Target->Where == Space::Local)
      continue;
    // A stride in bytes that sizes nothing is the caller's to keep aligned.
    if (Factor == 1 && !isSubset(inputsOf(Use->Offset), C.A.shapeInputs()))
      continue;
    const Expr Fault = Use->Guard && Use->Offset % Use->Alignment > 0;
    std::optional<Witness> Found = C.A.findThread(Fault);
    if (!Found)
      continue;
    // Bytes and carved-up workspaces usually come in round sizes.
    if (Use->Offset.has(kind::Input) &&
        (Factor == 1 || Use->Type != Element::Aggregate))
      Found->Sureness = Certainty::Extreme;
    const Assignment Values = Found->Values.fork();
    C.report(Use->Where,
             formatv("'{0}' needs {1}-byte alignment, which its offset {2}",
                     accessText(*Use), Use->Alignment,
                     Found->Sureness == Certainty::Definite ? "does not have"
                                                            : "may not have"),
             std::move(*Found), Fault)
        .about(*Use, Use->Target->Bytes)
        .note(C.L.Syntax.Whole,
              formatv("{0}{1} accesses byte {2} of '{3}', and the kernel stops "
                      "with a misaligned address",
                      C.with(Values, Use->Offset), C.thread(Values),
                      Values.at(Use->Offset), bufferName(*Use->Target)))
        .advise(Use->Where, "take the wide path only when the stride and the "
                            "offset are multiples of its width");
    return;
  }
}

} // namespace launchlint
