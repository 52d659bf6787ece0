// The part of Contract that chooses ordinary values for the host's
// inputs.

#include "contract/Contract.h"
#include "model/Architecture.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace launchlint {
namespace {

constexpr Int ShortLoop = 16;

unsigned degreeOf(Expr E, llvm::DenseMap<Expr, unsigned> &Done) {
  if (!E.valid() || !E.has(kind::Input | kind::BlockIdx | kind::Counter))
    return 0;
  if (auto Found = Done.find(E); Found != Done.end())
    return Found->second;
  if (E.op() == Op::Symbol)
    return E.range().Hi > 1 ? 1 : 0;
  unsigned A = degreeOf(E.operand(E.op() == Op::Select ? 2 : 0), Done);
  unsigned B = degreeOf(E.operand(1), Done);
  unsigned Degree = std::max(A, B);
  // A grid-stride loop goes no further than the data, however large its step.
  const bool Strides = E.has(kind::GridDim) && E.op() == Op::Mul &&
                       E.operand(0).op() == Op::Symbol &&
                       E.operand(0).has(kind::Counter);
  if (E.op() == Op::Mul && !Strides)
    Degree = A + B;
  else if (E.op() == Op::Div)
    Degree = A > B ? A - B : 0;
  else if (E.op() == Op::Rem)
    Degree = std::min(A, B);
  return Done[E] = Degree;
}

/// A test on a size is not to be passed by letting the size wrap.
Expr productsFit(Expr Condition) {
  Expr Fit = 1;
  walk(Condition, [&](Expr E) {
    if (E.op() == Op::Wrap && E.operand(0).bare().op() == Op::Mul &&
        !E.has(kind::Opaque))
      Fit = Fit && E.operand(0) <= E.node()->Type.range().Hi;
    return E.has(kind::Input);
  });
  return Fit;
}

} // namespace

std::vector<Expr> independentGroups(Expr Condition) {
  std::vector<std::pair<Expr, ExprSet>> Groups;
  for (Expr Part : conjuncts(Condition)) {
    ExprSet Symbols = symbolsOf(Part, kind::OfHost);
    llvm::erase_if(Groups, [&](const auto &Group) {
      if (!intersects(Symbols, Group.second))
        return false;
      Part = Group.first && Part;
      Symbols.insert_range(Group.second);
      return true;
    });
    Groups.emplace_back(Part, std::move(Symbols));
  }
  std::vector<Expr> Conditions;
  llvm::append_range(Conditions, llvm::make_first_range(Groups));
  return Conditions;
}

unsigned Contract::degree() const {
  llvm::DenseMap<Expr, unsigned> Done;
  unsigned Degree = std::max(1U, degreeOf(volume(L.Grid), Done));
  for (auto [Index, Blocks] : llvm::zip(L.BlockIdx, L.Grid))
    if (const unsigned Own = degreeOf(Blocks, Done); Own > 1)
      Done[Index] = Own;
  if (L.Body)
    for (const Access &A : L.Body->Accesses)
      Degree = std::max(Degree, degreeOf(A.Offset, Done));
  return Degree;
}

Int Contract::sideFor(double Elements) const {
  return static_cast<Int>(std::pow(Elements, 1.0 / degree()));
}

/// What callers commonly hand in: 256 threads, on the axes that the kernel
/// reads.
Int Contract::usualSide(Expr Input) const {
  auto IsUsed = [&](unsigned Axis) {
    return !L.Block[Axis].is(1) &&
           (Axis == 0 || !L.Body ||
            (L.Body->Reads & kind::threadIdx(Axis)) != 0);
  };
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (L.Block[Axis] == Input && !IsUsed(Axis))
      return 1;
  if (!L.Block[0].has(kind::Input) || !IsUsed(1))
    return 256;
  return IsUsed(2) ? 8 : 16;
}

Choice Contract::ordinary(Expr Sym, Int Size) const {
  const Symbol &S = Sym.symbol();
  if (S.Kind == kind::HostCounter)
    return {{}, Size % 2 == 0 ? 0 : Infinity};
  if (UnknownSizes.contains(Sym))
    return {{0, LargestOrdinary}, Size};
  if (S.Kind != kind::Input)
    return preferLow(Sym);
  if (Sym.range().Hi < 256)
    return {{}, Size % 2};
  if (Configuration.contains(Sym) && contains(volume(L.Block), Sym))
    Size = usualSide(Sym);
  return {{ShapeInputs.contains(Sym) ? 1 : 0, std::max(LargestOrdinary, Size)},
          S.Typical.value_or(Size)};
}

