#include "judge/Runs.h"

#include "contract/Situation.h"
#include "model/Bytes.h"
#include "model/Linear.h"

#include <numeric>

namespace launchlint {
namespace {

using simulate::Fault;
using simulate::Filling;

constexpr int64_t StepsPerLaunch = 6'000'000, StepsToConfirm = 15'000'000,
                  InspectedFactor = 20;
/// Once one run has finished, others are made only below this.
constexpr int64_t StepsForFurtherRuns = 600'000;
/// What choosing its inputs and setting it up costs a run.
constexpr int64_t StepsPerTrial = 40'000;
constexpr unsigned MaxContextsOfShape = 3;

/// The sizes that inputs are given: the first that is cheap enough.
constexpr std::array<Int, 3> Sizes{64, 16, 4};
constexpr Int StepsPerAccess = 25, UsualTrips = 4;

struct Inputs {
  Int Size = Sizes.front();
  /// The sizes that the code expects to leave a tail do so, and switches are
  /// on.
  bool IsUneven = false;
  /// They lie below the other sizes, and not above.
  bool IsShort = false;
};

class Runner {
public:
  Runner(Contract &A, Judge &J, const Simulation &With)
      : A(A), L(A.launch()), J(J), With(With) {
    for (const Expr Each : L.numbers())
      RestsOn = RestsOn + Each;
    HasInputs = !A.sizesIn(RestsOn).empty();
    classifyInputs();
  }

  RunResults run() {
    Inputs Chosen{.IsUneven = HasInputs};
    std::optional<Assignment> Values = cheapScenario(Chosen);
    if (!Values || !Values->holds(A.legal())) {
      Results.Tally.Reason = "no inputs were found with which it starts";
      return Results;
    }
    const Shape Block = Situation(A, *Values).describe().Config.Block;
    if (++With.Effort.Contexts[{&With.Kernel, Block}] > MaxContextsOfShape)
      return Results;
    const int64_t Share = (HasInputs && Chosen.Size > Sizes.back() ? 3 : 1);
    if (explore(Chosen, *Values, stepsLeft() / Share, /*MayRetry=*/Share > 1)) {
      Chosen.Size = Sizes.back();
      if ((Values = scenario(Chosen)))
        explore(Chosen, *Values, stepsLeft(), /*MayRetry=*/false);
    }
    Chosen.IsUneven = false;
    if (HasInputs && Results.Tally.Finished > 0 && mayRunMore(With))
      if ((Values = scenario(Chosen)))
        explore(Chosen, *Values, stepsLeft(), /*MayRetry=*/true);
    return std::move(Results);
  }

  static bool mayRunMore(const Simulation &With) {
    return With.Effort.Steps <
           StepsForFurtherRuns * (With.IsInspected ? InspectedFactor : 1);
  }

private:
  int64_t stepsLeft() const {
    return StepsPerLaunch * (With.IsInspected ? InspectedFactor : 1) -
           With.Effort.Steps;
  }

  /// Code expects a tail of a size that it rounds up or tests an index against,
  /// and a value that it compares an input with.
  void classifyInputs() {
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      if (A.axis(Axis) && A.axis(Axis)->RoundsUp)
        Uneven.insert_range(inputsOf(A.axis(Axis)->Extent));
    ExprList Guards;
    for (const Access &Use : L.Body->Accesses)
      Guards.push_back(Use.Guard);
    walk(Guards, [&](Expr E) {
      if (E.op() == Op::Less && E.operand(0).has(kind::ThreadIdx) !=
                                    E.operand(1).has(kind::ThreadIdx))
        if (const Expr Limit =
                E.operand(E.operand(0).has(kind::ThreadIdx) ? 1 : 0).bare();
            Limit.op() == Op::Symbol)
          Uneven.insert(Limit);
      if (E.op() == Op::Equal && E.operand(0).bare().op() == Op::Symbol &&
          E.operand(1).constant() && !E.operand(1).is(0))
        Modes.try_emplace(E.operand(0).bare(), *E.operand(1).constant());
      return E.has(kind::Input);
    });
    OfBlock = inputsOf(L.Block);
  }

