#include "contract/Relations.h"

#include "contract/Preconditions.h"
#include "model/Linear.h"

namespace launchlint {
namespace {

/// The least that makes an axis count, a small size, and a round one.
constexpr Int Pair = 2, Small = 8, Round = 64;

bool isAxis(Expr Input) { return Input.symbol().MeasuresData; }

} // namespace

Relations::Relations(Contract &A) : A(A) {
  auto Join = [&](const ExprSet &Inputs) {
    for (const Expr Each : Inputs)
      Shapes.unionSets(Inputs.front(), Each);
  };
  for (Expr Test : conjuncts(A.reached())) {
    const bool IsEquality = Test.op() == Op::Equal;
    Test = Test.op() == Op::Not ? Test.operand(0) : Test;
    if (Test.op() != Op::Equal && Test.op() != Op::Less)
      continue;
    Join(inputsOf(Test));
    for (unsigned Side = 0; IsEquality && Side < 2; ++Side)
      if (const Expr Input = Test.operand(Side).bare();
          Input.op() == Op::Symbol && !Definitions.contains(Input))
        if (ExprSet Others = defining(inputsOf(Test.operand(1 - Side)));
            !Others.contains(Input)) {
          Definitions[Input] = std::move(Others);
          break;
        }
  }
  std::vector<Expr> Used = A.launch().numbers();
  Used.push_back(A.reached());
  for (const BufferState &Passed : A.launch().Buffers) {
    Used.push_back(Passed.Target->Bytes);
    if (Passed.Target->Bytes.valid() &&
        linearize(Passed.Target->Bytes, kind::Input, {}).Terms.size() == 1)
      Join(operandsIn(Passed.Target->Bytes, kind::Input));
  }
  // An index of `row * cols + col`, with each below its size, shows two axes.
  if (const std::optional<Kernel> &Body = A.launch().Body)
    for (const Access &Use : Body->Accesses)
      if (const ExprSet Stride = operandsIn(Use.Offset, kind::Input);
          Use.Target->isGlobal() && Stride.size() == 1)
        if (const ExprSet Sides = operandsIn(Use.Guard, kind::Input);
            Sides.size() == 2 && Sides.contains(Stride.front()))
          Join(Sides);

  for (const Expr Input : inputsOf(Used))
    if (isAxis(Input))
      OfTensor.try_emplace(Input.symbol().HeldIn, Input);
  for (const Expr Input : inputsOf(Used))
    if (const Expr Axis = OfTensor.lookup(Input.symbol().HeldIn); Axis.valid())
      Shapes.unionSets(Axis, Input);
}

/// With each input that a test defines replaced by those that define it.
ExprSet Relations::defining(const ExprSet &Inputs) const {
  ExprSet Free;
  for (const Expr Input : Inputs)
    if (const auto Found = Definitions.find(Input); Found != Definitions.end())
      Free.insert_range(defining(Found->second));
    else
      Free.insert(Input);
  return Free;
}

/// Those that decide how far an access reaches, as opposed to those that only
/// keep some threads from it.
ExprSet Relations::drivingInputs(const Access &Use) const {
  ExprList Driving{Use.Offset, A.started(Use.Offset.node()->Contains)};
  Expr Fixed = Driving.back();
  ExprList Chosen;
  for (Expr Part : conjuncts(Use.Guard)) {
    if (!Part.has(kind::Input))
      Fixed = Fixed && Part;
    else if (Part.has(Use.Offset.node()->Contains & kind::Varying))
      Chosen.push_back(Part);
  }
  Range Reach = boundWhere(Use.Offset, Fixed, {});
  const Int Far = Use.Target->isGlobal() ? 1 << 28 : 1 << 18;
  if (!Range{-Far, Far}.contains(Reach))
    Driving.append(Chosen);
  Driving.push_back(A.hostLoopBounds(Use.Offset));
  ExprSet Free = defining(inputsOf(Driving));
  // Within `case 64:`, that size is free no longer.
  for (const Expr Test : conjuncts(A.reached()))
    if (Test.op() == Op::Equal && Test.operand(1).constant())
      Free.remove(Test.operand(0).bare());
  return Free;
}

/// By at least \p Factor, with each input as near to its size as it can be
/// while the host's divisions leave more than one part.
bool Relations::overruns(const Access &Use,
                         llvm::function_ref<Int(Expr)> SizeOf, Expr Factor) {
  Expr HasParts = 1;
  walk(A.launch().numbers(), [&](Expr E) {
    if (E.op() == Op::Div && E.operand(1).has(kind::Input))
      for (const Expr Size : inputsOf(E.operand(0)))
        if (Shapes.isEquivalent(Size, inputsOf(E.operand(1)).front()) &&
            !contains(E.operand(1), Size) &&
            !isAxis(inputsOf(E.operand(1)).front()))
          HasParts = HasParts && (SizeOf(Size) > Round || Size > E.operand(1));
    return E.has(kind::Input);
  });
  const std::optional<Assignment> Scenario = A.scenarioOf(SizeOf, HasParts);
  return Scenario &&
         A.findThreadIn(A.withoutUnknownSizes(*Scenario),
                        Use.Guard && Use.Offset >= Use.Target->Bytes * Factor);
}

/// The axes of an array vary freely. So an index is wrong if it leaves a buffer
/// as soon as another axis counts at all, or if it takes one axis for another.
bool Relations::isTiedByShape(const Access &Use, const ExprSet &Own,
                              const ExprSet &Driving) {
  ExprSet Others = Driving, Unused = Own;
  Others.set_subtract(Own);
  Unused.set_subtract(Driving);
  if (Others.empty() || llvm::any_of(Others, [&](Expr Input) {
        return Input.symbol().MayBeNoAxis || llvm::none_of(Own, [&](Expr Each) {
                 return Shapes.isEquivalent(Input, Each);
               });
      }))
    return false;
  auto With = [&](Int OfOthers, Int OfRest) {
    return overruns(Use, [&](Expr Input) {
      return intersects(defining(ExprSet(llvm::from_range, std::array{Input})),
                        Others)
                 ? OfOthers
                 : OfRest;
    });
  };
  if (With(Pair, LargestSide / 2))
    return true;
  // With axes all alike it ends exactly at the end.
  auto Fills = [&] {
    const std::optional<Assignment> Alike = A.scenarioNear(Round);
    return Alike &&
           A.findThreadIn(*Alike, Use.Guard && equal(Use.Offset + Use.Bytes,
                                                     Use.Target->Bytes));
  };
  return !With(Round, Round) && Fills() && With(2 * Round, Round);
}

Relation Relations::of(const Access &Use) {
  const Buffer &Target = *Use.Target;
  ExprSet Driving = drivingInputs(Use);
  const ExprSet Own = defining(inputsOf(Target.Bytes));
  if (Target.isGlobal())
    Driving.set_subtract(A.configuration());
  // An axis that the index takes no notice of may have a fixed length, and one
  // that only picks a grid may have a few.
  ExprList Computed(A.launch().Grid.begin(), A.launch().Grid.end());
  llvm::append_values(Computed, Use.Offset, volume(A.launch().Block));
  ExprSet Picking = defining(inputsOf(Computed));
  Picking.set_subtract(defining(operandsIn(Computed, kind::Input)));
  Picking.set_subtract(inputsOf(Use.Guard));
  const bool HasSpareAxis = llvm::any_of(
      defining(operandsIn(Target.Bytes, kind::Input)), [&](Expr Input) {
        return Target.OfTensor && isAxis(Input) &&
               (!Driving.contains(Input) || Picking.contains(Input));
      });
  if ((isSubset(Driving, Own) && Driving.empty() == Own.empty() &&
       !HasSpareAxis) ||
      Target.Bytes.is(0))
    return Relation::Tied;
  // The launcher has said how large the one size in a fixed array may be.
  if (Own.empty() && !Target.isGlobal() && Driving.size() == 1 &&
      statedLimit(Driving.front(), A))
    return Relation::Tied;
  // How the members of two objects relate is settled where they are built.
  const bool HasStranger = llvm::any_of(Driving, [&](Expr Input) {
    const Buffer *Holder = Input.symbol().HeldIn;
    return Holder && Holder->Where == Space::Unknown && !isAxis(Input) &&
           !OfTensor.contains(Holder) && !Own.contains(Input);
  });
  auto Outgrows = [&](Expr Favoured) {
    return overruns(
        Use,
        [&](Expr Input) { return Input == Favoured ? LargestSide : Small; }, 2);
  };
  if (Target.isGlobal() && !Own.empty() && !HasStranger &&
      !(HasSpareAxis && intersects(Picking, Own)) &&
      (isTiedByShape(Use, Own, Driving) ||
       ((!Target.OfTensor || Target.IsMadeHere) && isSubset(Own, Driving) &&
        llvm::all_of(Own, Outgrows))))
    return Relation::Tied;
  return !Target.OfTensor && (Own.empty() || intersects(Driving, Own))
             ? Relation::Partly
             : Relation::Apart;
}

bool Relations::areTied(Expr Length, Expr End) const {
  const ExprSet Own = defining(inputsOf(Length)),
                Driving = defining(inputsOf(End));
  return isSubset(Driving, Own) && Driving.empty() == Own.empty();
}

} // namespace launchlint
