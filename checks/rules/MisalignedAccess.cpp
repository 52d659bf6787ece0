#include "model/Linear.h"
#include "rules/Rules.h"
#include "rules/Unmodelled.h"

namespace launchlint {
namespace {

/// The offset that is read from data and leaves the access misaligned when it
/// is 1; none if the kernel tests or rounds it, or shows no sign of rows of any
/// length.
Expr raggedOffset(RuleContext &C, const Access &Use) {
  auto IsData = [&](Expr E) {
    return E.op() == Op::Symbol && E.symbol().IsData;
  };
  for (const Term &T : linearize(Use.Offset, [](Expr Part) {
                         return Part.has(kind::Opaque);
                       }).Terms) {
    if (!IsData(T.Atom) || !T.Coefficient.constant() ||
        powerOfTwoIn(T.Coefficient) >= Use.Alignment)
      continue;
    bool IsTested = false;
    walk(Use.Guard, [&](Expr E) {
      IsTested |= (E.op() == Op::Rem || E.op() == Op::BitAnd) &&
                  E.has(kind::Opaque | kind::Address);
      return !IsTested;
    });
    const bool HasTail = llvm::any_of(C.accesses(), [&](const Access *Other) {
      return Other->Target == Use.Target && Other->Bytes < Use.Bytes &&
             contains(Other->Offset, T.Atom);
    });
    // A row that ends where the next one starts has no padding.
    if (!IsTested && (HasTail || contains(Use.Guard, T.Atom)))
      return T.Atom;
  }
  return {};
}

bool checkOffsetFromData(RuleContext &C, const Access &Use) {
  const Expr Offset = Use.Target->isGlobal() ? raggedOffset(C, Use) : Expr();
  if (!Offset.valid())
    return false;
  // No access is named to the probe, whose data would hold other offsets.
  C.report(Use.Where,
           formatv("'{0}' needs {1}-byte alignment, but its offset '{2}' is "
                   "read from data and may be any number",
                   accessText(Use), Use.Alignment, C.kernelText(Offset)),
           C.suspicion())
      .advise(Use.Where, "take the wide path only when the address is aligned, "
                         "or assert that the offset is")
      .forAllInputs()
      .causedAt(C.L.Body->Where);
  return true;
}

} // namespace

void checkMisalignedAccess(RuleContext &C) {
  if (C.L.Body)
    leaveEscapesOpen(
        C, "finds '{0}' aligned as it needs",
        [](const Escape &Each) { return Each.Touches == Escape::Anywhere; });
  llvm::DenseMap<Expr, Span> Reported; // By their causes.
  for (const Access *Use : C.accesses()) {
    const Int Factor = powerOfTwoIn(Use->Offset);
    if (Factor >= Use->Alignment || Use->Target->Where == Space::Local ||
        checkOffsetFromData(C, *Use))
      continue;
    const Expr Fault = Use->Guard && Use->Offset % Use->Alignment > 0 &&
                       // Where the kernel looks at the address, it must see an
                       // aligned buffer too.
                       ((Use->Offset + Use->Guard).has(kind::Address)
                            ? equal(Use->Target->Base % Use->Alignment, 0)
                            : 1);
    const bool IsFixed = !Use->Target->isGlobal() &&
                         !(Use->Offset + volume(C.L.Block)).has(kind::OfHost);
    std::optional<Witness> Found = C.check(
        {.Claim = formatv("'{0}' is aligned", accessText(*Use)),
         .Where = Use->Where,
         .Fault = Fault,
         .Provisos = {{assuming("the buffer itself is aligned"),
                       Use->Target->Where == Space::Unknown &&
                           !Use->Target->Bytes.valid()}},
         .OnlyProof =
             Factor == 1 && !isSubset(inputsOf(Use->Offset), C.A.shapeInputs())
                 ? "a stride in bytes is the caller's to keep aligned"
                 : "",
         // A test of the sizes on the way justifies no fixed offset.
         .RestsOn = IsFixed ? Use->Offset : Expr(),
         .Does = IsFixed && Use->Guard.has(kind::Input) ? Obligation::Inferred
                                                        : Obligation::Certain});
    if (!Found)
      continue;
    // One odd stride misaligns every buffer that has it.
    const Linear Form = linearize(Use->Offset, kind::Varying, {});
    const Expr Cause = Found->Precondition.valid() ? Found->Precondition
                       : Use->Offset.has(kind::Input)
                           ? inputsOf(Use->Offset).front()
                       : Use->Target->isGlobal() ? Form.varyingPart()
                                                 : Use->Target->Base;
    if (const auto [Earlier, IsNew] = Reported.try_emplace(Cause, Use->Where);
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
