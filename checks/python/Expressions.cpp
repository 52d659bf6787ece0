#include "python/Libraries.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace launchlint::python {
namespace {

std::optional<int64_t> constantOf(Value *Of) {
  const Number *Known = as<Number>(Of);
  return Known && Known->Constant
             ? std::optional(static_cast<int64_t>(*Known->Constant))
             : std::nullopt;
}

Value *inherited(const Object &Of, StringRef Name) {
  if (const auto Found = Of.Members->Names.find(Name);
      Found != Of.Members->Names.end() && Found->second)
    return Found->second;
  for (Value *Base : Of.Bases)
    if (const Object *Class = as<Object>(Base))
      if (Value *Found = inherited(*Class, Name))
        return Found;
  return nullptr;
}

} // namespace

Value *Interpreter::evaluate(Node Expression) {
  using Rule = Value *(Interpreter::*)(Node);
  static const llvm::StringMap<Rule> Rules{
      {"identifier", &Interpreter::lookUp},
      {"integer", &Interpreter::evaluateNumber},
      {"float", &Interpreter::evaluateNumber},
      {"string", &Interpreter::evaluateString},
      {"concatenated_string", &Interpreter::evaluateString},
      {"unary_operator", &Interpreter::evaluateUnary},
      {"not_operator", &Interpreter::evaluateUnary},
      {"boolean_operator", &Interpreter::evaluateLogic},
      {"comparison_operator", &Interpreter::evaluateComparison},
      {"conditional_expression", &Interpreter::evaluateChoice},
      {"tuple", &Interpreter::evaluateList},
      {"list", &Interpreter::evaluateList},
      {"set", &Interpreter::evaluateList},
      {"expression_list", &Interpreter::evaluateList},
      {"dictionary", &Interpreter::evaluateDictionary},
      {"list_comprehension", &Interpreter::evaluateComprehension},
      {"generator_expression", &Interpreter::evaluateComprehension},
      {"subscript", &Interpreter::evaluateSubscript},
      {"call", &Interpreter::evaluateCall},
      {"assignment", &Interpreter::evaluateAssignment},
      {"augmented_assignment", &Interpreter::evaluateAssignment},
      {"named_expression", &Interpreter::evaluateAssignment}};
  if (!Expression || isExhausted())
    return unknown(Expression);
  ++Found.Steps;
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  const StringRef Kind = Expression.kind();
  if (const Rule Own = Rules.lookup(Kind))
    return (this->*Own)(Expression);
  if (Kind == "true" || Kind == "false")
    return make(truth(Kind == "true", Expression));
  if (Kind == "none")
    return make(None());
  if (Kind == "parenthesized_expression" || Kind == "await")
    return evaluate(Expression.first());
  if (Kind == "attribute")
    return attribute(evaluate(Expression["object"]),
                     Expression["attribute"].text(), Expression);
  if (Kind == "binary_operator") {
    Value *Left = evaluate(Expression["left"]);
    return operate(Left, Expression["operator"].text(),
                   evaluate(Expression["right"]), Expression);
  }
  if (Kind == "lambda")
    return Running->Closures.emplace_back(make(Function{Expression, Own}));
  // Whatever it is, a launch may be part of it.
  for (const Node Part : Expression.children())
    touch(evaluate(Part));
  return unknown(Expression);
}

Value *Interpreter::evaluateAssignment(Node Expression) {
  const bool IsNamed = Expression.kind() == "named_expression";
  const Node Target = Expression[IsNamed ? "name" : "left"],
             Source = Expression[IsNamed ? "value" : "right"];
  Value *New = evaluate(Source);
  if (const Node Operator = Expression["operator"]) {
    Value *Old = evaluate(Target);
    New = operate(Old, Operator.text().drop_back(), New, Expression);
    // An array is changed in place.
    if (as<Array>(Old) || (as<Unknown>(Old) && as<Unknown>(Old)->AsArray))
      New = Old;
  }
  if (Source)
    assign(Target, New);
  return New;
}

Value *Interpreter::lookUp(Node Name) {
  for (const Scope *In = Own; In; In = In->Outer) {
    const auto Found = In->Names.find(Name.text());
    if (Found == In->Names.end() || !Found->second)
      continue;
    if (as<Import>(Found->second))
      return resolve(Found->second, Name);
    const Number *Known = as<Number>(Found->second);
    if (!Known || Known->Binds != Number::Primary)
      return Found->second;
    // A finding is to point at the use.
    Number Used = *Known;
    Used.Code = Name.standIn(Known->Code.text());
    return make(std::move(Used));
  }
  return make(Imported{Name.text().str()});
}

