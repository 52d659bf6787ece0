// Taking a value as a number, a test or a list, and merging two.
#include "python/Libraries.h"

#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace launchlint::python {
namespace {

constexpr uint64_t MaxSteps = 3'000'000;
constexpr unsigned MaxNesting = 400;
constexpr int64_t MaxItems = 64;

/// Which of these it is decides what is compiled or launched.
bool isWorthChoosing(Value *Of) {
  return !as<Unknown>(Of) && !as<Number>(Of) && !as<Array>(Of);
}

} // namespace

bool Interpreter::isExhausted() const {
  if (Nesting > MaxNesting)
    Found.Steps = MaxSteps + 1;
  return Found.Steps > MaxSteps;
}

Value *Interpreter::unknown(Node At, bool IsComputed) {
  constexpr size_t Longest = 40;
  const std::string Name =
      At["function"] ? At["function"].text().str() + "(...)" : At.text().str();
  return make(Unknown{
      StringRef(Name).split('\n').first.take_front(Longest).str(), IsComputed});
}

Value *Interpreter::resolve(Value *Of, Node At) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (const Import *Wanted = as<Import>(Of))
    return isExhausted() ? unknown(At) : follow(*Wanted, At);
  const Either *Choice = as<Either>(Of);
  if (!Choice)
    return Of;
  const auto [Known, IsNew] = Decided.try_emplace(Choice->Test.Code.text());
  if (IsNew) {
    if (Choices.size() < Decided.size())
      Choices.push_back(true);
    Known->second = Choices[Decided.size() - 1];
    Host.require(Known->second ? Choice->Test : opposite(Choice->Test, At), At);
  }
  return resolve(Known->second ? Choice->Then : Choice->Else, At);
}

std::optional<Number> Interpreter::numberOf(Value *Of, Node At) {
  Of = resolve(Of, At);
  if (const Number *Known = as<Number>(Of))
    return *Known;
  Unknown *Other = as<Unknown>(Of);
  if (!Other || Other->AsArray)
    return std::nullopt;
  if (!Other->AsNumber) {
    Other->AsNumber =
        Host.declare(Other->IsComputed ? "opaque" : "input", Other->Name, At);
    Other->AsNumber->Is = Other->IsInteger ? Number::Integer : Number::Untyped;
  }
  Number Used = *Other->AsNumber;
  Used.Code = At.standIn(Used.Code.text());
  return Used;
}

Number Interpreter::someNumber(const Argument &Given) {
  const std::optional<Number> Known = numberOf(Given.Is, Given.Where);
  return Known ? *Known
               : Host.declare("opaque", Given.Where.text(), Given.Where);
}

Number Interpreter::testOf(Value *Of, Node At) {
  if (const Either *Choice = as<Either>(Of))
    return choose(Choice->Test, testOf(Choice->Then, At),
                  testOf(Choice->Else, At), At);
  Of = resolve(Of, At);
  if (const Number *Known = as<Number>(Of); Known && Known->Is != Number::Real)
    return *Known;
  if (Unknown *Other = as<Unknown>(Of))
    return Other->AsNumber ? *Other->AsNumber : flagOf(*Other, "", At);
  if (const MappedText *Text = as<MappedText>(Of))
    return truth(Text->size() > 0, At);
  if (const Sequence *List = as<Sequence>(Of))
    return truth(!List->Items.empty(), At);
  if (as<None>(Of) || as<Compiled>(Of) || as<Function>(Of))
    return truth(!as<None>(Of), At);
  return Host.declare("flag", At.text(), At);
}

Number Interpreter::flagOf(Unknown &Of, const llvm::Twine &Question, Node At) {
  Value *&Answer = Of.Members[("?" + Question).str()];
  if (!Answer)
    Answer = make(Host.declare("flag", (Of.Name + Question).str(), At));
  return *as<Number>(Answer);
}