  std::optional<Assignment> scenario(Inputs Wanted, Expr Keeping = 1) {
    if (!HasInputs)
      return A.fullScenarios().front().fork();
    return A.scenarioOf(
        [&](Expr Sym) -> Int {
          if (OfBlock.contains(Sym))
            return std::max<Int>(Wanted.Size, WarpSize);
          if (!Wanted.IsUneven)
            return Wanted.Size;
          if (Uneven.contains(Sym) || Sym.range().Hi <= UINT8_MAX)
            return Wanted.IsShort ? Wanted.Size - Wanted.Size / 4 - 3
                                  : Wanted.Size + Wanted.Size / 2 + 5;
          return A.shapeInputs().contains(Sym)
                     ? Wanted.Size
                     : Modes.lookup_or(Sym, Wanted.Size);
        },
        Keeping);
  }

  /// About how many steps the first block takes.
  Int workOf(const Assignment &Scenario) const {
    Assignment First = Scenario.fork();
    for (const Expr Index : llvm::concat<const Expr>(L.ThreadIdx, L.BlockIdx))
      First.set(Index, 0);
    std::vector<Int> Times(L.Body->Accesses.size(), 1);
    for (const Loop &Each : L.Body->Loops)
      First.set(Each.Counter, 0);
    for (const Loop &Each : L.Body->Loops)
      for (size_t I = Each.FirstAccess;
           I < std::min(Each.EndAccess, Times.size()); ++I)
        Times[I] = std::min<Int>(
            Times[I] * std::clamp<Int>((Each.Trips.valid() ? First[Each.Trips]
                                                           : std::nullopt)
                                           .value_or(UsualTrips),
                                       0, INT32_MAX),
            INT32_MAX);
    return std::reduce(Times.begin(), Times.end()) * StepsPerAccess *
           First.at(volume(L.Block));
  }

  std::optional<Assignment> cheapScenario(Inputs &Chosen) {
    std::optional<Assignment> Values;
    for (const Int Size : Sizes) {
      std::optional<Assignment> Smaller = scenario({Size, Chosen.IsUneven});
      if (!Smaller)
        Smaller = scenario({Size, Chosen.IsUneven = false});
      if (!Smaller)
        break;
      const Int Work = workOf(*Smaller);
      if (Values && Work >= workOf(*Values))
        continue;
      Chosen.Size = Size;
      Values = std::move(Smaller);
      if (!HasInputs || Work < StepsForFurtherRuns / 2)
        break;
    }
    return Values ? Values : A.fullScenarios().front().fork();
  }

  /// The last block is the one with the tail.
  simulate::Run perform(const Assignment &Values, Filling Data, int64_t Steps,
                        bool KeepsData = false) {
    simulate::Trial Wanted{
        Situation(A, Values).describe(), {{0, 0, 0}}, Data, KeepsData};
    const Shape &Grid = Wanted.Launch.Config.Grid;
    if (Grid.volume() > 1 && A.unknownSizes().empty())
      Wanted.Blocks.push_back({Grid[0] - 1, Grid[1] - 1, Grid[2] - 1});

    return With.Engine.run(With.Kernel, Wanted, Steps);
  }

  /// True if it ran out of steps, and \p MayRetry says not to count that.
  bool explore(Inputs Chosen, const Assignment &Values, int64_t Steps,
               bool MayRetry) {
    if (!Values.holds(A.legal()))
      return false;
    const simulate::Run Made = perform(Values, Filling::Orderly, Steps);
    With.Effort.Steps += Made.Steps + StepsPerTrial;
    const bool IsWhole = Made.Stopped.empty(),
               IsRetried = Made.IsOutOfSteps && MayRetry;
    if (!IsRetried)
      Results.Tally.add({IsWhole, !IsWhole, IsWhole && Made.Faults.empty(),
                         asUtf8(Made.Stopped)});
    for (const Fault &Seen : Made.Faults)
      if (llvm::none_of(Results.Faults, [&](const Observed &Each) {
            return Each.Found && Each.Seen.isLike(Seen);
          }))
        Results.Faults.push_back(confirm(Seen, Chosen, Values));
    return IsRetried;
  }

