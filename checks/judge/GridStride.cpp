#include "judge/GridStride.h"

#include "model/Traversal.h"

namespace launchlint {

std::optional<GridStride> gridStrideOf(const Loop &Each) {
  for (const Induction &Index : Each.Inductions)
    for (const unsigned Axis : {2, 1, 0})
      if (Index.Changes == Induction::Adds &&
          Index.Step.has(kind::gridDim(Axis)))
        for (const Expr Test : conjuncts(Each.Guard))
          if (contains(Test, Index.Value) && !Test.has(kind::Opaque))
            return GridStride{&Index, Test, Axis};
  return std::nullopt;
}

Expr inTrip(Expr Value, const Loop &Each, Int Trip) {
  Substitution Fixed;
  Fixed.replace(Each.Counter, Trip);
  return Fixed(Value);
}

Expr hasSecondTrip(const Loop &Each) {
  const std::optional<GridStride> Steps = gridStrideOf(Each);
  return Steps ? inTrip(Each.Guard, Each, 0) && inTrip(Steps->Test, Each, 1)
               : 0;
}

const LoopExit *earlyExit(const Loop &Each) {
  for (const LoopExit &Exit : Each.Exits)
    if ((Exit.Test.has(kind::Opaque) || contains(Exit.Test, Each.Counter)) &&
        gridStrideOf(Each))
      return &Exit;
  return nullptr;
}

const Leftover *leftoverIn(const Access &Use, const Loop &Each) {
  const ExprSet Unknown = symbolsOf(Use.Offset, kind::Opaque);
  for (const Leftover &Left : Each.Leftovers)
    if (intersects(symbolsOf(Left.Value, kind::Opaque), Unknown))
      return &Left;
  return nullptr;
}

} // namespace launchlint
