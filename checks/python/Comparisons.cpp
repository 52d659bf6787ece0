#include "python/Libraries.h"

#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace launchlint::python {

/// None if it cannot be told.
std::optional<Number> Interpreter::equals(Value *Left, Value *Right, Node At) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (isExhausted())
    return std::nullopt;
  if (const ScalarType *A = scalarTypeOf(Left), *B = scalarTypeOf(Right);
      A && B)
    return truth(A == B, At);
  if (const auto *A = as<MappedText>(Left), *B = as<MappedText>(Right); A && B)
    return truth(A->text() == B->text(), At);
  if (as<ShapeOf>(Left) && as<ShapeOf>(Right) &&
      as<ShapeOf>(Left)->Of == as<ShapeOf>(Right)->Of)
    return truth(true, At);
  if (const auto A = itemsOf(Left, At), B = itemsOf(Right, At); A && B) {
    Number All = truth(A->size() == B->size(), At);
    for (const auto [X, Y] : llvm::zip(*A, *B))
      All = both(All, compare(X, "==", Y, At), At);
    return All;
  }
  for (const auto &[One, Other] : {std::pair(Left, Right), {Right, Left}}) {
    Unknown *Open = as<Unknown>(Other);
    if (as<None>(One))
      return Open ? flagOf(*Open, " is None", At)
                  : truth(as<None>(Other) != nullptr, At);
    if (const MappedText *Text = as<MappedText>(One); Text && Open)
      return flagOf(*Open, " == '" + Text->text() + "'", At);
  }
  return std::nullopt;
}

Number Interpreter::compare(Value *Left, StringRef Operator, Value *Right,
                            Node At) {
  if (const Either *Choice = as<Either>(Left))
    return choose(Choice->Test, compare(Choice->Then, Operator, Right, At),
                  compare(Choice->Else, Operator, Right, At), At);
  if (Operator.contains("not") || Operator == "!=")
    return opposite(
        compare(Left, Operator.ends_with("in") ? "in" : "==", Right, At), At);
  Right = resolve(Right, At);
  if (Operator == "in") {
    std::optional<Values> Items = itemsOf(Right, At);
    if (const Dictionary *Table = as<Dictionary>(Right))
      llvm::append_range(Items.emplace(), llvm::make_first_range(Table->Items));
    Number Any = Items ? truth(false, At) : Host.declare("flag", At.text(), At);
    for (Value *Item : Items.value_or(Values()))
      Any = either(Any, compare(Left, "==", Item, At), At);
    return Any;
  }
  Operator = Operator == "is" ? "==" : Operator;
  std::optional<Number> Result =
      Operator == "==" ? equals(Left, Right, At) : std::nullopt;
  // Two unknown things may well be no numbers.
  if (!Result && (Operator != "==" || as<Number>(Left) || as<Number>(Right)))
    if (const auto A = numberOf(Left, At), B = numberOf(Right, At); A && B)
      Result = compute(*A, Operator, *B, At);
  return Result ? *Result : Host.declare("flag", At.text(), At);
}

Value *Interpreter::evaluateComparison(Node Expression) {
  const std::vector<Node> Operands = Expression.children();
  Number All = truth(true, Expression);
  Value *Left = evaluate(Operands.front());
  for (const auto [Before, Next] :
       llvm::zip(Operands, llvm::drop_begin(Operands))) {
    const StringRef Operator = Expression.text()
                                   .slice(Before.end() - Expression.begin(),
                                          Next.begin() - Expression.begin())
                                   .trim(" \t\r\n\\");
    Value *Right = evaluate(Next);
    All = both(All, compare(Left, Operator, Right, Expression), Expression);
    Left = Right;
  }
  return make(std::move(All));
}

void Interpreter::unify(Extent *&Left, Extent *&Right, Node At) {
  if (Right->Rank)
    setRank(*Left, *Right->Rank, At);
  if (Right->Size)
    requireEqual(sizeOf(*Left, At), *Right->Size, At);
  for (const auto &[Axis, Size] : Right->Axes)
    requireEqual(axisOf(*Left, Axis, At), Size, At);
  Right = Left;
}

void Interpreter::learn(Node Test, bool Holds) {
  const std::vector<Node> Parts = Test.children();
  const StringRef Kind = Test.kind();
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (isExhausted() || Tries > 0 || !isUnconditional())
    return;
  if (Kind == "parenthesized_expression" || Kind == "not_operator" ||
      Test["operator"].text() == (Holds ? "and" : "or"))
    for (const Node Part : Parts)
      learn(Part, Holds != (Kind == "not_operator"));
  if (Kind != "comparison_operator" || Parts.size() != 2 ||
      Test["operators"].text() != (Holds ? "==" : "!="))
    return;
  const bool CountsAxes = Parts[0]["function"].text() == "len";
  const Node Asked = CountsAxes ? Parts[0]["arguments"].first() : Parts[0];
  const StringRef Name = Asked["attribute"].text();
  Array *Data = llvm::is_contained({"ndim", "dtype", "shape"}, Name)
                    ? arrayOf(evaluate(Asked["object"]), Test)
                    : nullptr;
  if (!Data)
    return;
  Value *Other = evaluate(Parts[1]);
  if (const Number *Rank = as<Number>(Other); Rank && Rank->Constant)
    setRank(*Data->Shape, static_cast<int64_t>(*Rank->Constant), Test);
  else if (const Sequence *Axes = as<Sequence>(Other))
    setRank(*Data->Shape, std::ssize(Axes->Items), Test);
  else if (Name == "dtype" && !Data->Type)
    Data->Type = scalarTypeOf(Other);
  else if (Array *Twin = Name == "shape" && !CountsAxes &&
                                 Parts[1]["attribute"].text() == Name
                             ? arrayOf(evaluate(Parts[1]["object"]), Test)
                             : nullptr)
    unify(Data->Shape, Twin->Shape, Test);
}

} // namespace launchlint::python
