// Closed integer intervals, and what each operator does to them. On single
// points the result is exact, so this is also the model's one evaluator.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

namespace launchlint {

/// Wide enough for every C++ integer and for arithmetic that overflows one.
using Int = __int128;

/// Bounds at this magnitude stand for "no bound".
inline constexpr Int Infinity = Int(1) << 100;

std::string toString(Int Value);
inline Int ceilDiv(Int A, Int B) { return (A + B - 1) / B; }
inline bool isPowerOfTwo(Int V) { return V > 0 && (V & (V - 1)) == 0; }

struct Range {
  Int Lo = -Infinity;
  Int Hi = Infinity;

  static Range point(Int V) { return {V, V}; }
  bool empty() const { return Lo > Hi; }
  bool isPoint() const { return Lo == Hi; }
  bool contains(Int V) const { return Lo <= V && V <= Hi; }
  bool contains(const Range &R) const { return Lo <= R.Lo && R.Hi <= Hi; }
  Int clamp(Int V) const { return std::clamp(V, Lo, Hi); }
  Range meet(const Range &R) const {
    return {std::max(Lo, R.Lo), std::min(Hi, R.Hi)};
  }
  Range join(const Range &R) const {
    return {std::min(Lo, R.Lo), std::max(Hi, R.Hi)};
  }
  bool operator==(const Range &) const = default;
};

struct IntType {
  uint8_t Bits = 64;
  bool Signed = true;

  Range range() const {
    Int Count = Int(1) << Bits;
    return Signed ? Range{-Count / 2, Count / 2 - 1} : Range{0, Count - 1};
  }
  bool operator==(const IntType &) const = default;
};

inline constexpr IntType Int32{32, true}, UInt32{32, false}, Int64{64, true},
    UInt64{64, false};

/// Arithmetic is exact. A C++ operation is the exact one followed by a Wrap to
/// its type, so an overflow is a Wrap that changes its operand.
enum class Op : uint8_t {
  Literal,
  Symbol,
  Label, ///< Its operand, with a name attached.
  Wrap,
  Add,
  Sub,
  Mul,
  Div, ///< Truncates, as in C++.
  Rem,
  Shl,
  Shr,
  BitAnd,
  BitOr,
  BitXor,
  Min,
  Max,
  Less,
  Equal,
  Not,
  And,
  Or,
  Select,
  Ratio, ///< A floating-point value that is a quotient of integers.
};

/// Every value that \p Operator can give on operands from the ranges.
Range applyToRanges(Op Operator, IntType Type, const Range &A, const Range &B,
                    const Range &C);

} // namespace launchlint
