#include "python/Interpreter.h"

#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace launchlint::python {
namespace {

constexpr size_t MaxUnrolledTrips = 8;

bool isUnpacking(Node Target) {
  return llvm::is_contained(
      {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"},
      Target.kind());
}

bool holds(Node Body, StringRef Kind) {
  bool Found = false;
  Body.walk([&](Node Each) { return !(Found |= Each.kind() == Kind); });
  return Found;
}

} // namespace

void Interpreter::require(const Number &Holds, Node At) {
  // An exception that is caught, or that nothing can avoid, tells nothing.
  if (Tries == 0 && !(Holds.is(false) && isUnconditional()))
    Host.require(either(opposite(Guard, At), Holds, At), At);
}

void Interpreter::requireEqual(const Number &Left, const Number &Right,
                               Node At) {
  if (const std::optional<Number> Same = compute(Left, "==", Right, At))
    require(*Same, At);
}

void Interpreter::run(Node Statement) {
  const StringRef Kind = Statement.kind();
  if (!Statement || Guard.is(false) || isExhausted())
    return;
  ++Found.Steps;
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (Kind == "expression_statement") {
    for (const Node Each : Statement.children())
      evaluate(Each);
  } else if (Kind == "if_statement") {
    std::vector<Node> Others = Statement.children();
    llvm::erase_if(Others,
                   [](Node Each) { return !Each.kind().ends_with("_clause"); });
    runIf(Statement, Others);
  } else if (Kind == "for_statement" || Kind == "while_statement") {
    runLoop(Statement);
  } else if (Kind == "with_statement") {
    runWith(Statement);
  } else if (Kind == "try_statement") {
    {
      const llvm::SaveAndRestore Catching(Tries, Tries + 1);
      run(Statement["body"]);
    }
    for (const Node Clause : Statement.children())
      if (Clause.kind() == "else_clause" || Clause.kind() == "finally_clause")
        run(Clause.children().back());
  } else if (Kind == "assert_statement") {
    learn(Statement.first(), true);
    require(testOf(evaluate(Statement.first()), Statement), Statement.first());
  } else if (Kind == "decorated_definition") {
    define(Statement["definition"], Statement.first().text());
  } else if (Kind.ends_with("_definition")) {
    define(Statement, "");
  } else if (Kind.starts_with("import_")) {
    runImport(Statement);
  } else if (Kind == "case_clause") {
    runBranches(
        Host.declare("flag", Statement.first().text(), Statement),
        [&] { run(Statement["consequence"]); }, [] {}, Statement);
  } else if (llvm::is_contained({"module", "block", "match_statement", "ERROR"},
                                Kind)) {
    for (const Node Each : Statement.children())
      run(Each);
  } else {
    leave(Statement);
  }
}

void Interpreter::leave(Node Statement) {
  const StringRef Kind = Statement.kind();
  if (Kind == "raise_statement") {
    require(truth(false, Statement), Statement);
  } else if (Kind == "return_statement") {
    Value *Result =
        Statement.first() ? evaluate(Statement.first()) : make(None());
    Running->Returns.emplace_back(Guard, Result);
    ++Running->Jumps;
  } else if (Kind == "break_statement" || Kind == "continue_statement") {
    ++Running->Jumps;
  } else {
    return;
  }
  Guard = truth(false, Statement);
}

void Interpreter::mergeNames(const Number &Test, decltype(Scope::Names) Then,
                             Node At) {
  for (const std::string &Name : llvm::make_first_range(Own->Names))
    Then.try_emplace(Name);
  for (const auto &[Name, Earlier] : Then) {
    Value *&Later = Own->Names[Name];
    if (Later == Earlier)
      continue;
    Value *Only = Later ? Later : Earlier;
    // A kernel that one arm sets is not launched where the other was taken.
    Later = (Later && Earlier) || as<Compiled>(Only) || as<Either>(Only)
                ? merge(Test, Earlier ? Earlier : unknown(At),
                        Later ? Later : unknown(At), At)
                : Only;
    if (const Number *Merged = as<Number>(Later);
        Merged && Merged->Binds != Number::Primary)
      Later = make(Host.bind(Name, *Merged, At));
  }
}

void Interpreter::runBranches(const Number &Given,
                              llvm::function_ref<void()> Then,
                              llvm::function_ref<void()> Else, Node At) {
  if (Given.Constant)
    return Given.is(true) ? Then() : Else();
  const Number Before = Guard, Test = Host.bind("test", Given, At);
  const unsigned Jumps = Running->Jumps;
  auto Narrowed = [&](const Number &Holds) {
    return Before.is(true) ? Holds
                           : Host.bind("test", both(Before, Holds, At), At);
  };
  auto Names = Own->Names;
  Guard = Narrowed(Test);
  Then();
  const Number AfterThen = std::exchange(Guard, Narrowed(opposite(Test, At)));
  std::swap(Names, Own->Names);
  Else();
  if (Guard.is(false))
    Own->Names = std::move(Names);
  else if (!AfterThen.is(false))
    mergeNames(Test, std::move(Names), At);
  const Number After = either(AfterThen, Guard, At);
  Guard = After.Constant            ? After
          : Running->Jumps == Jumps ? Before
                                    : Host.bind("test", After, At);
}

void Interpreter::runIf(Node Clause, llvm::ArrayRef<Node> Others) {
  if (Clause.kind() == "else_clause")
    return run(Clause["body"]);
  const Node Test = Clause["condition"], Body = Clause["consequence"];
  if (Body.first() && Body.children().back().kind() == "raise_statement")
    learn(Test, false);
  runBranches(
      testOf(evaluate(Test), Test), [&] { run(Body); },
      [&] {
        if (!Others.empty())
          runIf(Others.front(), Others.drop_front());
      },
      Test);
}

void Interpreter::forgetAssignedIn(Node Body) {
  Body.walk([&](Node Each) {
    if (Each.kind().ends_with("assignment"))
      Each["left"].walk([&](Node Target) {
        const bool IsPlace = Target.kind() == "identifier" ||
                             (Target.kind() == "attribute" &&
                              Target["object"].kind() == "identifier");
        if (Value *Old = IsPlace ? evaluate(Target) : nullptr;
            Old && !as<Compiled>(Old) && !as<Imported>(Old))
          assign(Target, unknown(Target));
        return isUnpacking(Target);
      });
    return !Each.kind().ends_with("_definition");
  });
}

void Interpreter::runTrip(Node Loop, Value *Item, const Number &Happens) {
  const Number Before = Guard;
  const size_t Returns = Running->Returns.size();
  const unsigned Jumps = Running->Jumps;
  if (Item)
    assign(Loop["left"], Item);
  Guard = both(Before, Happens, Loop);
  run(Loop["body"]);
  Guard = Before;
  for (const auto &[When, Result] : llvm::drop_begin(Running->Returns, Returns))
    Guard = both(Guard, opposite(When, Loop), Loop);
  Running->Jumps = Jumps + (Running->Returns.size() - Returns);
}

/// A loop over a few known items is unrolled. Of another, one trip stands for
/// all, and what it changes is not known.
void Interpreter::runLoop(Node Loop) {
  const Node Body = Loop["body"], Over = Loop["right"];
  Value *Items = Over ? resolve(evaluate(Over), Over) : nullptr;
  if (const std::optional<Values> Each = itemsOf(Items, Loop);
      Each && Each->size() <= MaxUnrolledTrips &&
      !holds(Body, "break_statement")) {
    for (Value *Item : *Each)
      runTrip(Loop, Item, truth(true, Loop));
    return;
  }
  forgetAssignedIn(Body);
  const llvm::SaveAndRestore Inside(Loops, Loops + 1);
  if (const Counting *Range = as<Counting>(Items);
      Range && Range->Step.Least > 0) {
    auto Compute = [&](const Number &A, StringRef Sign, const Number &B) {
      return compute(A, Sign, B, Over).value_or(truth(true, Over));
    };
    Number Trip = Host.declare("input", Loop["left"].text(), Loop["left"]);
    Trip.Least = 0;
    const Number Item =
        Range->From.Constant == 0 && Range->Step.Constant == 1
            ? Trip
            : Compute(Range->From, "+", Compute(Trip, "*", Range->Step));
    runTrip(Loop, make(Item),
            both(Compute(Trip, ">=", literal(0, Over)),
                 Compute(Item, "<", Range->To), Over));
  } else if (Over) {
    // No witness may choose among items that the code has listed.
    runTrip(Loop, unknown(Loop["left"], !as<Unknown>(Items)),
            truth(true, Loop));
  } else {
    runTrip(Loop, nullptr, testOf(evaluate(Loop["condition"]), Loop));
  }
  forgetAssignedIn(Body);
}

void Interpreter::runWith(Node Statement) {
  for (const Node Item : Statement.first().children())
    if (const Node Given = Item["value"]; Given.kind() == "as_pattern")
      assign(Given["alias"].first(), evaluate(Given.first()));
    else
      evaluate(Given);
  run(Statement["body"]);
}

void Interpreter::define(Node Definition, StringRef Decorator) {
  Value *&Defined = Own->Names[Definition["name"].text().str()];
  if (Definition.kind() == "function_definition") {
    Defined = make(Function{Definition, Own, nullptr, Decorator.str()});
    Running->Closures.push_back(Defined);
    return;
  }
  Scope &Members = Scopes.emplace_back(Scope{{}, Own, Own->In});
  Object Class{Object::Class, &Members, {}, Definition["name"].text().str()};
  for (const Node Base : Definition["superclasses"].children())
    Class.Bases.push_back(evaluate(Base));
  Defined = make(std::move(Class));
  const llvm::SaveAndRestore Inside(Own, &Members);
  const llvm::SaveAndRestore Methods(Running->Closures);
  run(Definition["body"]);
  // A method does not see the names of its class.
  for (Value *Member : llvm::make_second_range(Members.Names))
    if (Function *Method = as<Function>(Member);
        Method && Method->Closure == &Members)
      Method->Closure = Members.Outer;
}

/// What lies in an object is changed only where the guard holds.
void Interpreter::store(Value *&Place, Value *New, Node At) {
  Place = Place ? merge(Guard, New, Place, At) : New;
}

void Interpreter::unpack(Node Targets, Value *New) {
  const std::vector<Node> Each = Targets.children();
  const bool HasRest = Targets.text().contains('*');
  New = resolve(New, Targets);
  if (const ShapeOf *Shape = as<ShapeOf>(New); Shape && !HasRest)
    setRank(*Shape->Of, std::ssize(Each), Targets);
  const std::optional<Values> Items = itemsOf(New, Targets);
  const Unknown *Whole = as<Unknown>(New);
  for (const auto [I, Target] : llvm::enumerate(Each))
    assign(Target, Items && Items->size() == Each.size() && !HasRest
                       ? (*Items)[I]
                       : unknown(Target, !Whole || Whole->IsComputed));
}

void Interpreter::assign(Node Target, Value *New) {
  if (isUnpacking(Target))
    return unpack(Target, New);
  if (const Number *Computed = as<Number>(New);
      Computed && (Computed->Constant || Computed->Binds != Number::Primary))
    New = make(Host.bind(Target.text(), *Computed, Target));
  else if (Array *Data = as<Array>(New); Data && Data->Name.empty())
    Data->Name = Target.text();
  else if (Unknown *Result = as<Unknown>(New); Result && Result->IsComputed)
    Result->Name = Target.text();

  if (Target.kind() == "identifier") {
    Own->Names[Target.text().str()] = New;
  } else if (Target.kind() == "attribute") {
    Value *Holder = resolve(evaluate(Target["object"]), Target);
    const StringRef Name = Target["attribute"].text();
    if (const Object *Known = as<Object>(Holder))
      store(Known->Members->Names[Name.str()], New, Target);
    else if (Unknown *Other = as<Unknown>(Holder))
      store(Other->Members[("." + Name).str()], New, Target);
    else if (Array *Data = as<Array>(Holder); Data && Name == "shape")
      Data->Shape = &newExtent(Data->Name);
  } else if (Target.kind() == "subscript") {
    Value *Holder = resolve(evaluate(Target["value"]), Target);
    touch(Holder);
    if (Dictionary *Table = as<Dictionary>(Holder))
      Table->Items.emplace_back(evaluate(Target["subscript"]), New);
    else if (as<Sequence>(Holder))
      *Holder = *unknown(Target["value"]);
  } else {
    for (const Node Inner : Target.children())
      assign(Inner, unknown(Inner));
  }
}

} // namespace launchlint::python
