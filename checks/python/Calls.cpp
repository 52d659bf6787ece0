#include "python/Libraries.h"

#include "model/GlobTable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace launchlint::python {
namespace {

constexpr size_t MaxCallDepth = 10;

const Row *rowFor(StringRef Name) {
  static const GlobTable<Row> Rows(
      {launchCalls(), arrayCalls(), stringCalls(), builtinCalls()}, ' ');
  static llvm::StringMap<const Row *> Known;
  const auto [Entry, IsNew] = Known.try_emplace(Name);
  if (IsNew)
    Entry->second = Rows.find(Name);
  return Entry->second;
}

StringRef kindOf(Value *Self) {
  return as<MappedText>(Self)   ? "str"
         : as<Sequence>(Self)   ? "list"
         : as<Dictionary>(Self) ? "dict"
         : as<Path>(Self)       ? "Path"
         : as<Compiled>(Self)   ? "compiled"
                                : "ndarray";
}

/// Under its annotation or its default.
Node nameOf(Node Parameter) {
  return Parameter["name"]                       ? Parameter["name"]
         : Parameter.kind() == "typed_parameter" ? Parameter.first()
                                                 : Parameter;
}

} // namespace

Argument Call::find(size_t Position, StringRef Keyword) const {
  for (const auto &[Own, Given] : Keywords)
    if (Own == Keyword)
      return Given;
  return Position < Positional.size() ? Positional[Position] : Argument();
}

Value *Interpreter::evaluateCall(Node Expression) {
  const Node Written = Expression["function"], List = Expression["arguments"];
  Value *Self = Written["object"]
                    ? resolve(evaluate(Written["object"]), Written)
                    : nullptr;
  const StringRef Name = Written["attribute"].text();
  Value *Callee = Self ? attribute(Self, Name, Written) : evaluate(Written);
  if (Self && as<Unknown>(Self) && as<Unknown>(Callee))
    Callee = make(Method{Self, Name.str()});
  Call Given{Expression};
  for (const Node Each : List.kind() == "argument_list"
                             ? List.children()
                             : std::vector<Node>{List}) {
    if (Each.kind() == "keyword_argument") {
      Given.Keywords.push_back({Each["name"].text().str(),
                                {evaluate(Each["value"]), Each["value"]}});
    } else if (!Each.kind().ends_with("_splat")) {
      Given.Positional.push_back({evaluate(Each), Each});
    } else if (Value *Packed = resolve(evaluate(Each.first()), Each);
               const Dictionary *Table = as<Dictionary>(Packed)) {
      for (const auto &[Key, Item] : Table->Items)
        Given.Keywords.push_back(
            {textOf(*this, {Key, Each}).text().str(), {Item, Each}});
    } else if (const std::optional<Values> Items = itemsOf(Packed, Each)) {
      for (Value *Item : *Items)
        Given.Positional.push_back({Item, Each});
    } else {
      Given.IsOpen = true;
    }
  }
  return call(Callee, std::move(Given));
}

Value *Interpreter::call(Value *Callee, Call Given) {
  Callee = resolve(Callee, Given.Where);
  Value *Result = nullptr;
  std::string Name;
  if (const Function *Known = as<Function>(Callee)) {
    Result = callFunction(*Known, Given);
  } else if (const Object *Class = as<Object>(Callee)) {
    Result = Class->Is == Object::Class ? construct(Callee, Given) : nullptr;
  } else if (const Compiled *Kernel = as<Compiled>(Callee)) {
    Result = launchKernel(*this, *Kernel, Given);
  } else if (const Imported *Other = as<Imported>(Callee)) {
    Name = Other->Name;
  } else if (const Method *Bound = as<Method>(Callee)) {
    Given.Self = Bound->Self;
    Name = (kindOf(Bound->Self) + "." + Bound->Name).str();
  }
  Given.Name = StringRef(Name).substr(Name.rfind('.') + 1);
  if (const Row *Meaning = Name.empty() ? nullptr : rowFor(Name))
    Result = Meaning->Does(*this, Given);
  if (Result)
    return Result;
  if (as<Unknown>(Callee) || as<Unknown>(Given.Self))
    noteUnknownCall(*this, Given);
  touch(Given.Self);
  for (const Argument &Each : Given.Positional)
    touch(Each.Is);
  for (const Argument &Each : llvm::make_second_range(Given.Keywords))
    touch(Each.Is);
  return unknown(Given.Where);
}

Value *Interpreter::construct(Value *Class, const Call &Given) {
  Value *Made = make(Object{Object::Instance,
                            &Scopes.emplace_back(Scope{.In = Own->In}),
                            {Class},
                            "self"});
  if (const Function *Setup =
          as<Function>(attributeOfObject(Made, "__init__", Given.Where)))
    callFunction(*Setup, Given);
  return Made;
}

