// A kernel that reads its size from memory and tests an index against it, but
// not at each access with that index.
#include "rules/Rules.h"

#include "judge/Layout.h"

namespace launchlint {
namespace {

constexpr size_t MaxAccesses = 64;

/// Renames the counter of one loop to that of a like loop, if the offsets
/// differ in just that.
Substitution asIn(const Access &Own, const Access &Other) {
  ExprSet Mine = symbolsOf(Own.Offset, kind::Counter);
  ExprSet Theirs = symbolsOf(Other.Offset, kind::Counter);
  const ExprSet Both = Mine;
  Mine.set_subtract(Theirs);
  Theirs.set_subtract(Both);
  Substitution Renamed;
  if (Mine.size() == 1 && Theirs.size() == 1 &&
      Mine[0].range() == Theirs[0].range())
    Renamed.replace(Theirs[0], Mine[0]);
  return Renamed;
}

bool isClamped(Expr Index, Expr Offset) {
  bool Is = false;
  walk(Offset, [&](Expr E) {
    Is |= (E.op() == Op::Min || E.op() == Op::Select || E.op() == Op::Rem) &&
          contains(E, Index);
    return !Is;
  });
  return Is;
}

/// The test against an unknown size under which \p Guarded touches the element
/// that \p Use touches without any.
std::optional<UpperBound> missingTest(const Access &Use,
                                      const Access &Guarded) {
  Substitution Renamed = asIn(Use, Guarded);
  if (Renamed(Guarded.Offset) != Use.Offset)
    return std::nullopt;
  for (UpperBound Bound : upperBounds(Guarded.Guard, kind::ThreadIdx)) {
    Bound.Value = Renamed(Bound.Value);
    if (Bound.Limit.has(kind::Opaque) &&
        contains(Use.Offset, Bound.Value.bare()) &&
        !isClamped(Bound.Value.bare(), Use.Offset))
      return Bound;
  }
  return std::nullopt;
}

} // namespace

void checkForgottenGuard(RuleContext &C) {
  const llvm::ArrayRef<const Access *> All =
      C.accesses().take_front(MaxAccesses);
  for (const Access *Use : All) {
    // A block that knows that it is not the last has a whole tile.
    if (!Use->Target->isGlobal() || !Use->Offset.has(kind::ThreadIdx) ||
        Use->Guard.has(kind::ThreadIdx | kind::GridDim))
      continue;
    for (const Access *Guarded : All) {
      const std::optional<UpperBound> Test = Guarded->Target == Use->Target
                                                 ? missingTest(*Use, *Guarded)
                                                 : std::nullopt;
      // Another buffer's guard at the same place shows that this is no padding.
      if (!Test || llvm::none_of(All, [&](const Access *Beside) {
            return Beside->Target != Use->Target && Beside->Does == Use->Does &&
                   llvm::is_contained(conjuncts(Beside->Guard),
                                      Test->Value < Test->Limit);
          }))
        continue;
      C.report(Use->Where,
               formatv("'{0}' is {1} without the test of '{2}' that guards it "
                       "elsewhere",
                       accessText(*Use), Use->writes() ? "written" : "read",
                       C.kernelText(Test->Value)),
               C.suspicion())
          .note(Guarded->Where, "here the same element is guarded")
          .advise(Use->Where, "put this access under the guard too")
          .causedAt(C.L.Body->Where)
          .forAllInputs();
      break;
    }
  }
}

} // namespace launchlint
