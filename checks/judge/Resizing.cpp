// Changes one size, and sees which accesses follow it.

#include "judge/Comparisons.h"

#include "model/Linear.h"

#include "llvm/ADT/MapVector.h"

namespace launchlint {
namespace {

using simulate::Fault;
using simulate::Trace;
using simulate::Traces;

constexpr size_t MaxAccesses = 64, MaxLimits = 2, MaxStrides = 4;

llvm::ArrayRef<Access> firstAccesses(const Launch &L) {
  return llvm::ArrayRef(L.Body->Accesses).take_front(MaxAccesses);
}

/// A size, and a guard that tests it.
using Limit = std::pair<Expr, Expr>;

/// No test turns a thread away from it. A block that knows that it is not the
/// last has a whole tile.
bool isOpen(const Access &Use) {
  return Use.Target->isGlobal() && Use.Offset.has(kind::ThreadIdx) &&
         !Use.Guard.has(kind::ThreadIdx | kind::GridDim);
}

/// The sizes that turn threads away from a buffer which all threads touch at
/// another place.
llvm::SmallMapVector<Expr, Expr, 2> partialLimits(const Launch &L) {
  llvm::SmallPtrSet<const Buffer *, 4> Open;
  for (const Access &Use : firstAccesses(L))
    if (isOpen(Use))
      Open.insert(Use.Target);
  llvm::SmallMapVector<Expr, Expr, 2> Limits;
  for (const Access &Use : firstAccesses(L))
    if (Open.contains(Use.Target))
      for (const UpperBound &Bound : upperBounds(Use.Guard, kind::ThreadIdx))
        if (Bound.Limit.has(kind::Opaque) ||
            (Bound.Limit.has(kind::Input) && !Use.Target->Bytes.valid()))
          Limits.try_emplace(Bound.Limit, Use.Guard);
  return Limits;
}

struct Sized {
  Assignment Values;
  Traces Traced = {};
};

/// Runs the first block with this value for the size. Data that all its threads
/// read is chosen so that the first passes the guard.
Sized runUpTo(const Comparison &With, Limit End, Int Value) {
  const auto [Size, Guard] = End;
  Substitution InFirst;
  for (const Expr Index : symbolsOf({Size, Guard}, kind::Varying))
    InFirst.replace(Index, 0);
  const Expr HasValue = equal(InFirst(Size), Value);
  std::optional<Assignment> Values = With.Given.scenario(
      {}, With.Preconditions() && (Size.has(kind::Opaque) ? 1 : HasValue));
  if (Values && Values->holds(With.A.legal()))
    Values =
        solve(HasValue && InFirst(Guard), *Values, With.A.budget()).Witness;
  if (!Values)
    return {};
  simulate::Trial Wanted = With.trialOf(*Values, {Shape()});
  Wanted.GivenReads = With.Given.readsIn(*Values);
  return {std::move(*Values), With.Trace(std::move(Wanted))};
}

void compareEndsAt(const Comparison &With, Limit End) {
  // Whole vectors, and less than a warp.
  constexpr Int Short = 16, Longer = 24, ElementsPerThread = 16;
  const Sized Less = runUpTo(With, End, Short),
              More = runUpTo(With, End, Longer);
  auto Gain = [&](const Traces::value_type &Each) -> std::optional<int64_t> {
    const auto Other = More.Traced.find(Each.first);
    return Other == More.Traced.end()
               ? std::nullopt
               : std::optional(std::ssize(Other->second.Visits) -
                               std::ssize(Each.second.Visits));
  };
  // A count that only says how many elements get some treatment is no length.
  // It is one if the kernel goes as far as it says, or if it is data that ends
  // another buffer in the same way.
  auto IsLength = [&](const Traces::value_type &Open,
                      const Traces::value_type &Ended) {
    if (End.first.has(kind::Opaque) &&
        llvm::any_of(Less.Traced, [&](const Traces::value_type &Beside) {
          return Beside.second.Object != Open.second.Object &&
                 Beside.second.Writes == Open.second.Writes &&
                 Gain(Beside) == Gain(Ended);
        }))
      return true;
    const Traces Long =
        runUpTo(With, End,
                ElementsPerThread *
                    Less.Values.at(volume(With.A.launch().Block)))
            .Traced;
    return Long.contains(Open.first) && Long.contains(Ended.first) &&
           Long.at(Ended.first).last() > Long.at(Open.first).last();
  };
  for (const Traces::value_type &Open : Less.Traced)
    for (const Traces::value_type &Ended : Less.Traced) {
      const Trace &Own = Open.second, &Theirs = Ended.second;
      if (Own.Object != Theirs.Object || Gain(Open) != 0 || Gain(Ended) <= 0 ||
          Own.Visits.front() != Theirs.Visits.front() ||
          Own.last() <= More.Traced.at(Ended.first).last() ||
          Theirs.firstBeyond(Own) ||
          llvm::none_of(firstAccesses(With.A.launch()),
                        [&](const Access &Use) {
                          return Use.Where == Own.Where && isOpen(Use);
                        }) ||
          !IsLength(Open, Ended))
        continue;
      Observed &Shown = With.Faults.emplace_back(With.faultOf(
          Fault::Unguarded, Less.Values, Own, *Own.firstBeyond(Theirs)));
      Shown.Seen.Other.Where = Theirs.Where;
      Shown.Size = End.first;
      break;
    }
}

/// The inputs in which two indices into one buffer differ.
ExprSet rivalStrides(const Contract &A) {
  llvm::SmallDenseMap<const Buffer *, ExprSet> First;
  ExprSet Rivals;
  for (const Access &Use : firstAccesses(A.launch())) {
    const ExprSet Own = operandsIn(Use.Offset, kind::Input);
    if (!Use.Target->isGlobal() || Own.empty())
      continue;
    const ExprSet &Theirs = First.try_emplace(Use.Target, Own).first->second;
    if (isSubset(Own, Theirs) || isSubset(Theirs, Own))
      continue;
    for (const Expr Input : llvm::concat<const Expr>(Own, Theirs))
      if (Own.contains(Input) != Theirs.contains(Input) && A.isPassed(Input))
        Rivals.insert(Input);
  }
  return Rivals;
}

/// The smallest scenario in which no two of them are equal; null if there is
/// none. The probe compares a fixed copy, and has only the scenarios for that.
const Assignment *withUnlikeValues(const Contract &A, const ExprSet &Strides) {
  const Assignment *Best = nullptr;
  Int Least = Infinity;
  for (const Assignment &Each : A.fullScenarios()) {
    std::set<Int> Values;
    for (const Expr Stride : Strides)
      Values.insert(Each.at(Stride));
    if (Values.size() == Strides.size() && *Values.rbegin() < Least &&
        Each.holds(A.legal())) {
      Best = &Each;
      Least = *Values.rbegin();
    }
  }
  return Best;
}

/// The elements that the launch gives to each block, by the ways to tell.
llvm::SmallVector<Int> sharesOf(const Contract &A, const Assignment &Values) {
  llvm::SmallVector<Int> Shares;
  for (const Expr Size : inputsOf(A.launch().Block[0]))
    Shares.push_back(Values.at(Size));
  if (A.axis(0))
    Shares.push_back(Values.at(A.axis(0)->PerBlock));
  return Shares;
}

/// All stores to each region, as one trace.
std::map<size_t, Trace> storesIn(const Traces &All) {
  std::map<size_t, Trace> Stores;
  for (const Trace &Each : llvm::make_second_range(All))
    if (Each.Writes && Each.Region)
      if (const auto [Known, IsNew] = Stores.try_emplace(*Each.Region, Each);
          !IsNew) {
        llvm::append_range(Known->second.Visits, Each.Visits);
        llvm::sort(Known->second.Visits);
      }
  return Stores;
}

} // namespace

void compareEnds(const Comparison &With) {
  for (const auto Limits = partialLimits(With.A.launch());
       const Limit &End : Limits.getArrayRef().take_front(MaxLimits))
    compareEndsAt(With, End);
}

void compareStrides(const Comparison &With) {
  const ExprSet Strides = rivalStrides(With.A);
  if (Strides.size() < 2 || Strides.size() > MaxStrides)
    return;
  const Assignment *Values = withUnlikeValues(With.A, Strides);
  if (!Values)
    return;
  simulate::Trial Unchanged = With.trialOf(*Values, {Shape()});
  const Shape Grid = Unchanged.Launch.Config.Grid,
              Last = Grid.indexOf(Grid.volume() - 1);
  Unchanged.Traced.push_back(Last);
  const Traces Plain = With.Trace(std::move(Unchanged));
  // One more in a stride moves the last row by many elements, and one more in a
  // width moves its end by one.
  std::map<const Trace *, ExprSet> StepsBy;
  llvm::DenseMap<Expr, llvm::SmallSetVector<uint32_t, 2>> Moves;
  for (const Expr Stride : Strides) {
    Assignment Changed = Values->fork();
    Changed.set(Stride, Values->at(Stride) + 1);
    simulate::Trial Wanted = With.trialOf(Changed, {Shape(), Last});
    Wanted.Launch.Config.Grid = Grid;
    for (const auto &[Key, Moved] : With.Trace(std::move(Wanted)))
      if (Plain.contains(Key) &&
          Moved.last() > Plain.at(Key).last() + Moved.Bytes) {
        StepsBy[&Plain.at(Key)].insert(Stride);
        Moves[Stride].insert(Moved.Object);
      }
  }
  auto SoleStride = [&](const Trace &Each) {
    return StepsBy[&Each].size() == 1 ? StepsBy[&Each].front() : Expr();
  };
  for (const Trace &Wrong : llvm::make_second_range(Plain))
    for (const Trace &Right : llvm::make_second_range(Plain)) {
      const Expr Borrowed = SoleStride(Wrong), Own = SoleStride(Right);
      // The parts of a workspace start in different places.
      if (Wrong.Object != Right.Object || !Wrong.Region || !Borrowed.valid() ||
          !Own.valid() || Moves[Borrowed].size() == 1 ||
          Moves[Own].size() > 1 ||
          std::abs(Wrong.first() - Right.first()) >=
              Values->at(Own) * Wrong.Bytes)
        continue;
      Observed &Shown = With.Faults.emplace_back(With.faultOf(
          Fault::OtherStride, *Values, Wrong, Wrong.Visits.back(), Last));
      Shown.Seen.Other.Where = Right.Where;
      Shown.Size = Own;
      Shown.WrongSize = Borrowed;
      return;
    }
}

void compareShares(const Comparison &With) {
  const std::optional<Assignment> Values = With.Given.scenarioGrownTo(
      {}, With.Preconditions(),
      With.A.axis(0) && With.A.launch().Grid[0].range().Hi > 1
          ? With.A.launch().Grid[0] > 1
          : 1);
  if (!Values || !Values->holds(With.A.legal()))
    return;
  simulate::Trial Wanted = With.trialOf(*Values, {Shape()});
  const Geometry &Config = Wanted.Launch.Config;
  const std::map<size_t, Trace> First = storesIn(With.Trace(Wanted));
  Wanted.Traced = {Shape{1, 0, 0}};
  const std::map<size_t, Trace> Next =
      Config.Grid[0] > 1 ? storesIn(With.Trace(Wanted)) : First;
  for (const auto &[Region, Own] : First) {
    llvm::SmallVector<Int> Shares = sharesOf(With.A, *Values);
    if (Next.contains(Region))
      Shares.push_back((Next.at(Region).first() - Own.first()) / Own.Bytes);
    const int64_t Stores = std::ssize(Own.Visits),
                  Reached = (Own.last() - Own.first()) / Own.Bytes + 1;
    const auto Twice = std::ranges::adjacent_find(
        Own.Visits, [](Trace::Visit One, Trace::Visit Other) {
          return One.Offset == Other.Offset && One.Thread != Other.Thread;
        });
    if (Twice == Own.Visits.end() || Reached >= Stores ||
        Reached <= Config.Block.volume() || !llvm::is_contained(Shares, Stores))
      continue;
    Fault &Seen =
        With.Faults
            .emplace_back(With.faultOf(Fault::Overlaid, *Values, Own, *Twice))
            .Seen;
    Seen.Other.Thread = std::next(Twice)->Thread;
    Seen.Length = Stores;
    Seen.Lane = Reached;
  }
}

} // namespace launchlint
