#include "rules/Rules.h"

#include "judge/Layout.h"

namespace launchlint {

/// As pointer arithmetic does. In `base + 2 * row * pitch`, it is the row that
/// is scaled.
static bool scalesPitch(const Access &Use) {
  bool Does = false;
  walk(Use.Offset, [&](Expr E) {
    Does |= E.op() == Op::Mul && E.operand(1).is(Use.Bytes) &&
            contains(E.operand(0), Use.Target->Pitch);
    return !Does;
  });
  return Does;
}

void checkPitchMisuse(RuleContext &C) {
  std::map<bool, Span> Reported; // Each of the two mistakes once.
  llvm::SmallPtrSet<const Access *, 4> Judged;
  for (const Access *Use : C.accesses()) {
    const Buffer &Target = *Use->Target;
    if (!Target.Pitch.valid())
      continue;
    for (const Assignment &Scenario : C.A.scenarios())
      for (const Coordinate &Row : layoutOf(*Use, C.A, Scenario).Coordinates) {
        const bool Padded = Scenario.holds(Target.Pitch > Target.RowBytes);
        const bool Scaled =
            Use->Bytes > 1 && scalesPitch(*Use) &&
            C.A.alwaysEqual(Row.Stride, Target.Pitch * Use->Bytes);
        const bool Dense =
            Padded && C.A.alwaysEqual(Row.Stride, Target.RowBytes);
        const bool Flat =
            Padded && Target.Bytes.valid() &&
            Scenario.holds(equal(Row.Stride, Use->Bytes)) &&
            C.A.alwaysEqual(Row.Extents.front() * Row.Stride,
                            Target.Bytes / Target.Pitch * Target.RowBytes);
        if (!Scaled && !Dense && !Flat)
          continue;
        const Expr Fault = Use->Guard && (Flat ? Use->Offset >= Target.RowBytes
                                               : Row.Value >= 1);
        std::optional<Witness> Found =
            Judged.contains(Use)
                ? std::nullopt
                : C.check(
                      {.Claim = formatv("'{0}' steps by the pitch",
                                        accessText(*Use)),
                       .Where = Use->Where,
                       .Fault = Fault &&
                                (Scaled ? 1 : Target.Pitch > Target.RowBytes)});
        if (!Found)
          continue;
        Judged.insert(Use);
        if (const auto [Earlier, IsNew] =
                Reported.try_emplace(Scaled, Use->Where);
            !IsNew) {
          C.alsoAt(Earlier->second, Use->Where)
              ->Upsets.Misplaced.push_back(Use);
          continue;
        }
        const Assignment Values = Found->Values.fork();
        const std::string Steps = formatv(
            "{0}rows start {1} bytes apart, but the kernel steps {2} bytes",
            C.with(Values, Target.RowBytes), Values.at(Target.Pitch),
            Values.at(Flat ? Target.RowBytes : Row.Stride));
        C.report(
             Use->Where,
             Scaled
                 ? formatv("the pitch of '{0}' is in bytes, but is used to "
                           "step over {1}-byte elements",
                           bufferName(Target), Use->Bytes)
                       .str()
                 : formatv("'{0}' has padded rows, but is indexed by its width",
                           bufferName(Target))
                       .str(),
             std::move(*Found), Fault)
            .upsets({Effects::Pitch, {Use}})
            .about(*Use, Target.Bytes)
            .note(Target.Origin.valid() ? Target.Origin : C.L.Syntax.Whole,
                  Steps)
            .advise(Use->Where,
                    "find each row as '(T *)((char *)base + row * pitch)'");
      }
  }
}

} // namespace launchlint
