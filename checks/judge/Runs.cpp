#include "judge/Runs.h"

#include "contract/Contents.h"
#include "contract/RunInputs.h"
#include "judge/Comparisons.h"
#include "judge/Reshaping.h"
#include "model/Bytes.h"
#include "model/Linear.h"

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

/// The test of the grid that an atomic stands under, or 1. Launchers often
/// share the work among blocks only when there is much of it.
Expr gridTestOfAtomics(const Launch &L) {
  for (const Access &Use : L.Body->Accesses)
    if (Use.Atomic && Use.Target->isGlobal())
      for (const Expr Test : conjuncts(Use.Guard))
        if (Test.has(kind::GridDim) && !Test.has(kind::Varying | kind::Opaque))
          return Test;
  return 1;
}

/// Blocks that count themselves off with an atomic need company.
Expr companyForAtomics(const Launch &L) {
  return llvm::any_of(L.Body->Accesses,
                      [](const Access &Use) {
                        return Use.Atomic && Use.Target->isGlobal();
                      })
             ? volume(L.Grid) > 1 && gridTestOfAtomics(L)
             : 1;
}

class Runner {
public:
  Runner(const Program &P, Contract &A, Judge &J, const Simulation &With)
      : P(P), A(A), L(A.launch()), J(J), With(With), Given(P, A, J.relations()),
        HasInputs(Given.areFree()), Company(companyForAtomics(L)) {
    for (const Expr Each : L.numbers())
      RestsOn = RestsOn + Each;
  }

  RunResults run(bool MayFallShort) {
    Sizing Chosen{.IsUneven = HasInputs};
    std::optional<Assignment> Values = Given.cheapScenario(Chosen);
    if (!Values || !Values->holds(A.legal())) {
      Results.Tally.Reason = "no inputs were found with which it starts";
      return Results;
    }
    if (++With.Effort
              .Contexts[{&With.Kernel, Given.describe(*Values).Config.Block}] >
        MaxContextsOfShape)
      return Results;
    const int64_t Share = (HasInputs && Chosen.Size > RunSizes.back() ? 3 : 1);
    if (explore(Chosen, *Values, stepsLeft() / Share, /*MayRetry=*/Share > 1)) {
      Chosen.Size = RunSizes.back();
      Values = Given.scenario(Chosen);
      if (Values)
        explore(Chosen, *Values, stepsLeft(), /*MayRetry=*/false);
    }
    if (MayFallShort && Values && WasWhole)
      findShortfall(Chosen, *Values);
    // One size must then be large, so the others are to be small.
    const bool MissesAtomics = Values && !Values->holds(gridTestOfAtomics(L));
    const Sizing Round{MissesAtomics ? std::min(Chosen.Size, RunSizes[1])
                                     : Chosen.Size};
    if (HasInputs && Results.Tally.Finished > 0 &&
        (mayRunMore(With) || MissesAtomics))
      if (const std::optional<Assignment> Even = withSeveralBlocks(Round);
          Even && (!Values || llvm::any_of(L.numbers(), [&](Expr Each) {
            return (*Even)[Each] != (*Values)[Each];
          })))
        explore(Round, *Even, stepsLeft(), /*MayRetry=*/true);
    Chosen.IsUneven = HasInputs;
    if (Values && Results.Tally.Finished > 0 && mayRunMore(With) &&
        dataDecidesBarriers())
      exploreMixed(Chosen, *Values);
    if (!L.Cluster)
      compareTraces();
    return std::move(Results);
  }