std::optional<Assignment> Contract::reach(Expr Condition, Chooser Choose,
                                          Effort Spent) {
  Assignment Chosen;
  if (Spent == Effort::SameWay)
    for (const Expr Sym : OnlyOnTheWay)
      if (const std::optional<Int> Value = Full.front().lookup(Sym))
        Chosen.set(Sym, *Value);
  ExprSet Wanted = Symbols;
  Wanted.insert_range(symbolsOf(Condition, kind::OfHost));
  for (Expr Sym : Wanted)
    if (Sym.symbol().Constraint.valid())
      Condition = Condition && Sym.symbol().Constraint;
  ExprList Open = conjuncts(Condition);
  llvm::erase_if(Open, [&](Expr Part) { return Chosen.holds(Part); });
  for (Expr Group : independentGroups(allOf(Open))) {
    std::optional<Assignment> Solved =
        (Spent == Effort::Z3 ? decide : solve)(Group, Chosen, Work, Choose)
            .Witness;
    if (!Solved)
      return std::nullopt;
    Chosen = std::move(*Solved);
  }
  Assignment Scenario;
  for (Expr Sym : Wanted) {
    if (Sym.symbol().Kind == kind::Opaque && !Switches.contains(Sym) &&
        !UnknownSizes.contains(Sym))
      continue;
    Choice C = Choose(Sym);
    Scenario.set(Sym, Chosen.lookup(Sym).value_or(
                          Sym.range().clamp(C.Allowed.clamp(C.Preferred))));
  }
  return Scenario;
}

/// Other faults hide behind a rejected launch.
Expr Contract::legalWherePossible() const {
  ExprList Parts = conjuncts(legal());
  llvm::erase_if(Parts, [](Expr Part) { return Part.is(0); });
  return allOf(Parts);
}

std::optional<Assignment>
Contract::scenario(llvm::function_ref<Int(size_t)> SizeOf, Expr Condition) {
  llvm::DenseMap<Expr, size_t> Position;
  for (Expr Sym : Symbols)
    if (Sym.symbol().Kind == kind::Input || UnknownSizes.contains(Sym))
      Position.try_emplace(Sym, Position.size());
  return scenarioOf([&](Expr Sym) { return SizeOf(Position.lookup(Sym)); },
                    Condition, /*KeepsWay=*/true);
}

std::optional<Assignment>
Contract::scenarioOf(llvm::function_ref<Int(Expr)> SizeOf, Expr Condition,
                     bool KeepsWay) {
  Condition = Condition && legalWherePossible();
  auto Ordinary = [&](Expr Sym) { return ordinary(Sym, SizeOf(Sym)); };
  auto Any = [&](Expr Sym) { return Choice{{}, Ordinary(Sym).Preferred}; };
  const Expr Fitting = Reached && Condition && productsFit(Reached);
  std::optional<Assignment> Found;
  if (KeepsWay && !Full.empty() && !OnlyOnTheWay.empty())
    Found = reach(Fitting, Ordinary, Effort::SameWay);
  if (!Found)
    Found = reach(Fitting, Ordinary, Effort::Ranges);
  return Found ? Found : reach(Reached && Condition, Any, Effort::Ranges);
}

std::optional<Assignment> Contract::scenarioNear(Int Size, Expr Condition) {
  const std::optional<Assignment> Found =
      scenario([&](size_t) { return Size; }, Condition);
  return Found ? std::optional(withoutUnknownSizes(*Found)) : std::nullopt;
}

std::optional<Assignment> Contract::scenarioWith(const Assignment &Given) {
  auto Choose = [&](Expr Sym) -> Choice {
    if (const std::optional<Int> Value = Given.lookup(Sym))
      return {Range::point(*Value), *Value};
    return {{}, Full.front().lookup(Sym).value_or(0)};
  };
  return reach(Reached && productsFit(Reached), Choose);
}

Assignment Contract::withoutUnknownSizes(const Assignment &Scenario) const {
  Assignment Followed = Scenario.fork();
  for (const Expr Unknown : UnknownSizes)
    Followed.forget(Unknown);
  return Followed;
}

void Contract::addScenario(Assignment Values) {
  Scenarios.push_back(withoutUnknownSizes(Values));
  Full.push_back(std::move(Values));
}

void Contract::addPatterns() {
  // Products of sizes must stay far from overflow, which is another fault.
  const Int Largest = std::clamp<Int>(sideFor(1 << 26), 12, 5000);
  using Sizes = std::array<int, 7>;
  static constexpr Sizes Patterns[] = {{1000, 600, 300, 900, 700, 500, 200},
                                       {333, 2777, 4001, 555, 1113, 455, 891},
                                       {4999, 97, 2001, 61, 1203, 45, 809},
                                       {1024, 512, 256, 768, 128, 384, 640},
                                       {50, 37, 21, 13, 70, 11, 27}};
  for (const Sizes &Pattern : Patterns) {
    const Int Top = std::max<Int>(*llvm::max_element(Pattern), Largest);
    std::optional<Assignment> Found = scenario([&](size_t I) {
      Int Size = Pattern[I % Pattern.size()] * Largest / Top;
      if (isPowerOfTwo(Pattern.front())) // Round sizes stay round.
        return Int(
            llvm::bit_floor(static_cast<uint64_t>(std::max<Int>(Size, 2))));
      return std::max<Int>(Size, 2 + I % 5) + I / Pattern.size();
    });
    if (!Found)
      continue;
    auto SameValues = [&](const Assignment &Other) {
      return llvm::all_of(Symbols, [&](Expr Sym) {
        return Other.lookup(Sym) == Found->lookup(Sym);
      });
    };
    if (llvm::none_of(Full, SameValues))
      addScenario(std::move(*Found));
    if (UnknownSizes.empty() && llvm::none_of(Symbols, [](Expr Sym) {
          return Sym.has(kind::Input | kind::HostCounter);
        }))
      break;
  }
}

