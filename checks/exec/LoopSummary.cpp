#include "exec/LoopSummary.h"

#include "exec/LoopInputs.h"
#include "exec/Machine.h"
#include "exec/Recurrence.h"
#include "solve/Search.h"

#include "model/Finding.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {
namespace {

constexpr unsigned AssumedTrips = 64, RoundsToFindInputs = 2;
constexpr int MaxScalings = 33;
constexpr Int MaxUnrolledTrips = 16, MostAxes = 8, MostTurns = 4;

class LoopSummary {
public:
  LoopSummary(Machine &M, const ir::Node &S)
      : M(M), S(S), Own(M.frame()), TestsFirst(!S.has(ir::TestsLast)),
        Entry(M.Path.Now), FirstObject(M.Mem.objectCount()),
        FirstExit(Own.Exits.size()), Steps(ExprArena::nextId(), TestsFirst) {}

  void run() {
    if (!TestsFirst && S[0].Is == ir::Code::Integer && S[0].Value == 0)
      return runOnce();
    const unsigned ScatteredBefore = M.Mem.scatteredPointers(),
                   GatheredBefore = M.Mem.gatheredPointers();
    explore();
    if (Last.Backedge.Dead && !M.FollowsOnlyLaunchers)
      return runOnce();
    if (IsBrief)
      return leave();
    settleRepeatedTest();
    for (Carried &C : Steps.Changing)
      Steps.findRule(C, Last.Backedge, M.Mem.object(C.Start.Object).Name);
    Steps.Repeats = Last.Breaks.empty() && Own.Exits.size() == FirstExit
                        ? Last.Tested
                        : allOf(llvm::ArrayRef(Last.Backedge.Path)
                                    .drop_front(Entry.Path.size()));
    if (Steps.Repeats == Last.Tested && !Steps.Repeats.is(1))
      Steps.Trips = Steps.countTrips();
    const Int Fixed =
        Steps.Trips.valid() ? Steps.Trips.constant().value_or(-1) : -1;
    if (Fixed == 0)
      return restart();
    // Only trip by trip can it be told which pointer goes where in an array.
    // And one trip is exact, which no summary is.
    if (Fixed > 0 && Fixed <= MaxUnrolledTrips && !M.onDevice() &&
        (Fixed == 1 || M.Mem.scatteredPointers() > ScatteredBefore ||

         (Fixed <= MostAxes && goesThroughAxes())))
      return unroll(Fixed);
    // Buffers that take turns.
    if (!M.onDevice() &&
        (M.Mem.gatheredPointers() > GatheredBefore || exchangesBuffers()) &&
        Range{1, MostTurns}.contains(mostTrips()))
      return unroll(mostTrips());
    if (scalesSizes() && unrollToEnd())
      return;
    if (M.Path.Recording)
      record();
    leave();
    for (const auto &[Object, Stored] : Fills)
      if (Forgotten.contains(Object))
        M.Mem.noteFilled(M.Path.Now, *Object, Stored);
  }

private:
  struct Iteration {
    State Backedge, Left;
    std::vector<Jump> Breaks;
    Expr Tested = 1;  ///< The loop's own condition.
    Expr Entered = 1; ///< The path at the top of the body.
  };

  /// As a loop over the sizes of a tensor does.
  bool goesThroughAxes() const {
    bool Launches = false, Indexes = false;
    ir::walk(S, [&](const ir::Node &Part) {
      Launches |= leadsToLaunch(Part);
      Indexes |= Part.Is == ir::Code::Subscript && Part.Value > 0 &&
                 Part.Value <= MostAxes && Part.Of->isInteger();
      return !Launches;
    });
    return Indexes && !Launches;
  }

  void restart() {
    M.Path.Now = Entry;
    Own.Exits.resize(FirstExit);
  }

