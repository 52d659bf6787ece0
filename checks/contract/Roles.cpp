// The part of Contract that tells what each of the host's unknowns is
// for.
#include "contract/Contract.h"
#include "model/Linear.h"

namespace launchlint {
namespace {

/// A dim3 that the caller filled in: three unsigned inputs.
bool isWholeArgument(const Dim3 &Sides) {
  return llvm::all_of(Sides, [](Expr Side) {
    return Side.op() == Op::Symbol && Side.range() == UInt32.range();
  });
}

} // namespace

void Contract::classifyInputs() {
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

  ExprSet Operands = operandsIn(Modelled, kind::Opaque);
  OnlyOnTheWay = symbolsOf(Reached, kind::OfHost);
  OnlyOnTheWay.set_subtract(symbolsOf(Modelled, kind::OfHost));
  Modelled.push_back(Reached);
  for (const BufferState &State : L.Buffers)
    Modelled.append({State.Freed, State.Registered});
  Symbols = symbolsOf(Modelled, kind::OfHost);
  ShapeInputs = inputsOf(Shape);

  // A branch on something unknown can go either way, unless it is a verdict on
  // an input: then nobody knows which inputs get past it.
  for (Expr Sym : Symbols)
    if (Sym.symbol().Kind == kind::Opaque && !Operands.contains(Sym) &&
        inputsOf(Sym.symbol().Sources).empty())
      Switches.insert(Sym);
  for (Expr Sym : symbolsOf(Shape, kind::Opaque))
    if (!Sym.node()->IsPointer && !Switches.contains(Sym))
      UnknownSizes.insert(Sym);
  findConfiguration(Passed);
}

void Contract::findConfiguration(llvm::ArrayRef<Expr> Passed) {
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
  for (Expr Input : operandsIn(L.Block, kind::Input))
    if ((!Sizes.contains(Input) && !DataShape &&
         !Input.symbol().MeasuresData) ||
        isWholeArgument(L.Block))
      Configuration.insert(Input);

  const bool Counted = L.Grid[0].bare().op() == Op::Symbol &&
                       (L.Grid[1] * L.Grid[2]).is(1) && !isPassed(L.Grid[0]);
  if ((Counted && !Configuration.empty()) || isWholeArgument(L.Grid))
    Configuration.insert_range(inputsOf(L.Grid));
  if (const Expr Bytes = L.SharedBytes.bare();
      Bytes.op() == Op::Symbol && Bytes.has(kind::Input) && !isPassed(Bytes) &&
      !ShapeInputs.contains(Bytes))
    Configuration.insert(Bytes);
}

} // namespace launchlint
