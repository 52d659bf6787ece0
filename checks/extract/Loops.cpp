// A loop is explored with everything that it changes left unknown, which shows
// how each such value moves from one iteration to the next. It is then run once
// more, for the record, in terms of an iteration counter.

#include "analysis/Linear.h"
#include "analysis/Search.h"
#include "extract/Evaluator.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {
namespace {

constexpr Int MaxTrips = Int(1) << 40;
/// Enough for any value to be halved or doubled out of its type.
constexpr int MaxGeometricTrips = 64;
constexpr unsigned AssumedTrips = 64;
constexpr int MaxOptionDepth = 12;

/// A scalar that the loop changes.
struct Carried {
  Cell Start;
  Expr Head; ///< Stands for its value, or its offset, at the top of the loop.
  const Buffer *Within = nullptr; ///< For a pointer that stays in one buffer.
  std::optional<Induction> Rule = {};

  Expr at(Expr Iteration) const {
    if (Rule->Changes == Induction::Adds)
      return Rule->Start + Iteration * Rule->Step;
    return apply(Rule->Changes == Induction::Doubles ? Op::Shl : Op::Shr,
                 Rule->Start, Iteration * Rule->Step);
  }
  Cell holding(Expr Value) const {
    return {Start.Object, Start.Offset, Within ? Within->Base + Value : Value,
            Start.Type};
  }
};

std::optional<int> exactLog2(Expr Factor) {
  Int Value = Factor.constant().value_or(0);
  if (Value < 2 || Value > INT64_MAX || !isPowerOfTwo(Value))
    return std::nullopt;
  return llvm::Log2_64(static_cast<uint64_t>(Value));
}

} // namespace

class Evaluator::LoopSummary {
public:
  LoopSummary(Evaluator &E, const LoopSyntax &S)
      : E(E), S(S), Entry(E.Now), FirstObject(E.Mem.objectCount()),
        FirstExit(E.frame().Exits.size()), FirstId(ExprArena::nextId()) {}

  void run() {
    bool Never = false;
    if (!S.TestsFirst && !S.Condition->isValueDependent() &&
        S.Condition->EvaluateAsBooleanCondition(Never, E.U.Context) && !Never)
      return runOnce();
    explore();
    if (Last.Backedge.Dead)
      return runOnce();
    for (Carried &C : Changing)
      findRule(C);
    Repeats = Last.Breaks.empty() && E.frame().Exits.size() == FirstExit
                  ? Last.Tested
                  : allOf(llvm::ArrayRef(Last.Backedge.Path)
                              .drop_front(Entry.Path.size()));
    Trips = countTrips();
    if (Trips.valid() && Trips.is(0))
      return restart();
    if (E.Recording)
      record();
    leave();
  }

private:
  struct Iteration {
    State Backedge, Left;
    std::vector<Jump> Breaks;
    Expr Tested = 1;  ///< The loop's own condition.
    Expr Entered = 1; ///< The path at the top of the body.
  };

  bool isFresh(Expr Value) const {
    return Value.node()->NewestUnknown >= FirstId;
  }

  void restart() {
    E.Now = Entry;
    E.frame().Exits.resize(FirstExit);
  }

  Iteration iterate() {
    Iteration It;
    It.Left.Dead = true;
    auto Test = [&] {
      E.exec(S.BeforeCondition);
      if (S.Condition || isa<CXXForRangeStmt>(S.Whole))
        It.Tested = E.condition(S.Condition);
      It.Left = E.Now;
      It.Left.assume(!It.Tested);
      It.Left.Dead |= It.Tested.is(1);
      E.Now.assume(It.Tested);
    };
    Breakable Target;
    E.frame().Enclosing.push_back(&Target);
    if (S.TestsFirst)
      Test();
    if (E.Recording) {
      It.Entered = E.Now.Dead ? 0 : E.pathCondition();
      if (E.HostLoop && E.HostLoop->Counter == Counter)
        E.HostLoop->Guard = It.Entered;
    }
    E.exec(S.BeforeBody);
    E.execBody(S.Body);
    E.frame().Enclosing.pop_back();
    E.resume(std::move(Target.Continues));
    E.exec(S.Increment);
    if (!S.TestsFirst)
      Test();
    It.Backedge = E.Now;
    It.Breaks = std::move(Target.Breaks);
    return It;
  }

  /// For a body that never comes round again.
  void runOnce() {
    restart();
    Iteration It = iterate();
    E.Now = std::move(It.Left);
    E.resume(std::move(It.Breaks));
  }

