// The part of LaunchAnalysis that chooses ordinary values for the host's
// inputs.

#include "analysis/LaunchAnalysis.h"
#include "model/Architecture.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace launchlint {
namespace {

/// Beyond this, one input is huge unless the source itself asks for more.
constexpr Int LargestOrdinary = 1 << 24;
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

/// Splits conditions into groups that share no symbol.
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

unsigned LaunchAnalysis::degree() const {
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

Int LaunchAnalysis::sideFor(double Elements) const {
  return static_cast<Int>(std::pow(Elements, 1.0 / degree()));
}

Choice LaunchAnalysis::ordinary(Expr Sym, Int Size) const {
  const Symbol &S = Sym.symbol();
  if (S.Kind == kind::HostCounter)
    return {{}, Size % 2 == 0 ? 0 : Infinity};
  if (Guessed.contains(Sym))
    return {{0, LargestOrdinary}, Size};
  if (S.Kind != kind::Input)
    return preferLow(Sym);
  if (Sym.range().Hi < 256)
    return {{}, Size % 2};
  if (isTuningInput(Sym))
    Size = L.Block[1].is(1) || !L.Block[0].has(kind::Input) ? 256 : 16;
  return {{ShapeInputs.contains(Sym) ? 1 : 0, std::max(LargestOrdinary, Size)},
          S.Typical.value_or(Size)};
}

std::optional<Assignment> LaunchAnalysis::reach(Expr Condition,
                                                Chooser Choose) {
  Assignment Chosen = Supposed.fork();
  ExprSet Wanted = Symbols;
  Wanted.insert_range(symbolsOf(Condition, kind::OfHost));
  for (Expr Sym : Wanted)
    if (Sym.symbol().Constraint.valid())
      Condition = Condition && Sym.symbol().Constraint;
  for (Expr Group : independentGroups(Condition)) {
    std::optional<Assignment> Solved =
        solve(Group, Chosen, Work, Choose).Witness;
    if (!Solved)
      return std::nullopt;
    Chosen = std::move(*Solved);
  }
  Assignment Scenario = Supposed.fork();
  for (Expr Sym : Wanted) {
    if (Sym.symbol().Kind == kind::Opaque && !Flags.contains(Sym) &&
        !Guessed.contains(Sym))
      continue;
    Choice C = Choose(Sym);
    Scenario.set(Sym, Chosen.lookup(Sym).value_or(
                          Sym.range().clamp(C.Allowed.clamp(C.Preferred))));
  }
  return Scenario;
}

std::optional<Assignment>
LaunchAnalysis::scenario(llvm::function_ref<Int(size_t)> SizeOf,
                         Expr Condition) {
  llvm::DenseMap<Expr, size_t> Position;
  for (Expr Sym : Symbols)
    if (Sym.symbol().Kind == kind::Input || Guessed.contains(Sym))
      Position.try_emplace(Sym, Position.size());
  // Legal where the inputs allow: other faults hide behind a rejected launch.
  for (Expr Part : conjuncts(legal()))
    if (!Part.is(0) && isSubset(symbolsOf(Part, kind::Opaque), Guessed))
      Condition = Condition && Part;
  for (bool AnyValue : {false, true}) {
    auto Choose = [&](Expr Sym) {
      Choice C = ordinary(Sym, SizeOf(Position.lookup(Sym)));
      return AnyValue ? Choice{{}, C.Preferred} : C;
    };
    if (std::optional<Assignment> Found =
            reach(Reached && Condition && (AnyValue ? 1 : productsFit(Reached)),
                  Choose))
      return Found;
  }
  return std::nullopt;
}

std::optional<Assignment> LaunchAnalysis::scenarioNear(Int Size,
                                                       Expr Condition) {
  return scenario([&](size_t) { return Size; }, Condition);
}

void LaunchAnalysis::chooseScenarios() {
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
    if (llvm::none_of(Scenarios, SameValues))
      Scenarios.push_back(std::move(*Found));
    if (Guessed.empty() && llvm::none_of(Symbols, [](Expr Sym) {
          return Sym.has(kind::Input | kind::HostCounter);
        }))
      break;
  }
  // A lone length is ordinary well into the millions.
  if (!Scenarios.empty() && hasInputs() && degree() == 1)
    if (std::optional<Assignment> Long = scenarioNear(3'000'017))
      Scenarios.push_back(std::move(*Long));
  if (!Scenarios.empty())
    return addTableEntries();
  if (std::optional<Assignment> Illegal =
          reach(Reached, [&](Expr Sym) { return ordinary(Sym, 1000); }))
    Scenarios.push_back(std::move(*Illegal));
  else
    Unexplored = !solve(Reached, {}, Work).Impossible;
}

/// A short loop often runs through a table of sizes, and any may be the odd
/// one.
void LaunchAnalysis::addTableEntries() {
  const ExprSet Counters =
      symbolsOf(volume(L.Grid) * volume(L.Block), kind::HostCounter);
  for (Expr Counter : Counters.getArrayRef().take_front(2))
    for (Int Trip = 0;
         Counter.range().Hi <= ShortLoop && Trip < Counter.range().Hi; ++Trip) {
      if (llvm::any_of(Scenarios,
                       [&](const Assignment &S) { return S[Counter] == Trip; }))
        continue;
      if (std::optional<Assignment> Entry =
              scenarioNear(37, equal(Counter, Trip)))
        Scenarios.push_back(std::move(*Entry));
    }
}

/// Small sizes are raised until the grid has a block, which a floored grid then
/// covers exactly.
void LaunchAnalysis::addUnevenSizes() {
  for (const std::optional<GridAxis> &Axis : Axes) {
    if (!Axis || !Axis->Extent.has(kind::Input) ||
        !always(equal(Axis->Extent % Axis->PerBlock, 0)))
      continue;
    if (std::optional<Assignment> Uneven =
            scenarioNear(13, Axis->Extent > Axis->PerBlock &&
                                 Axis->Extent % Axis->PerBlock > 0))
      Scenarios.push_back(std::move(*Uneven));
  }
}

} // namespace launchlint
