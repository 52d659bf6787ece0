// A kernel that tests an index against a size, but not at each access with that
// index.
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

/// As in `most = row[tid]; for (i = tid; i < n; i += step) ... row[i]`. The
/// loop shows where the row ends.
bool checkFirstTrip(RuleContext &C, const Access &Use, const Access &InLoop) {
  const ExprSet Counters = symbolsOf(InLoop.Offset, kind::Counter);
  if (InLoop.Target != Use.Target ||
      Use.Offset.has(kind::Counter | kind::Opaque) || Counters.size() != 1)
    return false;
  Substitution AtFirst;
  AtFirst.replace(Counters.front(), 0);
  if (AtFirst(InLoop.Offset) != Use.Offset)
    return false;
  for (const UpperBound &Bound : upperBounds(InLoop.Guard, kind::Counter)) {
    const Expr First = AtFirst(Bound.Value),
               Fault = Use.Guard && First >= Bound.Limit && Bound.Limit > 0;
    if (!First.has(kind::ThreadIdx) || Bound.Limit.has(kind::Varying) ||
        !contains(InLoop.Offset, Bound.Value.bare()))
      continue;
    std::optional<Witness> Found = C.J.rule({.Fault = Fault,
                                             .About = Obligation::Bounds,
                                             .Does = Obligation::Inferred})
                                       .Found;
    if (!Found)
      continue;
    const std::string Example =
        C.with(Found->Values, Bound.Limit) + C.thread(Found->Values);
    C.report(Use.Where,
             formatv("'{0}' is {1} without the test against '{2}' that guards "
                     "it in the loop",
                     accessText(Use), Use.writes() ? "written" : "read",
                     C.kernelText(Bound.Written)),
             std::move(*Found), Fault)
        .note(InLoop.Where,
              Example + " does not get here, since it is past the end")
        .advise(Use.Where, "put this access under the guard too");
    return true;
  }
  return false;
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
      if (!Use->Target->Bytes.valid() && checkFirstTrip(C, *Use, *Guarded))
        break;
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
