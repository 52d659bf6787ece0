// Python's own functions on numbers and lists.
#include "python/Libraries.h"

namespace launchlint::python {
namespace {

Value *round(Interpreter &I, const Call &C) {
  const std::optional<Number> Given = I.numberOf(C.find(0).Is, C.Where);
  if (!Given)
    return nullptr;
  Number Whole = rounded(*Given, C.Name == "int" ? "trunc" : C.Name, C.Where);
  // NumPy's give a real number, which the code goes on to convert.
  if (C.Name != "int" && !C.Where.text().starts_with("math."))
    Whole.Is = Number::Untyped;
  return I.make(std::move(Whole));
}

Value *toReal(Interpreter &I, const Call &C) {
  Number Real = I.someNumber({C.find(0).Is, C.Where});
  if (Real.Is != Number::Real)
    Real.Code = C.Where.standIn("(double)(") + Real.Code + C.Where.standIn(")");
  Real.Is = Number::Real;
  Real.Type = nullptr;
  return I.make(std::move(Real));
}

/// Its arguments, or the items of the only one.
std::optional<Values> operandsOf(Interpreter &I, const Call &C) {
  if (C.Positional.size() == 1)
    return I.itemsOf(C.find(0).Is, C.Where);
  Values All;
  for (const Argument &Each : C.Positional)
    All.push_back(Each.Is);
  return C.IsOpen ? std::nullopt : std::optional(All);
}

Value *extreme(Interpreter &I, const Call &C) {
  std::optional<Number> Best;
  for (Value *Each : operandsOf(I, C).value_or(Values())) {
    const std::optional<Number> Next = I.numberOf(Each, C.Where);
    const std::optional<Number> IsBetter =
        Next && Best
            ? compute(*Next, C.Name == "min" ? "<" : ">", *Best, C.Where)
            : truth(true, C.Where);
    if (!Next || !IsBetter)
      return nullptr;
    const auto Least = Best ? std::max(Best->Least, Next->Least) : Next->Least;
    Best = choose(*IsBetter, *Next, Best.value_or(*Next), C.Where);
    if (C.Name == "max")
      Best->Least = Least;
  }
  return Best ? I.make(std::move(*Best)) : nullptr;
}

Value *clip(Interpreter &I, const Call &C) {
  if (C.Positional.size() != 3)
    return nullptr;
  Value *Raised = extreme(
      I,
      {.Where = C.Where, .Positional = {C.find(0), C.find(1)}, .Name = "max"});
  return extreme(
      I,
      {.Where = C.Where, .Positional = {{Raised}, C.find(2)}, .Name = "min"});
}

Value *combine(Interpreter &I, const Call &C) {
  if (const ShapeOf *Shape = I.get<ShapeOf>(C.find(0));
      Shape && C.Name == "prod")
    return I.make(I.sizeOf(*Shape->Of, C.Where));
  Value *All = nullptr;
  for (Value *Each : I.itemsOf(C.find(0).Is, C.Where).value_or(Values()))
    All =
        All ? I.operate(All, C.Name == "sum" ? "+" : "*", Each, C.Where) : Each;
  return All;
}

Value *divideWithRest(Interpreter &I, const Call &C) {
  Sequence Both;
  for (const char *Operator : {"//", "%"})
    if (C.Positional.size() == 2)
      Both.Items.push_back(
          I.operate(C.find(0).Is, Operator, C.find(1).Is, C.Where));
  return I.make(std::move(Both));
}

Value *divideUp(Interpreter &I, const Call &C) {
  if (C.Positional.size() != 2)
    return nullptr;
  Value *Sum = I.operate(C.find(0).Is, "+", C.find(1).Is, C.Where);
  return I.operate(I.operate(Sum, "-", I.make(literal(1, C.Where)), C.Where),
                   "//", C.find(1).Is, C.Where);
}

Value *length(Interpreter &I, const Call &C) {
  if (const std::optional<Values> Items = I.itemsOf(C.find(0).Is, C.Where))
    return I.make(literal(std::ssize(*Items), C.Where));
  const Array *Data = I.arrayOf(C.find(0).Is, C.Where);
  return Data ? I.make(I.axisOf(*Data->Shape, 0, C.Where)) : nullptr;
}

Value *count(Interpreter &I, const Call &C) {
  const size_t Given = C.Positional.size();
  if (Given == 0)
    return nullptr;
  return I.make(
      Counting{Given > 1 ? I.someNumber(C.find(0)) : literal(0, C.Where),
               I.someNumber(C.find(Given > 1 ? 1 : 0)),
               Given > 2 ? I.someNumber(C.find(2)) : literal(1, C.Where)});
}

Value *list(Interpreter &I, const Call &C) {
  std::optional<Values> Items =
      C.Positional.empty() ? Values() : I.itemsOf(C.find(0).Is, C.Where);
  if (Items && C.Name == "reversed")
    std::ranges::reverse(*Items);
  return Items               ? I.make(Sequence{std::move(*Items)})
         : C.Name == "tuple" ? C.find(0).Is
                             : nullptr;
}

Value *zip(Interpreter &I, const Call &C) {
  std::vector<Values> Columns;
  size_t Rows = C.Positional.empty() ? 0 : SIZE_MAX;
  for (const Argument &Each : C.Positional) {
    std::optional<Values> Items = I.itemsOf(Each.Is, Each.Where);
    if (!Items)
      return nullptr;
    Rows = std::min(Rows, Columns.emplace_back(std::move(*Items)).size());
  }
  Sequence All;
  for (size_t Position = 0; Position < Rows; ++Position) {
    Sequence Tuple;
    if (C.Name == "enumerate")
      Tuple.Items.push_back(I.make(literal(std::ssize(All.Items), C.Where)));
    for (const Values &Column : Columns)
      Tuple.Items.push_back(Column[Position]);
    All.Items.push_back(I.make(std::move(Tuple)));
  }
  return I.make(std::move(All));
}

/// A list that is changed in any other way, or only sometimes, is lost.
Value *changeList(Interpreter &I, const Call &C) {
  if (C.Name == "append" && C.find(0).Is && I.Loops == 0 && I.isUnconditional())
    as<Sequence>(C.Self)->Items.push_back(C.find(0).Is);
  else
    *C.Self = *I.unknown(C.Where);
  return I.make(None());
}

Value *keywords(Interpreter &I, const Call &C) {
  Dictionary Table;
  for (const auto &[Name, Given] : C.Keywords)
    Table.Items.emplace_back(I.make(Given.Where.standIn(Name)), Given.Is);
  return C.Positional.empty() ? I.make(std::move(Table)) : nullptr;
}

Value *same(Interpreter & /*I*/, const Call &C) { return C.find(0).Is; }

constexpr Row Rows[] = {
    {"int {math,numpy,cupy}.{ceil,floor}", round},
    {"float", toReal},
    {"{min,max}", extreme},
    {"sum {math,numpy}.prod", combine},
    {"numpy.clip", clip},
    {"divmod", divideWithRest},
    {"triton.cdiv", divideUp},
    {"len", length},
    {"range", count},
    {"{tuple,list,reversed}", list},
    {"{zip,enumerate}", zip},
    {"list.{append,extend,insert,pop,remove,reverse,sort,clear}", changeList},
    {"dict", keywords},
    {"{tqdm.tqdm,numpy.dtype,cupy.dtype}", same},
};

} // namespace

Table builtinCalls() { return Rows; }

} // namespace launchlint::python