  void carry(const Cell &Changed) {
    Carried C{.Start = Changed, .Head = {}};
    const Buffer &Object = E.Mem.object(Changed.Object);
    C.Start.Value = Changed.Offset < 0
                        ? Entry.fact(Object, Fact::Phase)
                        : E.Mem.read(
                              Entry, Object, Changed.Offset, Changed.Type,
                              [&] { return Object.Name; });
    if (Changed.Type.Kind == Element::Pointer)
      C.Within = soleTarget(C.Start.Value);
    C.Head = C.Within ? makeOpaque(Int64.range()) : unknownLike(C);
    Changing.push_back(C);
  }

  Expr unknownLike(const Carried &C) {
    return E.Mem.unknown(C.Start.Type, Content::Opaque,
                         E.Mem.object(C.Start.Object).Name);
  }

  /// Whether \p After shows a change that \p Top did not allow for.
  bool findChanges(const State &Top, const State &After) {
    bool Found = false;
    if (After.Dead)
      return false;
    for (const Cell &C : After.Cells) {
      const Cell *Before = Top.find(C.Object, C.Offset);
      const Buffer &Object = E.Mem.object(C.Object);
      const bool Local = C.Object >= FirstObject &&
                         Object.Where != Space::HostStatic &&
                         E.Mem.contentOf(Entry, Object) != Content::Input;
      if ((Before && Before->Value == C.Value) || Local ||
          Forgotten.contains(&Object))
        continue;
      if (C.Offset == static_cast<int64_t>(Fact::Epoch)) {
        // What is read from a file in a loop is an input like any other.
        const bool Read = E.Mem.contentOf(After, Object) == Content::Input;
        Found |=
            Forgotten.insert({&Object, Read ? Content::Input : Content::Opaque})
                .second;
      } else if ((C.Offset >= 0 ||
                  C.Offset == static_cast<int64_t>(Fact::Phase)) &&
                 llvm::none_of(Changing, [&](const Carried &Known) {
                   return Known.Start.key() == C.key();
                 })) {
        carry(C);
        Found = true;
      }
    }
    return Found;
  }

  void enter(llvm::function_ref<Cell(const Carried &)> ValueOf) {
    E.Now = Entry;
    for (const Carried &C : Changing)
      E.Now.put(ValueOf(C));
    for (auto [Object, Becomes] : Forgotten)
      E.Mem.forget(E.Now, *Object, Becomes);
  }

  void explore() {
    // The syntax names most of what changes, which saves a round for each.
    auto [Known, Added] = E.U.LoopVariables.try_emplace(S.Whole);
    if (Added)
      Known->second = modifiedVariables(S.Whole).takeVector();
    for (const VarDecl *V : Known->second) {
      const Buffer *Object = soleTarget(E.frame().Addresses.lookup(V));
      if (!Object || V->getType()->isReferenceType())
        continue;
      if (E.Running && V->getType()->isArrayType())
        Forgotten.insert({Object, Content::Opaque});
      else if (const Cell *Value = Entry.find(Object->Id, 0);
               Value && E.U.Types.scalar(V->getType()))
        carry(*Value);
    }
    llvm::SaveAndRestore Quiet(E.Recording, false);
    for (bool Changed = true; Changed && !E.ranOutOfSteps();) {
      restart();
      enter([](const Carried &C) { return C.holding(C.Head); });
      const State Top = E.Now;
      E.Steps += Changing.size() * Top.Cells.size() / 64;
      Last = iterate();
      Changed = findChanges(Top, Last.Backedge);
      Changed |= findChanges(Top, Last.Left);
      for (const Jump &Break : Last.Breaks)
        Changed |= findChanges(Top, Break.From);
    }
  }

  /// The carried value, or the pointer's offset, in \p In. None if it is gone.
  static Expr valueIn(const State &In, const Carried &C) {
    const Cell *Found = In.find(C.Start.Object, C.Start.Offset);
    if (!Found || !C.Within)
      return Found ? Found->Value : Expr();
    return soleTarget(Found->Value) == C.Within
               ? targetsOf(Found->Value).front().Offset
               : Expr();
  }