  /// A callee may test the loop's index again, in another type, before it
  /// passes barriers. Their number in a trip is then fixed after all.
  void settleRepeatedTest() {
    const Expr Tested = Last.Tested;
    if (!M.onDevice() || !TestsFirst || Tested.op() != Op::Less)
      return;
    for (Cell &Count : Last.Backedge.Cells) {
      if (!countsBarriers(Count.Offset))
        continue;
      Substitution Holds;
      walk(Count.Value, [&](Expr E) {
        if (E.op() == Op::Less &&
            E.operand(0).bare() == Tested.operand(0).bare() &&
            E.operand(1).bare() == Tested.operand(1).bare())
          Holds.replace(E, 1);
        return true;
      });
      Count.Value = Holds(Count.Value);
    }
  }

  Iteration iterate() {
    Flow &Path = M.Path;
    Iteration It;
    It.Left.Dead = true;
    Breakable Target{.Cleanups = Own.Cleanups.size()};
    auto Test = [&] {
      if (S[0].present())
        It.Tested = M.Eval.condition(S[0]);
      Own.Cleanups.resize(Target.Cleanups);
      It.Left = Path.Now;
      It.Left.assume(!It.Tested);
      It.Left.Dead |= It.Tested.is(1);
      Path.Now.assume(It.Tested);
    };
    Own.Enclosing.push_back(&Target);
    if (TestsFirst)
      Test();
    if (Path.Recording) {
      It.Entered = Path.dead() ? 0 : Path.condition();
      if (M.Host.InLoop && M.Host.InLoop->Counter == Counter)
        M.Host.InLoop->Guard = It.Entered;
    }
    M.Run.exec(S[1]);
    Own.Enclosing.pop_back();
    Path.resume(std::move(Target.Continues));
    M.Run.exec(S[2]);
    if (!TestsFirst)
      Test();
    It.Backedge = Path.Now;
    It.Breaks = std::move(Target.Breaks);
    return It;
  }

  /// For a body that never comes round again.
  void runOnce() {
    restart();
    Iteration It = iterate();
    M.Path.Now = std::move(It.Left);
    M.Path.resume(std::move(It.Breaks));
  }

  void unroll(Int Times) {
    restart();
    std::vector<Jump> Breaks;
    for (Int Trip = 1; Trip <= Times && !M.Path.dead(); ++Trip) {
      Iteration It = iterate();
      llvm::append_range(Breaks, It.Breaks);
      if (Trip == Times && !TestsFirst)
        M.Path.Now = std::move(It.Left);
    }
    M.Path.resume(std::move(Breaks));
  }

  bool exchangesBuffers() const {
    return llvm::any_of(Steps.Changing, [&](const Carried &C) {
      const Expr Next = C.valueIn(Last.Backedge);
      return C.Start.Type.Kind == Element::Pointer && Next.valid() &&
             C.Start.Value.valid() && C.Start.Offset >= 0 &&
             soleTarget(Next) != soleTarget(C.Start.Value) &&
             !contains(Next, C.Head);
    });
  }

  /// By the loop's own test, whatever else may leave it; -1 if not known.
  Int mostTrips() {
    const llvm::SaveAndRestore ByTest(Steps.Repeats, Last.Tested);
    const Expr Trips = Last.Tested.is(1) ? Expr() : Steps.countTrips();
    return Trips.valid() ? Trips.constant().value_or(-1) : -1;
  }

  /// As `while (grid.x > 65535) grid.x = (grid.x + 1) / 2, grid.y *= 2;` does.
  /// It has no closed form, but ends within a trip for each bit.
  bool scalesSizes() const {
    auto Scales = [&](const Carried &C) {
      bool Does = false;
      if (const Expr Next = C.valueIn(Last.Backedge);
          Next.valid() && contains(Steps.Repeats, C.Head))
        walk(Next, [&](Expr E) {
          Does |= llvm::is_contained({Op::Div, Op::Shr, Op::Shl, Op::Mul},
                                     E.op()) &&
                  E.operand(1).constant() && contains(E.operand(0), C.Head);
          return !Does;
        });
      return Does;
    };
    bool Launches = false;
    if (M.onDevice() || !Forgotten.empty() || Own.Exits.size() != FirstExit ||
        llvm::all_of(Steps.Changing,
                     [](const Carried &C) { return C.Rule.has_value(); }) ||
        llvm::none_of(Steps.Changing, Scales))
      return false;
    ir::walk(S, [&](const ir::Node &Part) {
      return !(Launches |= leadsToLaunch(Part));
    });
    return !Launches;
  }

