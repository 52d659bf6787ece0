// The part of LaunchAnalysis that tells what each of the host's unknowns is
// for.
#include "analysis/LaunchAnalysis.h"

namespace launchlint {
namespace {

/// The opaque symbols that are computed with, not merely tested.
ExprSet opaqueOperands(llvm::ArrayRef<Expr> Values) {
  ExprSet Operands, Pending(Values.begin(), Values.end());
  for (size_t Done = 0; Done < Pending.size(); ++Done) {
    Expr E = Pending[Done];
    if (!E.valid() || !E.has(kind::Opaque))
      continue;
    if (E.op() == Op::Symbol)
      Operands.insert(E);
    for (unsigned I = E.op() == Op::Select ? 1 : 0; I < 3; ++I)
      Pending.insert(E.operand(I));
  }
  return Operands;
}

/// A dim3 that the caller filled in, not three sizes of the data.
bool isWholeArgument(const Dim3 &Sides) {
  return llvm::all_of(std::array{0U, 1U, 2U}, [&](unsigned Axis) {
    return Sides[Axis].op() == Op::Symbol &&
           Sides[Axis].symbol().Name.ends_with(std::string(".") +
                                               axisName(Axis));
  });
}

} // namespace

void LaunchAnalysis::classifyInputs() {
  ExprList Shape(L.Grid.begin(), L.Grid.end()), Passed;
  Shape.append(L.Block.begin(), L.Block.end());
  for (const Argument &Arg : L.Arguments)
    for (const Field &F : Arg.Fields)
      Passed.push_back(F.Value);
  Modelled = Shape;
  Modelled.append(Passed);
  Modelled.append({L.SharedBytes, L.SharedOptIn});
  for (const BufferState &State : L.Buffers)
    Modelled.append({State.Target->Bytes, State.Target->Pitch});
  Reached = L.Condition && (L.Body ? L.Body->Requires : 1);

  ExprSet Operands = opaqueOperands(Modelled);
  Modelled.push_back(Reached);
  for (const BufferState &State : L.Buffers)
    Modelled.append({State.Freed, State.Registered});
  Symbols = symbolsOf(Modelled, kind::OfHost);
  ShapeInputs = inputsOf(Shape);

  // A branch on something unknown can go either way, unless it is a verdict on
  // an input: then nobody knows which inputs get past it.
  ExprSet Tested = symbolsOf(Reached, kind::Opaque);
  for (Expr Sym : Symbols) {
    if (Sym.symbol().Kind != kind::Opaque)
      continue;
    ExprSet Judged = inputsOf(Sym.symbol().Sources);
    if (Tested.contains(Sym))
      Vetted.insert_range(Judged);
    if (Judged.empty() && !Operands.contains(Sym))
      Flags.insert(Sym);
  }

  findTuningInputs(Passed);
}

void LaunchAnalysis::findTuningInputs(llvm::ArrayRef<Expr> Passed) {
  // An input that other sizes are divided by sizes no data.
  ExprSet Divisors, Sizes;
  auto CollectDivisors = [&](Expr E) {
    if (E.op() == Op::Div)
      Divisors.insert(E.operand(1).bare());
    return true;
  };
  walk(L.Grid, CollectDivisors);
  walk(Passed, CollectDivisors);
  auto Collect = [&](Expr E) {
    if (E.op() == Op::Symbol && !Divisors.contains(E))
      Sizes.insert(E);
    return !Divisors.contains(E);
  };
  walk(Passed, Collect);
  for (Expr Side : L.Block)
    Divisors.insert(Side.bare());
  walk(L.Grid, Collect);

  // Three sides from three separate inputs are the shape of some data.
  const bool DataShape =
      llvm::all_of(L.Block,
                   [](Expr Side) { return Side.bare().op() == Op::Symbol; }) &&
      inputsOf(L.Block).size() == 3;
  for (Expr Input : inputsOf(L.Block))
    if ((!Sizes.contains(Input) && !DataShape) || isWholeArgument(L.Block))
      Tuning.insert(Input);

  HandedIn = Tuning;
  const bool Counted = L.Grid[0].bare().op() == Op::Symbol &&
                       (L.Grid[1] * L.Grid[2]).is(1) && !isPassed(L.Grid[0]);
  if ((Counted && !Tuning.empty()) || isWholeArgument(L.Grid))
    HandedIn.insert_range(inputsOf(L.Grid));
}

} // namespace launchlint