Value *Interpreter::evaluateNumber(Node Literal) {
  std::string Digits = Literal.text().str();
  std::erase(Digits, '_');
  if (int64_t Whole = 0;
      Literal.kind() == "integer" && llvm::to_integer(Digits, Whole))
    return make(literal(Whole, Literal));
  if (double Real = 0;
      Literal.kind() == "float" && llvm::to_float(Digits, Real))
    return make(Number{Literal.standIn(Digits), Number::Real, Number::Primary,
                       Real, Real});
  return unknown(Literal);
}

Value *Interpreter::evaluateUnary(Node Expression) {
  Value *Operand = evaluate(Expression["argument"]);
  if (Expression.kind() == "not_operator")
    return make(opposite(testOf(Operand, Expression), Expression));
  const std::optional<Number> Known = numberOf(Operand, Expression);
  const StringRef Sign = Expression["operator"].text();
  if (!Known || Sign == "+")
    return Known ? Operand : unknown(Expression);
  Value *Negated = make(negative(*Known, Expression));
  return Sign == "-"
             ? Negated
             : operate(Negated, "-", make(literal(1, Expression)), Expression);
}

Value *Interpreter::evaluateLogic(Node Expression) {
  const bool IsAnd = Expression["operator"].text() == "and";
  Value *Left = evaluate(Expression["left"]);
  const Number Test = testOf(Left, Expression["left"]);
  if (Test.is(!IsAnd))
    return Left;
  Value *Right = evaluate(Expression["right"]);
  const Number *Second = as<Number>(Right);
  if (Test.Is == Number::Truth &&
      (Second ? Second->Is == Number::Truth : as<Unknown>(Right) != nullptr))
    return make((IsAnd ? both : either)(
        Test, testOf(Right, Expression["right"]), Expression));
  return merge(Test, IsAnd ? Right : Left, IsAnd ? Left : Right, Expression);
}

Value *Interpreter::evaluateChoice(Node Expression) {
  const std::vector<Node> Parts = Expression.children();
  if (Parts.size() != 3)
    return unknown(Expression);
  const Number Test = testOf(evaluate(Parts[1]), Parts[1]);
  Value *Then = nullptr, *Else = nullptr;
  runBranches(
      Test, [&] { Then = evaluate(Parts[0]); },
      [&] { Else = evaluate(Parts[2]); }, Parts[1]);
  return merge(Test, Then, Else, Expression);
}

Value *Interpreter::evaluateList(Node Expression) {
  Sequence List;
  bool IsKnown = true;
  for (const Node Item : Expression.children())
    if (Item.kind() != "list_splat")
      List.Items.push_back(evaluate(Item));
    else if (const auto More = itemsOf(evaluate(Item.first()), Item))
      llvm::append_range(List.Items, *More);
    else
      IsKnown = false;
  return IsKnown ? make(std::move(List)) : unknown(Expression);
}

Value *Interpreter::evaluateDictionary(Node Expression) {
  Dictionary Table;
  for (const Node Pair : Expression.children()) {
    if (Pair.kind() != "pair")
      return unknown(Expression);
    Value *Key = evaluate(Pair["key"]);
    Table.Items.emplace_back(Key, evaluate(Pair["value"]));
  }
  return make(std::move(Table));
}

Value *Interpreter::evaluateComprehension(Node Expression) {
  const std::vector<Node> Parts = Expression.children();
  const llvm::SaveAndRestore Inside(
      Own, &Scopes.emplace_back(Scope{{}, Own, Own->In}));
  const std::optional<Values> Items =
      Parts.size() == 2 ? itemsOf(evaluate(Parts[1]["right"]), Expression)
                        : std::nullopt;
  if (!Items) {
    const llvm::SaveAndRestore InLoop(Loops, Loops + 1);
    for (const Node Clause : Parts)
      if (Clause.kind() == "for_in_clause")
        assign(Clause["left"], unknown(Clause["left"]));
    evaluate(Expression["body"]);
    return unknown(Expression);
  }
  Sequence Results;
  for (Value *Item : *Items) {
    assign(Parts[1]["left"], Item);
    Results.Items.push_back(evaluate(Expression["body"]));
  }
  return make(std::move(Results));
}