  /// False, with nothing changed, if it may go on for longer.
  bool unrollToEnd() {
    const size_t Events = M.P.Events.size();
    std::vector<Jump> Leaving;
    restart();
    for (int Trip = 0; Trip <= MaxScalings && !M.Path.dead(); ++Trip) {
      const State Top = M.Path.Now;
      Iteration It = iterate();
      Leaving.push_back({.From = std::move(It.Left)});
      llvm::append_range(Leaving, It.Breaks);
      // A trip that changes nothing would be repeated for ever.
      M.Path.Now.Dead |= llvm::all_of(Steps.Changing, [&](const Carried &C) {
        const Expr Before = C.valueIn(Top), After = C.valueIn(M.Path.Now);
        return Before.valid() && After.valid() && equal(Before, After).is(1);
      });
    }
    if (!M.Path.dead()) {
      M.P.Events.resize(Events);
      return false;
    }
    M.Path.resume(std::move(Leaving));
    M.Path.Now.Path = Entry.Path;
    return true;
  }

  bool leadsToLaunch(const ir::Node &Part) const {
    return Part.Site ||
           (Part.Callee && M.Env.Graph.reachesLaunch(*Part.Callee));
  }

  void carry(const Cell &Changed) {
    Carried C{.Start = Changed, .Head = {}};
    const Buffer &Object = M.Mem.object(Changed.Object);
    C.Start.Value = Changed.Offset < 0
                        ? Entry.fact(Object, static_cast<Fact>(Changed.Offset))
                        : M.Mem.read(
                              Entry, Object, Changed.Offset, Changed.Type,
                              [&] { return Object.Name; });
    if (Changed.Type.Kind == Element::Pointer)
      C.Within = soleTarget(C.Start.Value);
    C.Head = C.Within ? makeOpaque(Int64.range()) : unknownLike(C);
    Steps.Changing.push_back(C);
  }

  Expr unknownLike(const Carried &C) {
    return M.Mem.unknown(C.Start.Type, Content::Opaque,
                         M.Mem.object(C.Start.Object).Name);
  }

  bool isCarried(const Cell &Place) const {
    return llvm::any_of(Steps.Changing, [&](const Carried &Known) {
      return Known.Start.key() == Place.key();
    });
  }

  /// Whether \p After shows a change that \p Top did not allow for. Objects
  /// from \p FirstFresh on do not count.
  bool findChanges(const State &Top, const State &After, unsigned FirstFresh) {
    bool Found = false;
    if (After.Dead)
      return false;
    auto Before = Top.Cells.begin();
    for (const Cell &C : After.Cells) {
      while (Before != Top.Cells.end() && Before->key() < C.key())
        ++Before;
      if (Before != Top.Cells.end() && Before->key() == C.key() &&
          Before->Value == C.Value)
        continue;
      const Buffer &Object = M.Mem.object(C.Object);
      const bool Local =
          C.Object >= FirstObject && Object.Where != Space::HostStatic &&
          Object.Where != Space::Constant && !Object.isShared() &&
          M.Mem.contentOf(Entry, Object) != Content::Input;
      if (Local || C.Object >= FirstFresh || Forgotten.contains(&Object))
        continue;
      if (C.Offset == static_cast<int64_t>(Fact::Epoch)) {
        // What is read from a file in a loop is an input like any other.
        const bool Read = M.Mem.contentOf(After, Object) == Content::Input;
        const std::pair Lost(&Object, Read ? Content::Input : Content::Opaque);
        Own.Loops[&S].Objects.emplace_back(Lost);
        Found |= Forgotten.insert(Lost).second;
      } else if ((C.Offset >= 0 || countsBarriers(C.Offset)) && !isCarried(C)) {
        Own.Loops[&S].Scalars.push_back(C);
        carry(C);
        Found = true;
      }
    }
    return Found;
  }