  std::optional<Observed> seeAgain(const Fault &Seen,
                                   const std::optional<Assignment> &Values,
                                   Filling Data, bool KeepsData = false) {
    if (!Values || !Values->holds(A.legal()) ||
        With.Effort.StepsToConfirm > StepsToConfirm)
      return std::nullopt;
    simulate::Run Made = perform(
        *Values, Data,
        StepsPerLaunch * (With.IsInspected ? InspectedFactor : 1), KeepsData);
    With.Effort.StepsToConfirm += Made.Steps;
    const auto Again = llvm::find_if(
        Made.Faults, [&](const Fault &Each) { return Each.isLike(Seen); });
    if (Again == Made.Faults.end())
      return std::nullopt;
    return Observed{std::move(*Again), {}, std::move(Made.Data)};
  }

  /// Callers may be bound to keep a size within an array or a block, or to make
  /// it fill one. A fault that shows on both sides of such a limit has none.
  llvm::SmallVector<Int> otherSizes(const Fault &Seen, Inputs Chosen,
                                    const Assignment &Values) const {
    const Int Threads = llvm::bit_ceil<uint64_t>(Values.at(volume(L.Block)));
    llvm::SmallVector<Int> Others{std::max(4 * Chosen.Size, Threads)};
    if (Seen.Is == Fault::OutOfBounds)
      Others.push_back(Sizes.back());
    else if (Seen.Is >= Fault::Unwritten || volume(L.Block).has(kind::Input))
      Others.push_back(Seen.Is == Fault::Unwritten ? Sizes[1] : WarpSize);
    return Others;
  }

  /// A choice among block sizes often has arms of less than a warp, for inputs
  /// that nobody expects.
  bool isUnusuallySmall(Int Threads) const {
    return Threads < WarpSize &&
           (!OfBlock.empty() || llvm::any_of(
                                    conjuncts(L.Condition),
                                    [&](Expr Test) {
                                      return Test.op() == Op::Equal &&
                                             Test.operand(1).is(Threads);
                                    }));
  }

  Observed confirm(const Fault &Seen, Inputs Chosen, const Assignment &Tried) {
    const Expr Threads = volume(L.Block);
    if (intersects(inputsOf(Threads), A.configuration()) ||
        !operandsIn(Threads, kind::Opaque).empty())
      return {Seen};
    if (!Keeping.valid())
      Keeping = HasInputs && !With.HasGivenSizes ? J.evidentPreconditions() : 1;
    std::optional<Assignment> Values =
        Tried.holds(Keeping) ? Tried.fork() : scenario(Chosen, Keeping);
    std::optional<Observed> Shown =
        seeAgain(Seen, Values, Filling::Orderly, With.KeepsData);
    if (!Shown || isUnusuallySmall(Values->at(Threads)) ||
        (!HasInputs && Seen.IsGuessed &&
         !seeAgain(Seen, Values, Filling::Mixed)))
      return {Seen};
    if (HasInputs)
      for (const Int Size : otherSizes(Seen, Chosen, *Values))
        if (!seeAgain(
                Seen,
                scenario({Size,
                          Chosen.IsUneven && Seen.Is != Fault::OutOfBounds,
                          Size > Chosen.Size},
                         Size > Chosen.Size ? Keeping : 1),
                Filling::Mixed))
          return {Seen};

    const Fault &Own = Shown->Seen;
    const Shape Thread =
        Situation(A, *Values).describe().Config.Block.indexOf(Own.Own.Thread);
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Values->set(L.ThreadIdx[Axis], Thread[Axis]);
      Values->set(L.BlockIdx[Axis], Own.Block[Axis]);
    }
    // Memory that nobody has written often holds zeros, and poison may be
    // stored where nothing reads it.
    Shown->Found = Own.IsGuessed || (Own.Is >= Fault::Unwritten &&
                                     Own.Is != Fault::FailedAssertion)
                       ? Judge::suspect(std::move(*Values))
                       : J.observe(std::move(*Values), RestsOn);
    return std::move(*Shown);
  }

  Contract &A;
  const Launch &L;
  Judge &J;
  const Simulation &With;
  bool HasInputs = false;
  Expr RestsOn = 0, Keeping;
  ExprSet Uneven, OfBlock;
  llvm::DenseMap<Expr, Int> Modes;
  RunResults Results;
};

} // namespace

RunResults runLaunch(Contract &A, Judge &J, const Simulation &With) {
  if (!Runner::mayRunMore(With))
    return {};
  return Runner(A, J, With).run();
}

} // namespace launchlint
