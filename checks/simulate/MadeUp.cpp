#include "simulate/MadeUp.h"

#include "model/Architecture.h"
#include "operations/Intrinsics.h"
#include "simulate/Numbers.h"

namespace launchlint::simulate {
namespace {

uint64_t integerFor(Filling Kind, Contents Holds, uint64_t Position,
                    uint64_t Random, bool IsSigned) {
  // The first length is more than a warp, and no multiple of a vector.
  constexpr uint64_t UnevenLength = 37, ShortStep = 3, RoundLength = 256,
                     SmallSetting = 8, Spread = 16, Neighbours = 29;
  const bool IsOrderly = Kind == Filling::Orderly;
  switch (Holds) {
  case Contents::Elements:
    return IsOrderly ? Position : Random % Spread - (IsSigned ? Spread / 4 : 0);
  case Contents::Lists:
    return IsOrderly ? Position % Neighbours : Random % Spread;
  case Contents::Counters:
    return 0;
  case Contents::Lengths:
    return IsOrderly ? UnevenLength + ShortStep * Position
                     : RoundLength * (Position + 1);
  case Contents::Settings:
    return IsOrderly ? SmallSetting : WarpSize;
  }
  llvm_unreachable("each kind has a case");
}

void addLeaves(const ir::Type &Type, int64_t Offset, std::vector<Leaf> &All) {
  constexpr int64_t Word = 4;
  const int64_t Bytes = Type.Bytes.value_or(0);
  if (const std::optional<Format> As = formatOf(Type); As && As->Count == 1) {
    All.push_back({Offset, *As, Type.Element != nullptr});
  } else if (Type.Is == ir::Type::Array) {
    for (int64_t I = 0; I < Type.Count && Bytes > 0; ++I)
      addLeaves(*Type.Element, Offset + I * *Type.Element->Bytes, All);
  } else if (Type.Definition && Type.Definition->FullyListed) {
    for (const ir::Member &Each : Type.Definition->Members)
      addLeaves(*Each.Of, Offset + Each.Offset, All);
  } else if (Type.Definition && !Type.Definition->Alternatives.empty()) {
    const size_t First = All.size();
    addLeaves(*Type.Definition->Alternatives.front().Of, Offset, All);
    for (Leaf &Each : llvm::drop_begin(All, First))
      Each.IsCertain = false;
  } else {
    for (int64_t At = 0; At < Bytes; At += Word)
      All.push_back(
          {Offset + At,
           {Format::Unsigned, static_cast<uint8_t>(std::min(Word, Bytes - At))},
           false,
           false});
  }
}

} // namespace

uint64_t mix(uint64_t Seed, uint64_t More) {
  uint64_t Bits = (Seed + More + 1) * 0x9e3779b97f4a7c15;
  Bits = (Bits ^ (Bits >> 32)) * 0xd6e8feb86659fd93;
  return Bits ^ (Bits >> 29);
}

uint64_t makeUp(Filling Kind, Contents Holds, uint64_t Position, uint64_t Seed,
                Format As) {
  const uint64_t Random = mix(Seed, static_cast<uint64_t>(Kind));
  if (As.Count > 1)
    return makeUp(Kind, Holds, Position, Seed, {As.Is, As.Bytes}) |
           makeUp(Kind, Holds, Position, Random, {As.Is, As.Bytes})
               << (8 * As.Bytes);
  if (As.Is == Format::Boolean)
    return Holds == Contents::Elements ? Random % 4 != 0
                                       : Kind == Filling::Orderly;
  if (!As.isReal())
    return wrapped(
        integerFor(Kind, Holds, Position, Random, As.Is == Format::Signed), As);
  const double Fraction = static_cast<double>((Random >> 41) + 1) * 0x1p-23;
  // A scale or a step is seldom tiny or negative.
  return bitsOf(Holds == Contents::Settings ? 1 + Fraction
                : Kind == Filling::Orderly  ? Fraction
                                            : 6 * Fraction - 2,
                As);
}

std::vector<Leaf> leavesOf(const ir::Type &Type) {
  std::vector<Leaf> All;
  addLeaves(Type, 0, All);
  return All;
}

} // namespace launchlint::simulate