  void enter(llvm::function_ref<Cell(const Carried &)> ValueOf) {
    M.Path.Now = Entry;
    for (const Carried &C : Steps.Changing)
      M.Path.Now.put(ValueOf(C));
    for (auto [Object, Becomes] : Forgotten)
      M.Mem.forget(M.Path.Now, *Object, Becomes);
  }

  void explore() {
    // The syntax names most of what changes, which saves a round for each.
    llvm::SmallSetVector<int64_t, 8> Written;
    ir::forEachWritten(S, [&](const ir::Node &N, bool /*Updates*/) {
      if (N.Is == ir::Code::Local)
        Written.insert(N.Value);
    });
    for (const int64_t Local : Written) {
      const ir::Type &Type = *Own.Function->body().Locals[Local].Of;
      const Buffer *Object = soleTarget(Own.Addresses[Local]);
      if (!Object || Type.Is == ir::Type::Reference)
        continue;
      if (M.onDevice() && Type.Is == ir::Type::Array)
        Forgotten.insert({Object, Content::Opaque});
      else if (const Cell *Value = Entry.find(Object->Id, 0);
               Value && Type.isScalar())
        carry(*Value);
    }
    // So does the last time, or the rounds of nested loops would multiply.
    if (!M.onDevice()) {
      const LoopEffects &Earlier = Own.Loops[&S];
      for (const Cell &Each : Earlier.Scalars)
        if (Entry.find(Each.Object, Each.Offset) && !isCarried(Each))
          carry(Each);
      for (const auto &Each : Earlier.Objects)
        Forgotten.insert(Each);
    }
    const llvm::SaveAndRestore Quiet(
        M.Path.Recording, M.Path.Recording && M.FollowsOnlyLaunchers);
    const llvm::SaveAndRestore Deeper(M.Path.Exploring, M.Path.Exploring + 1);
    unsigned Round = 0;
    for (bool Changed = true; Changed && !M.Path.exhausted();) {
      // An input that is new in every pass would keep this from ending.
      const unsigned Fresh =
          ++Round > RoundsToFindInputs ? M.Mem.objectCount() : UINT_MAX;
      restart();
      enter([](const Carried &C) { return C.holding(C.Head); });
      const State Top = M.Path.Now;
      M.Path.Steps += Steps.Changing.size() * Top.Cells.size() / 64;
      Last = iterate();
      Changed = findChanges(Top, Last.Backedge, Fresh);
      Changed |= findChanges(Top, Last.Left, Fresh);
      for (const Jump &Break : Last.Breaks)
        Changed |= findChanges(Top, Break.From, Fresh);
      Changed &= !IsBrief;
    }
  }

  /// Two variables that are exchanged are back where they began every other
  /// trip.
  static Cell exchanged(const Carried &C, Expr Times) {
    Cell Value = C.Start;
    Value.Value = select(equal(Times % 2, 0), C.Start.Value, C.Exchanged);
    return Value;
  }

  Expr lastAssigned(const Carried &C, Expr Times) const {
    const bool AlsoAtExit = llvm::any_of(Last.Breaks, [&](const Jump &Break) {
      return C.valueIn(Break.From) != C.Head;
    });
    return M.onDevice() || AlsoAtExit
               ? Expr()
               : Steps.lastAssigned(C, Last.Backedge, Times);
  }

  Cell headOf(const Carried &C, Expr Iteration) {
    if (C.Exchanged.valid())
      return exchanged(C, Iteration);
    if (C.Rule)
      return C.holding(Steps.valueAt(C, Iteration));
    if (const Expr Kept = lastAssigned(C, Iteration); Kept.valid())
      return C.holding(Kept);
    return C.holding(C.Within ? makeOpaque(Int64.range()) : unknownLike(C));
  }

