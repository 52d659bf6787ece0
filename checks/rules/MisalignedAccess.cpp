#include "analysis/Linear.h"
#include "rules/Rules.h"

namespace launchlint {

void checkMisalignedAccess(RuleContext &C) {
  llvm::DenseMap<Expr, Span> Reported; // By their preconditions.
  for (const Access *Use : C.accesses()) {
    const Int Factor = powerOfTwoIn(Use->Offset);
    if (Factor >= Use->Alignment || Use->Target->Where == Space::Local)
      continue;
    const Expr Fault = Use->Guard && Use->Offset % Use->Alignment > 0;
    std::optional<Witness> Found = C.check(
        {.Claim = formatv("'{0}' is aligned", accessText(*Use)),
         .Where = Use->Where,
         .Fault = Fault,
         .Assumes =
             Use->Target->Bytes.valid() ? "" : "assuming the buffer itself is",
         .OnlyProof =
             Factor == 1 && !isSubset(inputsOf(Use->Offset), C.A.shapeInputs())
                 ? "a stride in bytes is the caller's to keep aligned"
                 : ""});
    if (!Found)
      continue;
    // One odd stride misaligns every buffer that has it.
    if (const auto [Earlier, IsNew] = Reported.try_emplace(
            Found->Precondition.valid() ? Found->Precondition : 0, Use->Where);
        !IsNew) {
      C.alsoAt(Earlier->second, Use->Where);
      continue;
    }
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
  }
}

} // namespace launchlint