  void findRule(Carried &C) {
    Expr Next = valueIn(Last.Backedge, C);
    if (!Next.valid())
      C.Within = nullptr;
    if (!Next.valid() || C.Start.Type.Kind == Element::Real ||
        (C.Start.Type.Kind == Element::Pointer && !C.Within))
      return;
    Induction Rule{.Name = E.Mem.object(C.Start.Object).Name,
                   .Start = C.Within ? targetsOf(C.Start.Value).front().Offset
                                     : C.Start.Value,
                   .Step = {},
                   .Value = {},
                   .Type = C.Within ? Int64 : C.Start.Type.Width};
    // The variable's name belongs to its value now, not to where it started.
    if (Rule.Start.op() == Op::Label && Rule.Start.node()->Name == Rule.Name)
      Rule.Start = Rule.Start.operand(0);
    Linear Form = linearize(Next, [&](Expr Part) { return isFresh(Part); });
    if (Form.Terms.size() != 1)
      return;
    const Term &Only = Form.Terms.front();
    Expr Divided = Only.Atom.op() == Op::Div || Only.Atom.op() == Op::Shr
                       ? Only.Atom.operand(0).bare()
                       : Expr();
    std::optional<int> Bits;
    if (Only.Atom == C.Head && Only.Coefficient.is(1)) {
      Rule.Step = Form.Constant;
    } else if (Only.Atom == C.Head && Form.Constant.is(0)) {
      Rule.Changes = Induction::Doubles;
      Bits = exactLog2(Only.Coefficient);
    } else if (Divided == C.Head && Only.Coefficient.is(1) &&
               Form.Constant.is(0)) {
      Rule.Changes = Induction::Halves;
      Expr By = Only.Atom.operand(1);
      Bits = exactLog2(Only.Atom.op() == Op::Div ? By : apply(Op::Shl, 1, By));
    }
    if (Bits)
      Rule.Step = *Bits;
    if (Rule.Step.valid())
      C.Rule = Rule;
  }

  /// \p Value, which is in terms of the heads, in the given iteration.
  Expr inIteration(Expr Value, Expr Iteration) const {
    Substitution Closed;
    for (const Carried &C : Changing)
      if (C.Rule)
        Closed.replace(C.Head, C.at(Iteration));
    return Closed(Value);
  }

  /// Trips for which one comparison holds, if its sides move by fixed steps.
  Expr tripsWhile(Expr Test) const {
    const bool Negated = Test.op() == Op::Not;
    if (Negated)
      Test = Test.operand(0);
    if (Test.op() != Op::Less && !(Negated && Test.op() == Op::Equal))
      return {};
    const bool AtMost = Negated && Test.op() == Op::Less;
    Expr Gap = AtMost ? Test.operand(0) - Test.operand(1) + 1
                      : Test.operand(1) - Test.operand(0);
    Linear Form = linearize(Gap, [&](Expr Part) { return isFresh(Part); });
    Expr First = Form.Constant, Closing = 0;
    for (const Term &T : Form.Terms) {
      auto C = llvm::find_if(
          Changing, [&](const Carried &V) { return V.Head == T.Atom; });
      if (C == Changing.end() || !C->Rule ||
          C->Rule->Changes != Induction::Adds)
        return {};
      First = First + T.Coefficient * C->Rule->Start;
      Closing = Closing - T.Coefficient * C->Rule->Step;
    }
    if (Test.op() == Op::Equal)
      return Closing.is(0) || !Closing.constant() ? Expr()
                                                  : maximum(First / Closing, 0);
    if (Closing.range().Hi <= 0)
      return {};
    return maximum((First + Closing - 1) / maximum(Closing, 1), 0);
  }

  Expr countTrips() const {
    if (Repeats != Last.Tested || Repeats.is(1))
      return {};
    Expr Count;
    for (Expr Test : conjuncts(Repeats)) {
      Expr Own = isFresh(Test) ? tripsWhile(Test) : select(Test, MaxTrips, 0);
      if (!Own.valid()) {
        Count = {};
        break;
      }
      Count = Count.valid() ? minimum(Count, Own) : Own;
    }
    for (int I = 0; !Count.valid() && I <= MaxGeometricTrips; ++I) {
      Expr Continues = inIteration(Repeats, I);
      if (!Continues.constant())
        break;
      if (Continues.is(0))
        Count = I;
    }
    return Count.valid() && !S.TestsFirst ? Count + 1 : Count;
  }

  /// Holds if all iterations before this one went round again. Comparisons are
  /// taken to be monotonic, so the first and the last speak for those between.
  Expr reaches(Expr Iteration) const {
    Expr Went = 1;
    for (Expr Test : conjuncts(Repeats)) {
      Expr Inner = Test.op() == Op::Not ? Test.operand(0) : Test;
      Went = Went && inIteration(Test, 0) && inIteration(Test, Iteration - 1);
      // A test that has wrapped around passes again, long after the loop ended.
      walk(inIteration(Test, Iteration - 1), [&](Expr Part) {
        if (Part.op() == Op::Wrap && isFresh(Part))
          Went = Went && Part.operand(0) <=
                             UInt32.range().join(Part.node()->Type.range()).Hi;
        return isFresh(Part);
      });
      if (Test.op() == Op::Not && Inner.op() == Op::Equal) {
        Expr Side = Inner.operand(0) < Inner.operand(1);
        Went = Went &&
               equal(inIteration(Side, 0), inIteration(Side, Iteration - 1));
      } else if (Inner.op() != Op::Less && isFresh(Test)) {
        Went = Went && makeOpaque({0, 1});
      }
    }
    return equal(Iteration, 0) || Went;
  }