  bool isFlawless(const Assignment &Values, bool OfRace) {
    Shape Block{};
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Block[Axis] = Values.at(L.BlockIdx[Axis]);
    return Values.holds(A.legal()) &&
           llvm::all_of(
               std::array{Filling::Orderly, Filling::Mixed}, [&](Filling Data) {
                 simulate::Trial Wanted = trialOf(Values, Data);
                 Wanted.First = Block;
                 const simulate::Run Made = runAgain(Wanted);
                 return Made.Stopped.empty() &&
                        (OfRace ? llvm::all_of(Made.Faults,
                                               std::mem_fn(&Fault::isPoison))
                                : Made.Faults.empty() && !Made.IsInDoubt);
               });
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

  std::optional<Assignment> withSeveralBlocks(Sizing Chosen, Expr Keeping = 1) {
    std::optional<Assignment> Values =
        Company.is(1) ? std::nullopt
                      : Given.scenarioGrownTo(Chosen, Keeping, Company);
    return Values ? Values : Given.scenario(Chosen, Keeping);
  }

  simulate::Trial trialOf(const Assignment &Values, Filling Data) {
    return {.Launch = Given.describe(Values),
            .Data = Data,
            .KnowsGrid = A.unknownSizes().empty(),
            .GivenReads = GivenReads};
  }

  simulate::Run runAgain(const simulate::Trial &Wanted) {
    if (With.Effort.StepsToConfirm > StepsToConfirm)
      return {.Stopped = "the launch has used up its steps"};
    simulate::Run Made = With.Engine.run(
        With.Kernel, Wanted,
        StepsPerLaunch * (With.IsInspected ? InspectedFactor : 1));
    With.Effort.StepsToConfirm += Made.Steps;
    return Made;
  }

  Expr preconditions() {
    if (!Keeping.valid())
      Keeping = HasInputs && !With.HasGivenSizes ? J.evidentPreconditions() : 1;
    return Keeping;
  }

  void compareTraces() {
    auto Keeps = [&] { return preconditions(); };
    bool HasRun = false;
    auto Trace = [&](simulate::Trial Wanted) {
      HasRun = true;
      for (Region &Each : Wanted.Launch.Regions) {
        Each.IsStated = false;
        Each.UnwrittenFrom.reset();
      }
      simulate::Run Made = runAgain(Wanted);
      return Made.Stopped.empty() ? std::move(Made.Traced) : simulate::Traces();
    };
    const Comparison Changing{A, Given, Keeps, Trace, Results.Faults};
    // The other instances of a kernel, and its other callers, show the same.
    auto Once = [&](int64_t Key, auto Compare) {
      HasRun = false;
      if (!With.Effort.Compared.contains(Key))
        Compare(Changing);
      if (HasRun)
        With.Effort.Compared.insert(Key);
    };
    for (const Loop &Each : L.Body->Loops)
      Once(Each.Where.Begin,
           [&](const Comparison &By) { compareTrips(By, Each); });
    Once(-1, compareEnds);
    Once(-2, compareStrides);
    if (HasRepeatedStores)
      Once(-3, compareShares);
  }

  /// Other launches, or separate inputs, may be meant to do the rest.
  void findShortfall(Sizing Chosen, const Assignment &Tried) {
    if (L.HostLoop || L.FromDevice || L.Cluster || !A.configuration().empty() ||
        llvm::any_of(L.Body->Accesses, [&](const Access &Use) {
          return !A.boundsFollowShape(Use.Guard, kind::Index);
        }))
      return;
    auto Find = [&](const Assignment &Values) {
      return findNeverWritten(
          trialOf(Values, Filling::Orderly),
          L.SharedBytes.is(0) && L.Body->StaticSharedBytes == 0,
          [&](const simulate::Trial &Wanted) { return runAgain(Wanted); });
    };
    if (!Find(Tried))
      return;
    std::optional<Assignment> Values =
        Tried.holds(preconditions()) ? Tried.fork()
                                     : Given.scenario(Chosen, preconditions());
    const std::optional<Fault> Seen = Values ? Find(*Values) : std::nullopt;
    const Buffer *Target =
        Seen ? Given.bufferOf(*Values, *Seen->Region) : nullptr;
    if (Target && !isWrittenLater(P, L, *Target))
      Results.Faults.push_back(
          {*Seen, J.observe(std::move(*Values), RestsOn), {}, Target});
  }

  /// True if it ran out of steps, and \p MayRetry says not to count that.
  bool explore(Sizing Chosen, const Assignment &Values, int64_t Steps,
               bool MayRetry) {
    if (!Values.holds(A.legal()))
      return false;
    const simulate::Run Made =
        With.Engine.run(With.Kernel, trialOf(Values, Filling::Orderly), Steps);
    With.Effort.Steps += Made.Steps + StepsPerTrial;
    // A made-up flag or length may have sent every thread away.
    if (Made.Stopped.empty() && !Made.HasStored && Made.Faults.empty() &&
        GivenReads.empty()) {
      GivenReads = Given.readsToStore(Values);
      if (!GivenReads.empty())
        return explore(Chosen, Values, Steps, MayRetry);
    }
    WasWhole = Made.IsWhole;
    HasRepeatedStores |= Made.HasRepeatedStores;
    const bool IsWhole = Made.Stopped.empty(),
               IsRetried = Made.IsOutOfSteps && MayRetry;
    if (!IsRetried)
      Results.Tally.add({IsWhole, !IsWhole, IsWhole && Made.Faults.empty(),
                         asUtf8(Made.Stopped)});
    for (const Fault &Seen : Made.Faults)
      if (isNew(Seen))
        Results.Faults.push_back(
            confirm(Seen, Chosen, Values, Filling::Orderly));
    return IsRetried;
  }

  /// Kind data may never take the way on which barriers are missing.
  bool dataDecidesBarriers() const {
    return llvm::any_of(L.Body->Barriers,
                        [](const Barrier &Each) {
                          return Each.Guard.has(kind::Opaque);
                        }) ||
           (!L.Body->Barriers.empty() &&
            llvm::any_of(L.Body->Accesses, [](const Access &Use) {
              return Use.Target->isShared() && Use.writes() &&
                     Use.Guard.has(kind::Opaque);
            }));
  }

  /// Unkind data may choose the way, but not where a thread goes in memory.
  void exploreMixed(Sizing Chosen, const Assignment &Values) {
    const simulate::Run Made =
        With.Engine.run(With.Kernel, trialOf(Values, Filling::Mixed),
                        std::min(stepsLeft(), StepsForFurtherRuns));
    With.Effort.Steps += Made.Steps + StepsPerTrial;
    for (const Fault &Seen : Made.Faults)
      if (Seen.Is == Fault::Race && !Seen.IsGlobal && !Seen.IsPlacedByData &&
          isNew(Seen))
        Results.Faults.push_back(
            confirm(Seen, Chosen, Values, Filling::Remixed));
  }

  bool isNew(const Fault &Seen) const {
    return llvm::none_of(Results.Faults, [&](const Observed &Each) {
      return Each.Found && Each.Seen.isLike(Seen);
    });
  }

  std::optional<Observed> seeAgain(const Fault &Seen,
                                   const std::optional<Assignment> &Values,
                                   Filling Data, bool KeepsData = false) {
    if (!Values || !Values->holds(A.legal()))
      return std::nullopt;
    simulate::Trial Wanted = trialOf(*Values, Data);
    Wanted.KeepsData = KeepsData;
    simulate::Run Made = runAgain(Wanted);
    const auto Again = llvm::find_if(
        Made.Faults, [&](const Fault &Each) { return Each.isLike(Seen); });
    if (Again == Made.Faults.end())
      return std::nullopt;
    const Buffer *Target =
        Again->Region ? Given.bufferOf(*Values, *Again->Region) : nullptr;
    if (Target)
      Again->Declared = Target->Origin;
    return Observed{std::move(*Again), {}, std::move(Made.Data), Target};
  }

  /// Callers may be bound to keep a size within an array or a block, or to make
  /// it fill one. A fault that shows on both sides of such a limit has none.
  llvm::SmallVector<Int> otherSizes(const Fault &Seen, Sizing Chosen,
                                    const Assignment &Values) const {
    const Int Threads = llvm::bit_ceil<uint64_t>(Values.at(volume(L.Block)));
    llvm::SmallVector<Int> Others{std::max(4 * Chosen.Size, Threads)};
    if (Seen.Is == Fault::OutOfBounds)
      Others.push_back(
          std::clamp<Int>(Seen.Length / Seen.Bytes / 2, 1, RunSizes.back()));
    else if (Seen.Is >= Fault::Unwritten || volume(L.Block).has(kind::Input))
      Others.push_back(Seen.Is == Fault::Unwritten ? RunSizes[1] : WarpSize);
    return Others;
  }

  /// A choice among block sizes often has arms of less than a warp, for inputs
  /// that nobody expects.
  bool isUnusuallySmall(Int Threads) const {
    return Threads < WarpSize &&
           (Given.setBlock() || llvm::any_of(
                                    conjuncts(L.Condition),
                                    [&](Expr Test) {
                                      return Test.op() == Op::Equal &&
                                             Test.operand(1).is(Threads);
                                    }));
  }

  /// A count that sizes no buffer, such as a number of rounds, may be just the
  /// one with which everything is written.
  bool hasUnfollowedCount() const {
    ExprSet Counts = operandsIn(L.numbers(), kind::Opaque);
    for (const BufferState &Passed : L.Buffers)
      if (Passed.Target->Bytes.valid())
        Counts.set_subtract(symbolsOf(Passed.Target->Bytes, kind::Opaque));
    return !Counts.empty();
  }

  Observed confirm(const Fault &Seen, Sizing Chosen, const Assignment &Tried,
                   Filling Data) {
    const Expr Threads = volume(L.Block);
    if (intersects(inputsOf(Threads * (Seen.IsGlobal ? volume(L.Grid) : 1)),
                   A.configuration()) ||
        !operandsIn(Threads, kind::Opaque).empty())
      return {Seen};
    if (Seen.Is == Fault::Unwritten && Seen.IsGuessed && hasUnfollowedCount())
      return {Seen};
    // Real arguments may name each element of a local array once.
    if (Seen.Is == Fault::Unset &&
        llvm::any_of(L.Body->Accesses, [&](const Access &Use) {
          return Use.writes() && Use.Target->Where == Space::Local &&
                 Use.Target->Name == Seen.Name &&
                 !operandsIn(Use.Offset, kind::Input | kind::Opaque).empty();
        }))
      return {Seen};
    std::optional<Assignment> Values =
        Tried.holds(preconditions()) ? Tried.fork()
        : Tried.holds(Company)       ? withSeveralBlocks(Chosen, Keeping)
                                     : Given.scenario(Chosen, Keeping);
    const bool IsGlobalRace = Seen.IsGlobal && (Seen.Is == Fault::Race ||
                                                Seen.Is == Fault::EarlySignal);
    std::optional<Observed> Shown =
        seeAgain(Seen, Values, Data, With.KeepsData);
    if (!Shown || isUnusuallySmall(Values->at(Threads)) ||
        ((!HasInputs || IsGlobalRace) && Seen.IsGuessed &&
         !seeAgain(Seen, Values, Filling::Mixed) &&
         (IsGlobalRace || !seeAgain(Seen, Values, Filling::Remixed))))
      return {Seen};
    // Callers keep sizes, and the parts of a buffer, as aligned as they need to
    // be.
    if (HasInputs && Seen.Is == Fault::Misaligned &&
        (llvm::any_of(Given.describe(*Values).Scalars,
                      [&](const Scalar &Each) {
                        return Each.Region && Each.Bits % Seen.Lane != 0;
                      }) ||
         !seeAgain(Seen, Given.scenario({}, Keeping), Filling::Orderly)))
      return {Seen};
    // Callers keep rows apart by the strides that they pass, and may pass sizes
    // that are all alike.
    if (HasInputs && IsGlobalRace) {
      const Int Size = std::max<Int>(
          Chosen.Size, inputsOf(volume(L.Grid)).size() > 1
                           ? 0
                           : 2 * llvm::bit_ceil<uint64_t>(Values->at(Threads)));
      for (const bool IsShort : {false, true})
        if (!seeAgain(Seen,
                      withSeveralBlocks(
                          {.Size = Size, .IsShort = IsShort, .IsRoomy = true},
                          Keeping),
                      Filling::Orderly))
          return {Seen};
    } else if (HasInputs)
      for (const Int Size : otherSizes(Seen, Chosen, *Values))
        if (!seeAgain(
                Seen,
                Given.scenario(
                    {Size, Chosen.IsUneven && Seen.Is != Fault::OutOfBounds,
                     Size > Chosen.Size},
                    Size > Chosen.Size ? Keeping : 1),
                Filling::Mixed))
          return {Seen};

    const Fault &Own = Shown->Seen;
    Values = withThread(L, std::move(*Values), *Own.Own.Block, Own.Own.Thread);
    // Memory that nobody has written often holds zeros, and poison or a
    // partial total may be stored where nothing reads it.
    Shown->Found = Own.IsGuessed || (Own.Is >= Fault::UnsharedTotal &&
                                     Own.Is != Fault::FailedAssertion)
                       ? Judge::suspect(std::move(*Values))
                       : J.observe(std::move(*Values), RestsOn);
    return std::move(*Shown);
  }

  const Program &P;
  Contract &A;
  const Launch &L;
  Judge &J;
  const Simulation &With;
  RunInputs Given;
  const bool HasInputs;
  const Expr Company;
  bool WasWhole = false; ///< The last run.
  bool HasRepeatedStores = false;
  std::vector<std::pair<Span, int64_t>> GivenReads;
  Expr RestsOn = 0, Keeping;
  RunResults Results;
};

} // namespace

Assignment withThread(const Launch &L, Assignment Values, const Shape &Block,
                      unsigned Rank) {
  Shape Sides{};
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Sides[Axis] =
        static_cast<int64_t>(std::max<Int>(Values.at(L.Block[Axis]), 1));
  const Shape Thread = Sides.indexOf(Rank);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Values.set(L.ThreadIdx[Axis], Thread[Axis]);
    Values.set(L.BlockIdx[Axis], Block[Axis]);
  }
  return Values;
}

RunResults runLaunch(const Program &P, Contract &A, Judge &J,
                     const Simulation &With, bool MayFallShort) {
  if (!Runner::mayRunMore(With))
    return {};
  return Runner(P, A, J, With).run(MayFallShort);
}

bool runsFlawlessly(const Program &P, Contract &A, Judge &J,
                    const Simulation &With, const Assignment &Values,
                    bool OfRace) {
  return Runner(P, A, J, With).isFlawless(Values, OfRace);
}

} // namespace launchlint