std::optional<Values> Interpreter::itemsOf(Value *Of, Node At) {
  Of = resolve(Of, At);
  Values Items;
  if (const Sequence *List = as<Sequence>(Of))
    return List->Items;
  if (const ShapeOf *Shape = as<ShapeOf>(Of); Shape && Shape->Of->Rank) {
    for (int64_t Axis = 0; Axis < *Shape->Of->Rank; ++Axis)
      Items.push_back(make(axisOf(*Shape->Of, Axis, At)));
    return Items;
  }
  const Counting *Range = as<Counting>(Of);
  if (!Range || !Range->From.Constant || !Range->To.Constant ||
      !(Range->Step.Constant >= 1) ||
      *Range->To.Constant - *Range->From.Constant >
          MaxItems * *Range->Step.Constant)
    return std::nullopt;
  for (auto Item = static_cast<int64_t>(*Range->From.Constant);
       Item < *Range->To.Constant;
       Item += static_cast<int64_t>(*Range->Step.Constant))
    Items.push_back(make(literal(Item, At)));
  return Items;
}

Value *Interpreter::merge(const Number &Test, Value *Then, Value *Else,
                          Node At) {
  if (Then == Else || Test.Constant)
    return Test.is(false) ? Else : Then;
  const Sequence *Left = as<Sequence>(Then), *Right = as<Sequence>(Else);
  if (Left && Right && Left->Items.size() == Right->Items.size() &&
      !isExhausted()) {
    const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
    Sequence Both;
    for (const auto [A, B] : llvm::zip(Left->Items, Right->Items))
      Both.Items.push_back(merge(Test, A, B, At));
    return make(std::move(Both));
  }
  if (isWorthChoosing(Then) || isWorthChoosing(Else) ||
      (as<Array>(Then) && as<Array>(Else)))
    return make(Either{Test, Then, Else});
  if (as<Number>(Then) || as<Number>(Else))
    if (const auto A = numberOf(Then, At), B = numberOf(Else, At); A && B)
      return make(choose(Test, *A, *B, At));
  touch(Then);
  touch(Else);
  // `x = convert(x)` under a test leaves the sizes of `x` free.
  const Unknown *Named = as<Unknown>(as<Unknown>(Else) ? Else : Then);
  return make(Unknown{Named ? Named->Name : At.text().str(), true});
}

Value *Interpreter::operate(Value *Left, StringRef Operator, Value *Right,
                            Node At) {
  Left = resolve(Left, At);
  const MappedText *Text = as<MappedText>(Left);
  if (Text && Operator == "%")
    return formatWithPercent(*this, *Text, {Right, At});
  Right = resolve(Right, At);
  if (Operator == "+" && (Text || as<MappedText>(Right)) && !as<Path>(Left)) {
    constexpr size_t MaxBytes = 1 << 22;
    const MappedText Both =
        textOf(*this, {Left, At}) + textOf(*this, {Right, At});
    return Both.size() < MaxBytes ? make(Both) : unknown(At);
  }
  if (const Path *Folder = as<Path>(Left); Folder && as<MappedText>(Right))
    return make(Path{Folder->Name + (Operator == "/" ? "/" : "") +
                     as<MappedText>(Right)->text().str()});
  if (std::optional<Values> Items = itemsOf(Left, At)) {
    const std::optional<Values> More = itemsOf(Right, At);
    const Number *Times = as<Number>(Right);
    if (More && Operator == "+")
      llvm::append_range(*Items, *More);
    else if (Times && Times->Constant >= 1 && Times->Constant <= MaxItems)
      for (const Values Once = *Items;
           Items->size() < Once.size() * *Times->Constant;)
        llvm::append_range(*Items, Once);
    else
      return unknown(At);
    return std::ssize(*Items) <= MaxItems ? make(Sequence{std::move(*Items)})
                                          : unknown(At);
  }
  touch(Left);
  if (const auto A = numberOf(Left, At), B = numberOf(Right, At); A && B)
    if (std::optional<Number> Result = compute(*A, Operator, *B, At)) {
      constexpr size_t LongestCode = 400;
      return make(Result->Code.size() > LongestCode
                      ? Host.bind("part", std::move(*Result), At)
                      : std::move(*Result));
    }
  return unknown(At);
}

} // namespace launchlint::python