  void record() {
    Counter =
        Steps.newCounter(M.onDevice() ? kind::Counter : kind::HostCounter);
    const bool Implied = Steps.testBoundsTrips();
    Expr Valid =
        Steps.Trips.valid() ? Counter < Steps.Trips : Steps.reaches(Counter);
    constrain(Counter, Steps.staysInType(Counter) && (Implied ? 1 : Valid));

    Loop Found{.Counter = Counter,
               .Guard = {},
               .Repeats = {},
               .Trips = Steps.Trips,
               .Inductions = {},
               .Where = S.Where};
    for (const Carried &C : Steps.Changing)
      if (C.Rule && !C.Rule->Step.is(0) && C.Start.Offset >= 0) {
        Found.Inductions.push_back(*C.Rule);
        Found.Inductions.back().Value = C.at(Counter);
        if (!M.onDevice())
          M.P.HostNames[C.at(Counter)] = C.Rule->Name;
      }
    llvm::SaveAndRestore Outer(M.Host.InLoop);
    if (M.onDevice())
      Found.FirstAccess = M.Device.kernel().Accesses.size();
    else
      M.Host.InLoop = Found;
    const unsigned CostBefore = M.Path.Cost;
    restart();
    enter([&](const Carried &C) { return headOf(C, Counter); });
    if (M.onDevice()) {
      M.Device.Counters.push_back(Counter);
      Found.Leftovers = leftovers();
    }
    const size_t FirstAccess = M.P.HostAccesses.size(),
                 FirstChange = M.Mem.changes().size();
    Recorded = iterate();
    if (Recorded->Breaks.empty() && Own.Exits.size() == FirstExit)
      Fills = soleStores(M, FirstAccess, FirstChange, Entry.Path);
    const Int Times = Steps.Trips.valid()
                          ? Steps.Trips.constant().value_or(AssumedTrips)
                          : AssumedTrips;
    M.Path.Cost =
        std::min<Int>(CostBefore + (M.Path.Cost - CostBefore) * Times, 1 << 28);
    if (!M.onDevice())
      return;
    M.Device.Counters.pop_back();
    if (!Steps.endsExactly())
      M.Device.kernel().Assumes = "the counter of the loop in line " +
                                  std::to_string(locate(S.Where).Line) +
                                  " meets its end exactly";
    Found.EndAccess = M.Device.kernel().Accesses.size();
    Found.Guard = Recorded->Entered;
    Found.Repeats = Recorded->Backedge.Dead
                        ? 0
                        : allOf(llvm::ArrayRef(Recorded->Backedge.Path)
                                    .drop_front(Entry.Path.size()));
    for (const Jump &Exit : llvm::concat<const Jump>(
             llvm::ArrayRef(Own.Exits).drop_front(FirstExit), Recorded->Breaks))
      if (Exit.Where && Exit.From.Path.size() > Entry.Path.size())
        Found.Exits.push_back({Exit.From.Path.back(), Exit.Where->Where});
    M.Device.kernel().Loops.push_back(std::move(Found));
  }

  std::vector<Leftover> leftovers() const {
    std::vector<Leftover> All;
    for (const Carried &C : Steps.Changing)
      if (const Expr Value = C.valueIn(M.Path.Now);
          !C.Rule && C.Start.Offset >= 0 && Value.valid())
        All.push_back({M.Mem.object(C.Start.Object).Name, Value, C.Within,
                       Steps.drift(C, Last.Backedge, Counter)});
    return All;
  }