Value *Interpreter::freeParameter(Node Parameter, StringRef Name,
                                  Value *Default) {
  if (Parameter["type"].text() == "float") {
    Number Real = Host.declare("opaque", Name, Parameter);
    Real.Is = Number::Real;
    return make(std::move(Real));
  }
  // Nobody passes another source or another type of element without need.
  if (as<Sequence>(Default) || scalarTypeOf(Default))
    return make(
        Either{Host.declare("flag", Name.str() + " is left out", Parameter),
               Default, make(Unknown{Name.str()})});
  return make(Unknown{.Name = Name.str(),
                      .IsInteger = Parameter["type"].text() == "int",
                      .Default = Default});
}

void Interpreter::bindParameters(const Function &Callee, const Call &Given) {
  size_t Position = 0;
  Value *Self = Callee.Self;
  for (const Node Parameter : Callee.Definition["parameters"].children()) {
    const Node Name = nameOf(Parameter);
    if (Name.kind().ends_with("_separator"))
      continue;
    if (Name.kind().ends_with("_splat_pattern")) {
      Sequence Rest;
      while (Position < Given.Positional.size())
        Rest.Items.push_back(Given.Positional[Position++].Is);
      Own->Names[Name.first().text().str()] =
          Given.IsOpen || Name.kind().starts_with("dict")
              ? unknown(Name.first(), /*IsComputed=*/false)
              : make(std::move(Rest));
      continue;
    }
    Value *Passed = Self ? std::exchange(Self, nullptr)
                         : Given.find(Position++, Name.text()).Is;
    if (!Passed && Parameter["value"])
      Passed = evaluate(Parameter["value"]);
    if (!Passed || (Given.IsOpen && Parameter["value"] &&
                    !Given.find(Position - 1, Name.text()).Is))
      Passed = freeParameter(Parameter, Name.text(), Passed);
    Own->Names[Name.text().str()] = Passed;
  }
}

Value *Interpreter::callFunction(const Function &Callee, const Call &Given) {
  const Node Definition = Callee.Definition, Body = Definition["body"];
  if (Stack.size() >= MaxCallDepth ||
      llvm::is_contained(Stack, Definition.identity()))
    return unknown(Given.Where);
  if (Records)
    Found.CalledFunctions.insert(Definition.identity());
  Stack.push_back(Definition.identity());
  Frame Inner{Guard};
  const llvm::SaveAndRestore InFrame(Running, &Inner);
  const llvm::SaveAndRestore Afterwards(Guard);
  const llvm::SaveAndRestore Inside(
      Own, &Scopes.emplace_back(Scope{{}, Callee.Closure, Callee.Closure->In}));
  bindParameters(Callee, Given);
  Value *Result = nullptr;
  if (Definition.kind() == "lambda") {
    Result = evaluate(Body);
  } else {
    run(Body);
    Result = Guard.is(false) ? nullptr : make(None());
  }
  for (const auto &[When, Returned] : llvm::reverse(Inner.Returns))
    Result = Result ? merge(When, Returned, Result, Given.Where) : Returned;
  // Whoever is handed an inner function may call it.
  Guard = Inner.Entered;
  for (const Values Closures = Inner.Closures; Value *Each : Closures)
    if (const Function &Nested = *as<Function>(Each);
        Records &&
        !Found.CalledFunctions.contains(Nested.Definition.identity())) {
      callFunction(Nested, {.Where = Nested.Definition, .IsOpen = true});
      Found.CalledFunctions.erase(Nested.Definition.identity());
    }
  Stack.pop_back();
  return Result ? Result : unknown(Given.Where);
}

void Interpreter::enter(Value *Class, Value *Callee) {
  Function Entry = *as<Function>(Callee);
  const Call Free{.Where = Entry.Definition, .IsOpen = true};
  Frame Top{Guard};
  const llvm::SaveAndRestore InFrame(Running, &Top);
  const llvm::SaveAndRestore Inside(Own, Entry.Closure);
  const Object *Known = as<Object>(Class);
  const StringRef First = nameOf(Entry.Definition["parameters"].first()).text();
  if (Known && First == "cls")
    Entry.Self = Class;
  if (Known && First == "self") {
    Entry.Self = construct(Class, Free);
    if (Entry.Definition["name"].text() == "__init__")
      return;
    forgetChangeable(*Known, *as<Object>(Entry.Self));
  }
  callFunction(Entry, Free);
}

/// What another method assigns to may hold anything by now.
void Interpreter::forgetChangeable(const Object &Class, Object &Instance) {
  for (const auto &[Name, Member] : Class.Members->Names)
    if (const Function *Changing = as<Function>(Member);
        Changing && Name != "__init__")
      Changing->Definition.walk([&](Node Each) {
        if (const Node Target = Each["left"];
            Each.kind().ends_with("assignment") &&
            Target["object"].text() == "self")
          if (const auto Held =
                  Instance.Members->Names.find(Target["attribute"].text());
              Held != Instance.Members->Names.end() &&
              (as<Number>(Held->second) || as<Array>(Held->second) ||
               as<Sequence>(Held->second)))
            Held->second = unknown(Target);
        return true;
      });
  for (Value *Member : llvm::make_second_range(Instance.Members->Names))
    touch(Member);
}

} // namespace launchlint::python
