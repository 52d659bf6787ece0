#include "contract/RunInputs.h"

#include "contract/Contents.h"
#include "contract/KnownData.h"
#include "contract/Situation.h"
#include "model/Architecture.h"
#include "model/Linear.h"
#include "model/Pointer.h"

#include <numeric>

namespace launchlint {
namespace {

constexpr Int StepsPerAccess = 25, UsualTrips = 4, CheapSteps = 300'000;
/// A prime, so that no two strides have a small multiple in common.
constexpr Int RoomyStride = 65'537;

} // namespace

RunInputs::RunInputs(const Program &P, Contract &A, Relations &Related)
    : P(P), A(A), L(A.launch()), Related(Related) {
  HasInputs = llvm::any_of(L.numbers(),
                           [&](Expr Each) { return !A.sizesIn(Each).empty(); });
  classifyInputs();
  classifyIndices();
  ExprList Decided;
  for (const Access &Use : L.Body->Accesses)
    Decided.append({Use.Offset, Use.Guard});
  for (const Expr Data : symbolsOf(Decided, kind::Opaque))
    if (Data.symbol().IsData && !Data.symbol().Sources.empty())
      if (const Buffer *From = soleTarget(Data.symbol().Sources.front()))
        Steering.insert(From);
}

/// Code expects a tail of a size that it rounds up or tests an index against,
/// and a value that it compares an input with.
void RunInputs::classifyInputs() {
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (A.axis(Axis) && A.axis(Axis)->RoundsUp)
      Uneven.insert_range(inputsOf(A.axis(Axis)->Extent));
  ExprList Guards;
  for (const Access &Use : L.Body->Accesses)
    Guards.push_back(Use.Guard);
  walk(Guards, [&](Expr E) {
    if (E.op() == Op::Less &&
        E.operand(0).has(kind::ThreadIdx) != E.operand(1).has(kind::ThreadIdx))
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
  ExprList Offsets;
  for (const Access &Use : L.Body->Accesses)
    Offsets.push_back(Use.Offset);
  Strides = operandsIn(Offsets, kind::Input);
  Strides.set_subtract(inputsOf(Guards));
  Strides.set_subtract(A.shapeInputs());
}

/// Made-up data is to be well formed for the way that the kernel uses it.
void RunInputs::classifyIndices() {
  const std::vector<Access> &All = L.Body->Accesses;
  auto IsWrittenWhere = [&](const Buffer *Target, auto Test) {
    return llvm::any_of(All, [&](const Access &Each) {
      return Each.Target == Target && Each.writes() && Test(Each);
    });
  };
  for (const auto [Position, Use] : llvm::enumerate(All)) {
    const ExprSet Data = operandsIn(Use.Offset, kind::Opaque);
    if (Data.size() != 1 || !Data.front().symbol().IsData ||
        Data.front().symbol().Sources.empty())
      continue;
    const Expr Address = Data.front().symbol().Sources.front();
    const Access &Before = All[Position - (Position > 0 ? 1 : 0)];
    const bool AddsConstant =
        Use.writes() && Use.Value.valid() && Before.Value.valid() &&
        Before.reads() && Before.Offset == Use.Offset &&
        Before.Target == Use.Target && [&] {
          const Expr Sum = Use.Value.bare();
          return Sum.op() == Op::Add &&
                 Sum.operand(0).bare() == Before.Value.bare() &&
                 Sum.operand(1).constant();
        }();
    IndexUse As = IndexUse::Other;
    if (Address.has(kind::ThreadIdx))
      As = AddsConstant && !Use.Offset.has(kind::Varying) &&
                   !Use.Guard.has(kind::Opaque)
               ? IndexUse::Keys
           : Use.Target->isShared() && Use.reads() &&
                   (Use.Atomic || !IsWrittenWhere(Use.Target,
                                                  [&](const Access &Each) {
                                                    return Each.Offset ==
                                                           Use.Offset;
                                                  }))
               ? IndexUse::Lookups
               : As;
    else if (!Use.writes() && Use.Offset.has(kind::BlockIdx) &&
             IsWrittenWhere(Use.Target, [](const Access &Each) {
               return Each.Offset.has(kind::BlockIdx) &&
                      !Each.Offset.has(kind::Opaque);
             }))
      As = IndexUse::Picks;
    if (const Buffer *From = soleTarget(Address);
        From && As > Indices.lookup(From))
      Indices[From] = As;
  }
}

std::optional<Assignment> RunInputs::scenario(Sizing Wanted, Expr Keeping) {
  if (!HasInputs)
    return A.fullScenarios().front().fork();
  return A.scenarioOf(
      [&](Expr Sym) -> Int {
        if (OfBlock.contains(Sym))
          return std::max<Int>(Wanted.Size, WarpSize);
        if (const auto Own = llvm::find(Strides, Sym);
            Wanted.IsRoomy && Own != Strides.end())
          return RoomyStride * (Wanted.IsShort ? Strides.end() - Own
                                               : 1 + (Own - Strides.begin())) +
                 Wanted.Size;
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

std::optional<Assignment>
RunInputs::scenarioGrownTo(Sizing Wanted, Expr Keeping, Expr Needed) {
  std::optional<Assignment> Values = scenario(Wanted, Keeping);
  if (!Values || Values->holds(Needed))
    return Values;
  // The first factor of a size is mostly the outermost, which changes least of
  // what one block does. And a search by ranges is lost in bit tricks.
  ExprList Inputs = inputsOf(Needed).takeVector();
  llvm::sort(Inputs,
             [](Expr X, Expr Y) { return X.node()->Id < Y.node()->Id; });
  for (const Expr Input : Inputs)
    for (Int Size = 2 * Wanted.Size; Size <= INT32_MAX; Size *= 2) {
      Assignment Grown = Values->fork();
      Grown.set(Input, Size);
      if (!Grown.holds(Needed))
        continue;
      if (std::optional<Assignment> Found =
              scenario(Wanted, Keeping && equal(Input, Size) && Needed))
        return Found;
      break;
    }
  Values = scenario(Wanted, Keeping && Needed);
  return Values && Values->holds(Needed) ? std::move(Values) : std::nullopt;
}

/// About how many steps the first block takes.
Int RunInputs::workOf(const Assignment &Scenario) const {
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
          Times[I] * std::clamp<Int>(
                         (Each.Trips.valid() ? First[Each.Trips] : std::nullopt)
                             .value_or(UsualTrips),
                         0, INT32_MAX),
          INT32_MAX);
  return std::reduce(Times.begin(), Times.end()) * StepsPerAccess *
         First.at(volume(L.Block));
}

std::optional<Assignment> RunInputs::cheapScenario(Sizing &Chosen) {
  std::optional<Assignment> Values;
  for (const Int Size : RunSizes) {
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
    if (!HasInputs || Work < CheapSteps)
      break;
  }
  return Values ? Values : A.fullScenarios().front().fork();
}

bool RunInputs::isLengthTied(const Buffer &Target) {
  const auto [Known, IsNew] = Tied.try_emplace(&Target, !HasInputs);
  if (IsNew && HasInputs && Target.Assumes.empty() && !L.Body->escapes(&Target))
    Known->second = llvm::all_of(L.Body->Accesses, [&](const Access &Use) {
      return Use.Target != &Target ||
             Related.areTied(Target.Bytes,
                             Use.Offset + Use.Guard + A.started());
    });
  return Known->second;
}

Replay RunInputs::describe(const Assignment &Values) {
  Situation Given(A, Values);
  Replay Run = Given.describe();
  for (auto [I, Own] : llvm::enumerate(Run.Regions)) {
    const Buffer *Target = Given.bufferAt(I);
    Own.IsStated = Own.IsStated && Target && isLengthTied(*Target);
    if (const Expr From =
            Target && !L.HostLoop ? unwrittenFrom(P, L, *Target) : Expr();
        From.valid() && Values[From] &&
        (From.is(0) || (Own.IsStated && Values.at(From) < Own.Bytes &&
                        isSubset(inputsOf(From), inputsOf(Target->Bytes)))))
      Own.UnwrittenFrom = Values.at(From);
    Own.UsedAs = Indices.lookup(Target);
    if (std::optional<KnownData> Data =
            Steering.contains(Target) ? KnownData::of(P, L, *Target, Values)
                                      : std::nullopt)
      Own.Holds = std::move(*Data);
    Own.Written =
        Target && (L.Body->escapes(Target) ||
                   llvm::any_of(L.Body->Accesses, [&](const Access &Use) {
                     return Use.Target == Target && Use.writes();
                   }));
  }
  return Run;
}

std::vector<std::pair<Span, int64_t>>
RunInputs::readsIn(const Assignment &Values) const {
  std::vector<std::pair<Span, int64_t>> Reads;
  for (const Access &Use : L.Body->Accesses)
    if (!Use.writes() && !Use.Target->isShared() &&
        !Use.Offset.has(kind::ThreadIdx | kind::Counter) && Use.Value.valid() &&
        Use.Value.op() == Op::Symbol && Values.lookup(Use.Value))
      Reads.emplace_back(Use.Where, Values.at(Use.Value));
  return Reads;
}

std::vector<std::pair<Span, int64_t>>
RunInputs::readsToStore(const Assignment &Values) {
  const auto Store = llvm::find_if(L.Body->Accesses, [](const Access &Use) {
    return Use.writes() && Use.Target->isGlobal();
  });
  if (Store == L.Body->Accesses.end() || !Store->Guard.has(kind::Opaque))
    return {};
  // A length that keeps the last thread busy keeps them all.
  for (const Int Thread : {Values.at(L.Block[0]) - 1, Int{0}}) {
    Assignment First = Values.fork();
    for (const Expr Index :
         symbolsOf(Store->Guard, kind::Index | kind::Counter))
      First.set(Index, Index == L.ThreadIdx[0] ? Thread : 0);
    if (const auto Found = solve(Store->Guard, First, A.budget()).Witness)
      return readsIn(*Found);
  }
  return {};
}

const Buffer *RunInputs::bufferOf(const Assignment &Values,
                                  size_t Region) const {
  return Situation(A, Values).bufferAt(Region);
}

} // namespace launchlint