  /// How many iterations ran, as a value or as a symbol that is defined by it.
  Expr finalCount() const {
    if (Steps.Trips.valid() || IsBrief || Steps.Repeats != Last.Tested ||
        Steps.Repeats.is(1))
      return Steps.Trips;
    Expr First = Steps.inIteration(Steps.Repeats, 0);
    if (Steps.isFresh(First) || (!M.onDevice() && First.has(kind::Opaque)))
      return {};
    Expr Count =
        Steps.newCounter(M.onDevice() ? kind::TripCount : kind::HostCounter,
                         First.node()->Contains);
    constrain(Count,
              Steps.reaches(Count) && !Steps.inIteration(Steps.Repeats, Count));
    return TestsFirst ? Count : Count + 1;
  }

  void leave() {
    const Expr Count = finalCount();
    const Expr Exchanges = Count.valid() ? Count : makeOpaque({0, 1});
    enter([&](const Carried &C) {
      if (C.Exchanged.valid())
        return exchanged(C, Exchanges);
      const bool Untouched = C.Rule && C.Rule->Step.is(0) &&
                             llvm::all_of(Last.Breaks, [&](const Jump &Break) {
                               return C.valueIn(Break.From) == C.Head;
                             });
      const bool ChangedByTest =
          TestsFirst && !Last.Left.Dead && C.valueIn(Last.Left) != C.Head;
      if (Untouched && !ChangedByTest)
        return C.Start;
      if (C.Rule && Count.valid() && !ChangedByTest)
        return C.holding(wrap(C.Rule->Type, C.at(Count)));
      if (const Expr Input = inputAfterLoop(M, Steps, C, Last.Backedge);
          Input.valid())
        return C.holding(Input);
      if (const Expr Kept = lastAssigned(C, Count);
          Kept.valid() && !ChangedByTest)
        return C.holding(Kept);
      return C.holding(C.Within ? makeOpaque(Int64.range()) : unknownLike(C));
    });
    M.Path.Now.Dead = Last.Left.Dead && Last.Breaks.empty();
    // Facts such as "this launch is unchecked" are as the last pass left them.
    const Iteration &Final = Recorded ? *Recorded : Last;
    const bool IsEntered =
        !TestsFirst || (Count.valid() && Count.range().Lo > 0);
    const State &Ended = Final.Backedge.Dead && !Final.Breaks.empty()
                             ? Final.Breaks.back().From
                             : Final.Backedge;
    for (const Cell &C : Ended.Cells)
      if (C.Offset < 0 && C.Offset != static_cast<int64_t>(Fact::Epoch) &&
          !countsBarriers(C.Offset) &&
          (C.Offset != static_cast<int64_t>(Fact::Unset) || IsEntered))
        M.Path.Now.put(C);

    // Whether some iteration returned is not known.
    for (Jump &Exit : llvm::drop_begin(Own.Exits, FirstExit)) {
      Expr Returned = makeOpaque({0, 1});
      Exit.From.Path = M.Path.Now.Path;
      Exit.From.assume(Returned);
      M.Path.Now.assume(!Returned);
      if (Exit.Value.valid() && Steps.isFresh(Exit.Value) &&
          !Exit.Value.node()->IsPointer)
        Exit.Value = makeOpaque(Exit.Value.range());
    }
  }

  Machine &M;
  const ir::Node &S;
  Frame &Own;
  const bool TestsFirst;
  /// One pass, after which all that it changes is unknown. That is enough to
  /// see whether launches are checked, or what the loops far outside it change.
  const bool IsBrief =
      M.FollowsOnlyLaunchers || (!M.onDevice() && M.Path.Exploring >= 2);
  const State Entry;
  const unsigned FirstObject;
  const size_t FirstExit;
  Recurrence Steps;
  llvm::SmallMapVector<const Buffer *, Content, 4> Forgotten;
  Iteration Last; ///< Of exploring.
  std::optional<Iteration> Recorded;
  Expr Counter;
  std::vector<std::pair<const Buffer *, Filled>> Fills;
};

} // namespace

void runLoop(Machine &M, const ir::Node &Loop) { LoopSummary(M, Loop).run(); }

} // namespace launchlint