  Expr newCounter(Kinds Kind, Kinds Implied = 0) const {
    const bool Geometric = llvm::any_of(Changing, [&](const Carried &C) {
      return C.Rule && C.Rule->Changes != Induction::Adds &&
             contains(Repeats, C.Head);
    });
    Int Limit = Geometric ? MaxGeometricTrips : MaxTrips;
    // One too many, or the loop's condition would fold away, and its bound too.
    if (Trips.valid())
      Limit = std::clamp<Int>(Trips.range().Hi, 0, Limit);
    return makeSymbol({.Kind = Kind, .Domain = {0, Limit}}, Implied);
  }

  Expr staysInType(Expr Iteration) const {
    Expr Fits = 1;
    for (const Carried &C : Changing)
      if (C.Rule && C.Rule->Type.Bits < 64 && !C.Rule->Step.is(0) &&
          !(C.at(Iteration).has(kind::Opaque) && !contains(Repeats, C.Head)))
        Fits = Fits && within(C.at(Iteration), C.Rule->Type.range());
    return Fits.has(kind::Opaque) ? equal(Iteration, 0) || Fits : Fits;
  }

  Cell headOf(const Carried &C, Expr Iteration) {
    if (C.Rule)
      return C.holding(C.at(Iteration));
    return C.holding(C.Within ? makeOpaque(Int64.range()) : unknownLike(C));
  }

  void record() {
    Counter = newCounter(E.Running ? kind::Counter : kind::HostCounter);
    // With a trip count, the condition on the path already says all.
    const Expr Test = Repeats.op() == Op::Not ? Repeats.operand(0) : Repeats;
    const bool Implied = Trips.valid() && S.TestsFirst && Test.op() == Op::Less;
    Expr Valid = Trips.valid() ? Counter < Trips : reaches(Counter);
    constrain(Counter, staysInType(Counter) && (Implied ? 1 : Valid));

    Loop Found{.Counter = Counter,
               .Guard = {},
               .Repeats = {},
               .Trips = Trips,
               .Inductions = {},
               .Where = E.U.Sources.span(S.Whole)};
    for (const Carried &C : Changing)
      if (C.Rule && !C.Rule->Step.is(0) && C.Start.Offset >= 0) {
        Found.Inductions.push_back(*C.Rule);
        Found.Inductions.back().Value = C.at(Counter);
        if (!E.Running)
          E.P.HostNames[C.at(Counter)] = C.Rule->Name;
      }
    llvm::SaveAndRestore Outer(E.HostLoop);
    if (E.Running)
      Found.FirstAccess = E.kernel().Accesses.size();
    else
      E.HostLoop = Found;
    const unsigned CostBefore = E.Cost;
    restart();
    enter([&](const Carried &C) { return headOf(C, Counter); });
    Recorded = iterate();
    const Int Times =
        Trips.valid() ? Trips.constant().value_or(AssumedTrips) : AssumedTrips;
    E.Cost = std::min<Int>(CostBefore + (E.Cost - CostBefore) * Times, 1 << 28);
    if (!E.Running)
      return;
    Found.EndAccess = E.kernel().Accesses.size();
    Found.Guard = Recorded->Entered;
    Found.Repeats = Recorded->Backedge.Dead
                        ? 0
                        : allOf(llvm::ArrayRef(Recorded->Backedge.Path)
                                    .drop_front(Entry.Path.size()));
    E.kernel().Loops.push_back(std::move(Found));
  }

  /// How many iterations ran, as a value or as a symbol that is defined by it.
  Expr finalCount() const {
    if (Trips.valid() || Repeats != Last.Tested || Repeats.is(1))
      return Trips;
    Expr First = inIteration(Repeats, 0);
    if (isFresh(First) || (!E.Running && First.has(kind::Opaque)))
      return {};
    Expr Count = newCounter(E.Running ? kind::TripCount : kind::HostCounter,
                            First.node()->Contains);
    constrain(Count, reaches(Count) && !inIteration(Repeats, Count));
    return S.TestsFirst ? Count : Count + 1;
  }