Value *Interpreter::slice(Value *Of, Node Bounds) {
  std::array<std::optional<int64_t>, 3> Given;
  size_t Colons = 0;
  for (const Node Part : Bounds.children(/*WithTokens=*/true))
    if (Part.kind() == ":")
      ++Colons;
    else if (const std::optional<int64_t> Bound = constantOf(evaluate(Part));
             Bound && Colons < Given.size())
      Given[Colons] = Bound;
    else
      return nullptr;
  const auto [From, To, Step] = Given;
  std::optional<Values> Items = itemsOf(Of, Bounds);
  if (const ShapeOf *Shape = as<ShapeOf>(Of);
      Shape && !Items && !Step && (From ? *From < 0 && !To : To > 0)) {
    constexpr int64_t MaxAxes = 8;
    Sequence Axes;
    for (int64_t Axis = std::max(From.value_or(0), -MaxAxes);
         Axis < std::min(To.value_or(0), MaxAxes); ++Axis)
      Axes.Items.push_back(make(axisOf(*Shape->Of, Axis, Bounds)));
    return make(std::move(Axes));
  }
  if (!Items || (Step && (Step != -1 || From || To)))
    return nullptr;
  if (Step)
    std::ranges::reverse(*Items);
  const int64_t Count = std::ssize(*Items);
  auto Place = [&](int64_t Index) {
    return std::clamp<int64_t>(Index < 0 ? Index + Count : Index, 0, Count);
  };
  const int64_t First = Place(From.value_or(0));
  return make(
      Sequence{{Items->begin() + First,
                Items->begin() + std::max(First, Place(To.value_or(Count)))}});
}

Value *Interpreter::evaluateSubscript(Node Expression) {
  Value *Of = resolve(evaluate(Expression["value"]), Expression);
  const Node Written = Expression["subscript"];
  touch(as<Array>(Of) ? Of : nullptr);
  if (Written.kind() == "slice") {
    Value *Part = slice(Of, Written);
    return Part ? Part : unknown(Expression);
  }
  Value *Key = evaluate(Written);
  const std::optional<int64_t> Index = constantOf(Key);
  if (const ShapeOf *Shape = as<ShapeOf>(Of); Shape && Index)
    return make(axisOf(*Shape->Of, *Index, Expression));
  if (const Sequence *List = as<Sequence>(Of);
      List && Index >= -std::ssize(List->Items) &&
      Index < std::ssize(List->Items))
    return List->Items[*Index < 0 ? *Index + List->Items.size() : *Index];
  if (Unknown *Other = as<Unknown>(Of); Other && (Index || as<MappedText>(Key)))
    return memberOf(*Other, "[" + Written.text() + "]");
  Value *Chosen = nullptr;
  if (const Dictionary *Table = as<Dictionary>(Of))
    for (const auto &[Listed, Item] : Table->Items)
      if (const Number Same = compare(Key, "==", Listed, Expression);
          !Same.is(false))
        Chosen = Chosen ? merge(Same, Item, Chosen, Expression) : Item;
  // As `sys.argv[1]` is, it is not computed from the program's values.
  return Chosen ? Chosen : unknown(Expression, !as<Imported>(Of));
}

Value *Interpreter::memberOf(Unknown &Of, const llvm::Twine &Suffix) {
  Value *&Member = Of.Members[Suffix.str()];
  if (!Member)
    Member = make(Unknown{(Of.Name + Suffix).str(), Of.IsComputed});
  return Member;
}

Value *Interpreter::attributeOfObject(Value *Of, StringRef Name, Node At) {
  const Object &Known = *as<Object>(Of);
  Value *Member = inherited(Known, Name);
  if (!Member && Known.Is == Object::Module)
    Member = findModule(("." + Name).str(), *Known.Members->In);
  if (!Member)
    Member = Known.Members->Names[Name.str()] =
        make(Unknown{(Known.Name + "." + Name).str()});
  const Function *Callee = as<Function>(Member);
  if (!Callee || Known.Is == Object::Module ||
      Callee->Decorator == "@staticmethod" ||
      (Known.Is == Object::Class ? Callee->Decorator != "@classmethod"
                                 : Known.Members->Names.contains(Name)))
    return as<Import>(Member) ? resolve(Member, At) : Member;
  Function Bound = *Callee;
  Bound.Self = Of;
  return StringRef(Bound.Decorator).ends_with("property")
             ? callFunction(Bound, {At})
             : make(std::move(Bound));
}

Value *Interpreter::attribute(Value *Of, StringRef Name, Node At) {
  Of = resolve(Of, At);
  if (as<Object>(Of))
    return attributeOfObject(Of, Name, At);
  if (const Imported *Outer = as<Imported>(Of))
    return make(Imported{(Outer->Name + "." + Name).str()});
  if (const Path *File = as<Path>(Of); File && Name == "parent")
    return make(Path{llvm::sys::path::parent_path(File->Name).str()});
  if (Value *Known = attributeOfArray(*this, Of, Name, At))
    return Known;
  if (Unknown *Other = as<Unknown>(Of))
    return memberOf(*Other, "." + Name);
  return make(Method{Of, Name.str()});
}

} // namespace launchlint::python
