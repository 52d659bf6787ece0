#include "judge/SharedRace.h"

#include "contract/SampleData.h"
#include "model/Linear.h"

namespace launchlint {
namespace {

/// As in `bins[key[i]]++`, which is there to count equal keys.
bool counts(const Access &Write, const Access &Read) {
  if (Write.Offset != Read.Offset || !Read.reads() || !Read.Value.valid() ||
      !Write.Value.valid() || Write.Value.bare().op() != Op::Add)
    return false;
  const Expr Sum = Write.Value.bare();
  return Sum.operand(0).bare() == Read.Value && Sum.operand(1).is(1);
}

} // namespace

Access withDataIndexAtStart(const Access &Use, const Access &Other) {
  Access Pinned = Use;
  const Linear Form = linearize(Use.Offset, kind::Varying | kind::Opaque, {});
  if (Form.Terms.size() == 1 && Form.Constant.is(0) &&
      Form.Terms[0].Atom.op() == Op::Symbol &&
      Form.Terms[0].Atom.has(kind::Opaque) &&
      !contains(Use.Guard, Form.Terms[0].Atom) && Use.writes() &&
      Other.Does == Access::Write && Other.Offset.has(kind::ThreadIdx) &&
      !(Other.Offset + Other.Guard).has(kind::Opaque))
    Pinned.Offset = 0;
  return Pinned;
}

Expr withoutBlockWideTests(const Kernel &Body, const Access &Use,
                           const Access &Other) {
  const ExprList Own = conjuncts(Use.Guard), Others = conjuncts(Other.Guard);
  // Then no test on data can keep the two apart.
  const bool IsNested = llvm::all_of(Others, [&](Expr Test) {
    return !Test.has(kind::Opaque) || llvm::is_contained(Own, Test);
  });
  Expr Rest = 1;
  for (const Expr Test : Own)
    if (!Test.has(kind::Opaque) ||
        !(IsNested || llvm::is_contained(Others, Test)) ||
        llvm::none_of(Body.Barriers, [&](const Barrier &Wait) {
          return llvm::is_contained(conjuncts(Wait.Guard), Test);
        }))
      Rest = Rest && Test;
  return Rest;
}

bool meetsAtAnyIndex(const Kernel &Body, const Access &Write,
                     const Access &Read) {
  return !Write.Offset.has(kind::Opaque) || !Read.Offset.has(kind::Opaque) ||
         counts(Write, Read) || shareBlockWideData(Body, Write, Read);
}

Expr inFirstTwoTrips(const Kernel &Body, const Access &Theirs,
                     const Access &Own, OtherThread &Writer, Expr Fault) {
  const size_t Written = Body.positionOf(Theirs), Read = Body.positionOf(Own);
  for (const Loop &Each : Body.Loops)
    if (Each.holds(Written) && Each.holds(Read) &&
        Each.Repeats.has(kind::Opaque) && contains(Own.Phase, Each.Counter) &&
        Writer(Each.Counter) != Each.Counter) {
      Substitution Trips;
      Trips.replace(Each.Counter, Read < Written ? 1 : 0);
      Trips.replace(Writer(Each.Counter), Read < Written ? 0 : 1);
      return Trips(Fault);
    }
  return {};
}

std::optional<Assignment> findRacingPair(Contract &A, const Assignment &S,
                                         Expr Reads, Expr Fault) {
  for (Chooser Choose : {Chooser(preferLow), Chooser(preferLastThread)}) {
    const std::optional<Assignment> Reader =
        A.findThreadIn(S, Reads && A.started(kind::ThreadIdx), Choose);
    if (!Reader)
      return std::nullopt;
    if (std::optional<Assignment> Both = A.findThreadIn(
            Reader->fork(kind::Counter | kind::TripCount), Fault))
      return Both;
  }
  return A.findThreadIn(S, Fault);
}

} // namespace launchlint