void Contract::chooseScenarios() {
  addPatterns();
  // Products of many sizes may have to stay below a limit.
  for (const Int Size : {8, 2})
    if (std::optional<Assignment> Small =
            Full.empty() ? scenario([&](size_t) { return Size; })
                         : std::nullopt)
      addScenario(std::move(*Small));
  // Z3's values are seldom readable, but they show the way for the patterns.
  if (Full.empty())
    if (std::optional<Assignment> Way =
            reach(Reached && legalWherePossible() && productsFit(Reached),
                  [&](Expr Sym) { return ordinary(Sym, 1000); })) {
      addScenario(std::move(*Way));
      addPatterns();
      std::rotate(Full.begin(), Full.begin() + 1, Full.end());
      std::rotate(Scenarios.begin(), Scenarios.begin() + 1, Scenarios.end());
    }
  // A lone length is ordinary well into the millions.
  if (!Scenarios.empty() && hasInputs() && degree() == 1)
    if (std::optional<Assignment> Long =
            scenario([](size_t) { return 3'000'017; }))
      addScenario(std::move(*Long));
  if (!Scenarios.empty()) {
    addDefaults();
    addSecondPart();
    return addTableEntries();
  }
  if (std::optional<Assignment> Illegal =
          reach(Reached, [&](Expr Sym) { return ordinary(Sym, 1000); }))
    addScenario(std::move(*Illegal));
  else
    Unexplored = !decide(Reached, {}, Work).Impossible;
}

/// A launcher may cut a size into parts only once it is larger than in any of
/// the patterns, and tell the kernel how many there are.
void Contract::addSecondPart() {
  constexpr Int RoundSize = 128, LargestPart = 1 << 16;
  Expr Parts;
  walk(volume(L.Block), [&](Expr E) {
    if (E.op() == Op::Div && E.operand(1).constant() &&
        inputsOf(E).size() == 1 && contains(volume(L.Grid), E) &&
        always(equal(E, Full.front()[E].value_or(-1))))
      Parts = E;
    return E.has(kind::Input);
  });
  if (!Parts.valid())
    return;
  const Expr Size = inputsOf(Parts).front();
  for (Int Value = RoundSize; Value <= LargestPart; Value *= 2) {
    Assignment Tried;
    Tried.set(Size, Value);
    if (Tried[Parts] <= Full.front()[Parts])
      continue;
    if (std::optional<Assignment> Found =
            scenario([](size_t) { return RoundSize; }, equal(Size, Value)))
      addScenario(std::move(*Found));
    return;
  }
}

/// A short loop often runs through a table of sizes, and any may be the odd
/// one.
void Contract::addTableEntries() {
  const ExprSet Counters =
      symbolsOf(volume(L.Grid) * volume(L.Block), kind::HostCounter);
  for (Expr Counter : Counters.getArrayRef().take_front(2))
    for (Int Trip = 0;
         Counter.range().Hi <= ShortLoop && Trip < Counter.range().Hi; ++Trip) {
      if (llvm::any_of(Scenarios,
                       [&](const Assignment &S) { return S[Counter] == Trip; }))
        continue;
      if (std::optional<Assignment> Entry =
              scenario([](size_t) { return 37; }, equal(Counter, Trip)))
        addScenario(std::move(*Entry));
    }
}

/// The scenarios may all be sizes that the grid happens to cover.
void Contract::confirmRounding(GridAxis &Axis, Expr Blocks) {
  if (!Blocks.has(kind::Input))
    return;
  // Small sizes are raised until the grid has a block, which it then fills.
  if (const Expr Rest = Axis.Extent % Axis.PerBlock; always(equal(Rest, 0)))
    if (std::optional<Assignment> Uneven =
            scenario([](size_t) { return 13; },
                     Axis.Extent > Axis.PerBlock && Rest > 0)) {
      addScenario(std::move(*Uneven));
      Axis.RoundsUp = always(Blocks * Axis.PerBlock >= Axis.Extent);
    }
  if (!Axis.RoundsUp)
    return;
  const Expr Short = Blocks * Axis.PerBlock < Axis.Extent && Blocks > 0;
  auto Choose = [&](Expr Sym) { return ordinary(Sym, 13); };
  if (decideWithoutOverflow(Short, {}, Work, Choose).Impossible)
    return;
  if (std::optional<Assignment> Uneven =
          reach(Reached && legalWherePossible() && Short && productsFit(Short),
                Choose)) {
    Axis.RoundsUp = false;
    addScenario(std::move(*Uneven));
  }
}

} // namespace launchlint
