#include "runtime_probe/plan/Sizes.h"

#include "model/Architecture.h"

namespace launchlint {
namespace {

/// Several times the largest L2 cache.
constexpr int64_t WantedBytes = 384 << 20;
constexpr int64_t MostBytes = int64_t{4} << 30;
/// Keeps even an uncoalesced matrix product to a few hundredths of a second.
constexpr Int MostWork = Int(1) << 33;
constexpr int64_t MostControlBytes = 64 << 20;
/// Smaller numbers tend to be radii, channel counts and flags, not extents.
constexpr Int SmallestExtent = 16;

ExprList integerArguments(const Launch &L) {
  ExprList Passed;
  for (const Argument &Arg : L.Arguments)
    for (const Field &Part : Arg.Fields)
      if (Part.Type == Element::Integer)
        Passed.push_back(Part.Value);
  return Passed;
}

bool isNamedNumber(Expr E) {
  if (E.op() != Op::Label)
    return false;
  bool Innermost = true;
  walk(E.operand(0), [&](Expr Part) {
    Innermost &= Part.op() != Op::Label && Part.op() != Op::Symbol;
    return Innermost;
  });
  return Innermost;
}

/// The inputs and constants that the integer arguments are made of. Those
/// that set the block are left out: the kernel may depend on them.
ExprSet sizesOf(const Launch &L) {
  const ExprList Passed = integerArguments(L);
  ExprSet Sizes;
  walk(Passed, [&](Expr E) {
    const bool IsInput = E.op() == Op::Symbol && E.has(kind::Input);
    if ((IsInput || isNamedNumber(E)) && !contains(volume(L.Block), E))
      Sizes.insert(E);
    return !isNamedNumber(E);
  });
  for (Expr Value : Passed)
    if (Value.op() == Op::Literal && !contains(volume(L.Block), Value))
      Sizes.insert(Value);
  return Sizes;
}

/// Climbs through the situations that \p Step gives until the data is large.
std::optional<Replay>
climb(llvm::function_ref<std::optional<Situation>(int Doublings)> Step) {
  std::optional<Replay> Best;
  for (int Doublings = 0; Doublings < 24; ++Doublings) {
    std::optional<Situation> Next = Step(Doublings);
    if (!Next || !Next->knowsShape() || (Best && !Next->isLegal()))
      break;
    // A small size may round down to an empty grid.
    if (!Next->isLegal())
      continue;
    Replay Run = Next->replay();
    if (footprint(Run) > MostBytes || (Best && Next->work() > MostWork))
      break;
    if (Best && (footprint(Run) < footprint(*Best) ||
                 (Run.Scalars == Best->Scalars && Run.Config == Best->Config)))
      break;
    Best = std::move(Run);
    if (footprint(*Best) >= WantedBytes)
      break;
  }
  return Best;
}

} // namespace

int64_t footprint(const Replay &Run) {
  int64_t Total = 0;
  for (const Region &R : Run.Regions)
    Total += R.Bytes;
  return Total;
}

bool isAffordable(Situation &Chosen) {
  return footprint(Chosen.replay()) <= MostBytes && Chosen.work() <= MostWork;
}

std::optional<Replay> largeReplay(Contract &A) {
  if (A.scenarios().empty())
    return std::nullopt;
  const Launch &L = A.launch();
  const Assignment &Written = A.scenarios().front();
  if (!A.shapeInputs().empty() || !Written[volume(L.Grid)]) {
    // Timing blames no input, so it may also pick sizes that are opaque.
    ExprList Sized = integerArguments(L);
    llvm::append_range(Sized, L.Grid);
    ExprSet Opaque = symbolsOf(Sized, kind::Opaque);
    Opaque.remove_if([&](Expr Sym) {
      return Written.lookup(Sym) || contains(volume(L.Block), Sym);
    });
    return climb([&](int Doublings) -> std::optional<Situation> {
      const Int Size = 32 << Doublings;
      std::optional<Assignment> Values = A.scenarioNear(Size);
      if (!Values)
        return std::nullopt;
      for (Expr Sym : Opaque)
        Values->set(Sym, Sym.range().clamp(Size));
      return Situation(A, *Values);
    });
  }

  ExprSet Sizes = sizesOf(L);
  Sizes.remove_if([&](Expr Size) {
    // A small literal may well be an element's size or a step too.
    return !contains(volume(L.Grid), Size) ||
           (Size.op() == Op::Literal && Written.at(Size) < SmallestExtent);
  });
  return climb([&](int Doublings) {
    Resized Scaled;
    for (Expr Size : Sizes)
      Scaled.emplace_back(Size, Written.at(Size) << Doublings);
    return std::optional(Situation(A, Written, Scaled));
  });
}

bool hasOpaqueSizes(const Contract &A) {
  return llvm::any_of(integerArguments(A.launch()), [&](Expr Value) {
    return !A.scenarios().front()[Value];
  });
}

std::optional<Resized> evenSizes(const Situation &Original, const Contract &A) {
  const ExprSet Sizes = sizesOf(A.launch());
  for (Int Side : {1 << 16, 1 << 11, 1 << 7, 1 << 5}) {
    Resized Even;
    for (Expr Size : Sizes)
      if (Int Value = Original.values().at(Size); Value > 1)
        Even.emplace_back(Size, Value < SmallestExtent ? 4 : Side);
    Situation Changed(A, Original.values(), Even);
    if (Even.empty() || !Changed.isLegal())
      continue;
    // A product of sizes that wraps to 0 leaves nothing to touch.
    if (const int64_t Bytes = footprint(Changed.replay());
        Bytes > 0 && Bytes <= MostControlBytes)
      return Even;
  }
  return std::nullopt;
}

std::optional<Resizing> resizingOf(const Contract &A, const Geometry &Config) {
  const Launch &L = A.launch();
  const unsigned Axis = Config.Block[1] > 1 ? 1 : 0;
  if ((L.Body->Reads & kind::blockDim(Axis)) == 0 || Config.Block.volume() == 0)
    return std::nullopt;
  // A shared array of fixed size may have one slot for each thread.
  Int Most =
      L.Body->StaticSharedBytes > 0 ? Config.Block.volume() : MaxBlockThreads;
  Most = std::min(Most, L.MaxThreads.value_or(Most));
  // A grid that was not divided from a size counts rows or batches.
  return Resizing{Axis, A.axis(Axis).has_value(), static_cast<int64_t>(Most)};
}

} // namespace launchlint
