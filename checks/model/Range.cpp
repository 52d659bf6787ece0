#include "model/Range.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"

namespace launchlint {
namespace {

Range saturate(Int Lo, Int Hi) {
  return {std::clamp(Lo, -Infinity, Infinity - 1),
          std::clamp(Hi, -Infinity + 1, Infinity)};
}

bool unbounded(const Range &R) { return R.Lo <= -Infinity || R.Hi >= Infinity; }
bool fitsWord(Int V) { return V == static_cast<int64_t>(V); }

Int times(Int A, Int B) {
  if (fitsWord(A) && fitsWord(B))
    return A * B;
  auto Product = static_cast<long double>(A) * static_cast<long double>(B);
  if (Product >= 0x1p100L)
    return Infinity;
  return Product <= -0x1p100L ? -Infinity : A * B;
}

// 128-bit division is a library call, and nearly every value fits in a word.
Int over(Int A, Int B) {
  if (fitsWord(A) && fitsWord(B) && B != -1)
    return static_cast<int64_t>(A) / static_cast<int64_t>(B);
  return A / B;
}

template <typename Function>
Range corners(const Range &A, const Range &B, Function F) {
  if (A.isPoint() && B.isPoint()) {
    Int V = F(A.Lo, B.Lo);
    return saturate(V, V);
  }
  auto [Lo, Hi] =
      std::minmax({F(A.Lo, B.Lo), F(A.Lo, B.Hi), F(A.Hi, B.Lo), F(A.Hi, B.Hi)});
  return saturate(Lo, Hi);
}

Range divide(const Range &A, const Range &B) {
  if (!B.contains(0))
    return corners(A, B, over);
  if (B.isPoint())
    return {};
  Int Largest = std::max(-A.Lo, A.Hi);
  return {A.Lo >= 0 && B.Lo >= 0 ? 0 : -Largest, Largest};
}

Range remainder(const Range &A, const Range &B) {
  if (B == Range::point(0))
    return {};
  if (B.isPoint()) {
    Int Quotient = over(A.Lo, B.Lo);
    if (Quotient == over(A.Hi, B.Lo))
      return {A.Lo - Quotient * B.Lo, A.Hi - Quotient * B.Lo};
  }
  if (A.Lo >= 0 && A.Hi < B.Lo)
    return A;
  Int Largest = std::max(-B.Lo, B.Hi) - 1;
  return {A.Lo < 0 ? std::max(A.Lo, -Largest) : 0,
          A.Hi > 0 ? std::min(A.Hi, Largest) : 0};
}

Range wrap(const Range &A, IntType Type) {
  Range Whole = Type.range();
  if (Whole.contains(A))
    return A;
  if (unbounded(A))
    return Whole;
  Int Period = (A.Lo - Whole.Lo) >> Type.Bits;
  if (Period != (A.Hi - Whole.Lo) >> Type.Bits)
    return Whole;
  Int Shift = Period * (Int(1) << Type.Bits);
  return {A.Lo - Shift, A.Hi - Shift};
}

/// The smallest 2^n - 1 that is at least \p V.
Int allOnes(Int V) {
  Int Mask = 0;
  while (Mask < V)
    Mask = Mask * 2 + 1;
  return Mask;
}

Range bitAnd(const Range &A, const Range &B) {
  if (A.isPoint() && B.isPoint())
    return Range::point(A.Lo & B.Lo);
  if (A.isPoint())
    return bitAnd(B, A);
  if (B.isPoint() && A.Lo >= 0) {
    if (isPowerOfTwo(B.Lo + 1))
      return remainder(A, Range::point(B.Lo + 1));
    // A mask that only clears low bits rounds down, which keeps the order.
    Int Cleared = ~B.Lo & allOnes(A.Hi);
    if (isPowerOfTwo(Cleared + 1))
      return {A.Lo & B.Lo, A.Hi & B.Lo};
  }
  if (A.Lo >= 0 && B.Lo >= 0)
    return {0, std::min(A.Hi, B.Hi)};
  if (A.Lo >= 0 || B.Lo >= 0)
    return {0, A.Lo >= 0 ? A.Hi : B.Hi};
  return {};
}

Range bitMix(Op Operator, const Range &A, const Range &B) {
  if (A.isPoint() && B.isPoint())
    return Range::point(Operator == Op::BitOr ? A.Lo | B.Lo : A.Lo ^ B.Lo);
  if (A.Lo < 0 || B.Lo < 0)
    return {};
  return saturate(Operator == Op::BitOr ? std::max(A.Lo, B.Lo) : 0,
                  std::min(allOnes(std::max(A.Hi, B.Hi)), A.Hi + B.Hi));
}

Range truth(bool Always, bool Never) { return {Always ? 1 : 0, Never ? 0 : 1}; }

} // namespace

std::string toString(Int Value) {
  llvm::APInt Wide(
      128, {static_cast<uint64_t>(Value), static_cast<uint64_t>(Value >> 64)});
  return llvm::toString(Wide, 10, /*Signed=*/true);
}

Range applyToRanges(Op Operator, IntType Type, const Range &A, const Range &B,
                    const Range &C) {
  switch (Operator) {
  case Op::Literal:
  case Op::Symbol:
  case Op::Label:
    return A;
  case Op::Wrap:
    return wrap(A, Type);
  case Op::Add:
    return saturate(A.Lo + B.Lo, A.Hi + B.Hi);
  case Op::Sub:
    return saturate(A.Lo - B.Hi, A.Hi - B.Lo);
  case Op::Mul:
    return corners(A, B, times);
  case Op::Div:
    return divide(A, B);
  case Op::Rem:
    return remainder(A, B);
  case Op::Shl:
    return corners(A, B, [](Int V, Int By) {
      return times(V, Int(1) << std::clamp<Int>(By, 0, 100));
    });
  case Op::Shr:
    return corners(
        A, B, [](Int V, Int By) { return V >> std::clamp<Int>(By, 0, 127); });
  case Op::BitAnd:
    return bitAnd(A, B);
  case Op::BitOr:
  case Op::BitXor:
    return bitMix(Operator, A, B);
  case Op::Min:
    return {std::min(A.Lo, B.Lo), std::min(A.Hi, B.Hi)};
  case Op::Max:
    return {std::max(A.Lo, B.Lo), std::max(A.Hi, B.Hi)};
  case Op::Less:
    return truth(A.Hi < B.Lo, A.Lo >= B.Hi);
  case Op::Equal:
    return truth(A.isPoint() && A == B, A.meet(B).empty());
  case Op::Not:
    return {1 - A.Hi, 1 - A.Lo};
  case Op::And:
    return {A.Lo & B.Lo, A.Hi & B.Hi};
  case Op::Or:
    return {A.Lo | B.Lo, A.Hi | B.Hi};
  case Op::Select:
    if (A.isPoint())
      return A.Lo != 0 ? B : C;
    return B.join(C);
  case Op::Ratio:
    return {};
  }
  return {};
}

} // namespace launchlint