  /// The input that \p Value is or may be set to, and when; none if the loop
  /// changes the variable in any other way.
  std::optional<std::pair<Expr, Expr>> pickedInput(Expr Value, const Carried &C,
                                                   int Depth = 0) const {
    Value = Value.bare();
    if (Value.op() != Op::Select || Depth > MaxOptionDepth) {
      if (Value != C.Head && isFresh(Value))
        return std::nullopt;
      const bool Parsed = Value.op() == Op::Symbol && Value.has(kind::Input) &&
                          Value.node()->Id >= FirstId;
      return std::pair(Parsed ? Value : Expr(), Expr(1));
    }
    auto Then = pickedInput(Value.operand(1), C, Depth + 1);
    auto Else =
        Then ? pickedInput(Value.operand(2), C, Depth + 1) : std::nullopt;
    if (!Else)
      return std::nullopt;
    return Then->first.valid()
               ? std::pair(Then->first, Then->second && Value.operand(0))
               : std::pair(Else->first, Else->second && !Value.operand(0));
  }

  /// After a loop over options, a variable has its default or any value that
  /// the loop lets through. None for a variable of another kind.
  Expr optionValue(const Carried &C) const {
    const Expr Next = valueIn(Last.Backedge, C);
    if (E.Running || !Next.valid() || C.Start.Type.Kind != Element::Integer)
      return {};
    const auto Picked = pickedInput(Next, C);
    if (!Picked || !Picked->first.valid())
      return {};
    const Range Accepted = boundWhere(
        Picked->first, Picked->second && allOf(Last.Backedge.Path), {});
    if (Accepted.empty())
      return {};
    return select(
        makeSymbol({.Kind = kind::Input, .Domain = {0, 1}}),
        makeSymbol({.Kind = kind::Input,
                    .Name = E.Mem.object(C.Start.Object).Name,
                    .Domain = Accepted.meet(C.Start.Type.Width.range())}),
        C.Start.Value);
  }

  void leave() {
    const Expr Count = finalCount();
    enter([&](const Carried &C) {
      const bool Untouched = C.Rule && C.Rule->Step.is(0) &&
                             llvm::all_of(Last.Breaks, [&](const Jump &Break) {
                               return valueIn(Break.From, C) == C.Head;
                             });
      const bool ChangedByTest =
          S.TestsFirst && !Last.Left.Dead && valueIn(Last.Left, C) != C.Head;
      if (Untouched && !ChangedByTest)
        return C.Start;
      if (C.Rule && Count.valid() && !ChangedByTest)
        return C.holding(wrap(C.Rule->Type, C.at(Count)));
      if (const Expr Option = optionValue(C); Option.valid())
        return C.holding(Option);
      return C.holding(C.Within ? makeOpaque(Int64.range()) : unknownLike(C));
    });
    E.Now.Dead = Last.Left.Dead && Last.Breaks.empty();
    // Facts such as "this launch is unchecked" are as the last pass left them.
    const Iteration &Final = Recorded ? *Recorded : Last;
    const State &Ended = Final.Backedge.Dead && !Final.Breaks.empty()
                             ? Final.Breaks.back().From
                             : Final.Backedge;
    for (const Cell &C : Ended.Cells)
      if (C.Offset < 0 && C.Offset != static_cast<int64_t>(Fact::Epoch) &&
          C.Offset != static_cast<int64_t>(Fact::Phase))
        E.Now.put(C);

    // Whether some iteration returned is not known.
    for (Jump &Exit : llvm::drop_begin(E.frame().Exits, FirstExit)) {
      Expr Returned = makeOpaque({0, 1});
      Exit.From.Path = E.Now.Path;
      Exit.From.assume(Returned);
      E.Now.assume(!Returned);
      if (Exit.Value.valid() && isFresh(Exit.Value) &&
          !Exit.Value.node()->IsPointer)
        Exit.Value = makeOpaque(Exit.Value.range());
    }
  }

  Evaluator &E;
  const LoopSyntax &S;
  const State Entry;
  const unsigned FirstObject;
  const size_t FirstExit;
  const uint32_t FirstId;
  std::vector<Carried> Changing;
  llvm::SmallMapVector<const Buffer *, Content, 4> Forgotten;
  Iteration Last; ///< Of exploring.
  std::optional<Iteration> Recorded;
  Expr Repeats, Trips, Counter;
};

void Evaluator::execLoop(const LoopSyntax &S) {
  if (!Now.Dead)
    LoopSummary(*this, S).run();
}

} // namespace launchlint
