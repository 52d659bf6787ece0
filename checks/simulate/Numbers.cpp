#include "simulate/Numbers.h"

#include "model/Range.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

namespace launchlint::simulate {
namespace {

using ir::Format;
using ir::Formula;
using enum ir::Formula;

constexpr unsigned NarrowSign = 0x8000;

int fractionBits(Format As) { return As.Is == Format::Half ? 10 : 7; }
int leastExponent(Format As) { return As.Is == Format::Half ? -14 : -126; }
unsigned infinity(Format As) {
  return (NarrowSign - 1) >> fractionBits(As) << fractionBits(As);
}

double widen(uint64_t Bits, Format As) {
  const unsigned Size = Bits & (NarrowSign - 1), One = 1 << fractionBits(As);
  const int Exponent = std::max(Size / One, 1U) - 1;
  const double Value =
      Size > infinity(As) ? NAN
      : Size == infinity(As)
          ? INFINITY
          : std::ldexp(Size - Exponent * One,
                       Exponent + leastExponent(As) - fractionBits(As));
  return (Bits & NarrowSign) != 0 ? -Value : Value;
}

uint64_t narrow(double Real, Format As) {
  if (std::isnan(Real))
    return NarrowSign - 1;
  const double Size = std::min(std::abs(Real), 0x1p200);
  const int Exponent = std::max(std::ilogb(Size), leastExponent(As));
  const auto Digits = static_cast<unsigned>(
      std::nearbyint(std::ldexp(Size, fractionBits(As) - Exponent)));
  return (std::signbit(Real) ? NarrowSign : 0) |
         std::min(((Exponent - leastExponent(As)) << fractionBits(As)) + Digits,
                  infinity(As));
}

Int integerOf(Number Each) {
  return Each.As.Is == Format::Signed ? Int(static_cast<int64_t>(Each.Bits))
                                      : Int(Each.Bits);
}

Number halfOf(Number Whole, unsigned Which) {
  if (Whole.As.Count == 1)
    return Whole;
  Whole.As.Count = 1;
  return {wrapped(Whole.Bits >> (8 * Whole.As.Bytes * Which), Whole.As),
          Whole.As};
}

double onReals(Formula By, double X, double Y, double Z, bool IsUnary,
               Format Result) {
  switch (By) {
  case ConvertNearest:
  case Rint:
    return std::nearbyint(X);
  case ConvertDown:
  case Floor:
    return std::floor(X);
  case ConvertUp:
  case Ceil:
    return std::ceil(X);
  case Exchange:
    return Y;
  case Add:
    return X + Y;
  case Sub:
    return IsUnary ? -X : X - Y;
  case Mul:
    return IsUnary ? X : X * Y;
  case Div:
    return X / Y;
  case Rem:
    return std::fmod(X, Y);
  case Fma:
    return Result.Is == Format::Float
               ? std::fma(static_cast<float>(X), static_cast<float>(Y),
                          static_cast<float>(Z))
               : std::fma(X, Y, Z);
  case Negate:
    return -X;
  case Abs:
    return std::abs(X);
  case Min:
    return std::fmin(X, Y);
  case Max:
    return std::fmax(X, Y);
  case Less:
    return X < Y;
  case Greater:
    return X > Y;
  case AtMost:
    return X <= Y;
  case AtLeast:
    return X >= Y;
  case Equal:
    return X == Y;
  case Unequal:
    return X != Y;
  case IsNan:
    return std::isnan(X);
  case IsInf:
    return std::isinf(X);
  case IsFinite:
    return std::isfinite(X);
  case SignBit:
    return std::signbit(X);
  case CopySign:
    return std::copysign(X, Y);
  case Trunc:
    return std::trunc(X);
  case Round:
    return std::round(X);
  case Saturate:
    return std::fmin(std::fmax(X, 0), 1);
  case Reciprocal:
    return 1 / X;
  case Sqrt:
    return std::sqrt(X);
  case Rsqrt:
    return 1 / std::sqrt(X);
  case Cbrt:
    return std::cbrt(X);
  case Hypot:
    return std::hypot(X, Y);
  case Pow:
    return std::pow(X, Y);
  case Ldexp:
    return std::ldexp(X, static_cast<int>(std::clamp(Y, -1e4, 1e4)));
  case Exp:
    return std::exp(X);
  case Exp2:
    return std::exp2(X);
  case Exp10:
    return std::pow(10, X);
  case Expm1:
    return std::expm1(X);
  case Log:
    return std::log(X);
  case Log2:
    return std::log2(X);
  case Log10:
    return std::log10(X);
  case Log1p:
    return std::log1p(X);
  case Sin:
    return std::sin(X);
  case Cos:
    return std::cos(X);
  case Tan:
    return std::tan(X);
  case Asin:
    return std::asin(X);
  case Acos:
    return std::acos(X);
  case Atan:
    return std::atan(X);
  case Atan2:
    return std::atan2(X, Y);
  case Sinh:
    return std::sinh(X);
  case Cosh:
    return std::cosh(X);
  case Tanh:
    return std::tanh(X);
  case Erf:
    return std::erf(X);
  case Erfc:
    return std::erfc(X);
  case CompareAndSwap:
    return X == Y ? Z : X;
  default: // It converts, or is not for real numbers.
    return X;
  }
}

Int permuteBytes(uint64_t Both, Int Selector, bool SpreadsSigns) {
  Int Result = 0;
  for (unsigned Place = 0; Place < 4; ++Place, Selector >>= 4) {
    const auto Byte = static_cast<int8_t>(Both >> (8 * (Selector & 7)));
    Result |= ((SpreadsSigns && (Selector & 8) != 0 ? Byte >> 7 : Byte) & 0xff)
              << (8 * Place);
  }
  return Result;
}

Int dotOfBytes(Number Left, Number Right) {
  Int Sum = 0;
  for (unsigned Shift = 0; Shift < 32; Shift += 8) {
    const Format Byte{Left.As.Is, 1};
    Sum += integerOf({wrapped(Left.Bits >> Shift, Byte), Byte}) *
           integerOf({wrapped(Right.Bits >> Shift, Byte), Byte});
  }
  return Sum;
}

/// None if the formula is for real numbers.
std::optional<Int> onIntegers(const ir::Operation &Does,
                              const std::array<Number, 3> &Given,
                              Format Result) {
  const Int X = integerOf(Given[0]), Y = integerOf(Given[1]),
            Z = integerOf(Given[2]);
  const unsigned Width = 8 * Given[0].As.Bytes;
  const uint64_t Own = wrapped(X, {Format::Unsigned, Given[0].As.Bytes});
  const uint64_t Both = Own | (Given[1].Bits << 32);
  auto InResult = [&](Int Each) {
    return integerOf({wrapped(Each, Result), Result});
  };
  auto Low24 = [&](Int Each) {
    return integerOf({wrapped(Each, {Result.Is, 3}), Result});
  };
  switch (Does.By) {
  case Convert:
    return X;
  case Exchange:
    return Y;
  case Add:
    return X + Y;
  case Sub:
    return X - Y;
  case Mul:
    return Given[0].Bits * Given[1].Bits;
  case Negate:
    return -X;
  case Abs:
    return X < 0 ? -X : X;
  case Min:
    return std::min(InResult(X), InResult(Y));
  case Max:
    return std::max(InResult(X), InResult(Y));
  case And:
    return X & Y;
  case Or:
    return X | Y;
  case Xor:
    return X ^ Y;
  case Popcount:
    return std::popcount(Own);
  case LeadingZeros:
    return Width - std::bit_width(Own);
  case FirstSet:
    return Own == 0 ? 0 : std::countr_zero(Own) + 1;
  case ReverseBits:
    return llvm::reverseBits(Own) >> (64 - Width);
  case MulHigh:
    return (static_cast<unsigned __int128>(X) * Y) >> Width;
  case Mul24:
    return Low24(X) * Low24(Y);
  case AbsoluteDifference:
    return std::max(X, Y) - std::min(X, Y) + Z;
  case DotOfBytes:
    return dotOfBytes(Given[0], Given[1]) + Z;
  case PermuteBytes:
    return permuteBytes(Both, Z, Does.Count > 0);
  case FunnelLeft:
    return Both << (Z & 31) >> 32;
  case FunnelRight:
    return Both >> (Z & 31);
  case Increment:
    return X >= Y ? 0 : X + 1;
  case Decrement:
    return X == 0 || X > Y ? Y : X - 1;
  case CompareAndSwap:
    return X == Y ? Z : X;
  default:
    return std::nullopt;
  }
}

uint64_t calculateOne(const ir::Operation &Does,
                      const std::array<Number, 3> &Given, size_t Count,
                      Format Result) {
  if (Does.By == Convert && Given[0].As == Result)
    return Given[0].Bits;
  if (!Result.isReal() &&
      llvm::none_of(Given, [](const Number &Each) { return Each.As.isReal(); }))
    if (const std::optional<Int> Exact = onIntegers(Does, Given, Result))
      return Result.Is == Format::Boolean ? *Exact != 0
                                          : wrapped(*Exact, Result);
  // Through a double, a long integer would be rounded twice.
  if (Does.By == Convert && !Given[0].As.isReal() && Result.Is == Format::Float)
    return std::bit_cast<uint32_t>(static_cast<float>(integerOf(Given[0])));
  return bitsOf(onReals(Does.By, realOf(Given[0]), realOf(Given[1]),
                        realOf(Given[2]), Count == 1, Result),
                Result);
}

} // namespace

unsigned __int128 onWideIntegers(Opcode Code, bool IsSigned,
                                 unsigned __int128 A, unsigned __int128 B) {
  constexpr unsigned Bits = 128;
  const auto X = static_cast<Int>(A), Y = static_cast<Int>(B);
  switch (Code) {
  case Opcode::Add:
    return A + B;
  case Opcode::Sub:
    return A - B;
  case Opcode::Mul:
    return A * B;
  case Opcode::Div:
    return B == 0 ? ~B : !IsSigned ? A / B : Y == -1 ? -A : X / Y;
  case Opcode::Rem:
    return B == 0 ? ~B : !IsSigned ? A % B : Y == -1 ? 0 : X % Y;
  case Opcode::Shl:
    return A << (B % Bits);
  case Opcode::Shr:
    return IsSigned ? X >> (B % Bits) : A >> (B % Bits);
  case Opcode::And:
    return A & B;
  case Opcode::Or:
    return A | B;
  case Opcode::Xor:
    return A ^ B;
  default: {
    const int Order = IsSigned ? (X > Y) - (X < Y) : (A > B) - (A < B);
    return onIntegers(Code, {Format::Signed}, Order, 0);
  }
  }
}

double realOf(Number Each) {
  switch (Each.As.Is) {
  case Format::Float:
    return std::bit_cast<float>(static_cast<uint32_t>(Each.Bits));
  case Format::Double:
    return std::bit_cast<double>(Each.Bits);
  case Format::Half:
  case Format::BFloat:
    return widen(Each.Bits, Each.As);
  case Format::Signed:
    return static_cast<double>(static_cast<int64_t>(Each.Bits));
  default:
    return static_cast<double>(Each.Bits);
  }
}

uint64_t bitsOf(double Real, Format As) {
  switch (As.Is) {
  case Format::Float:
    return std::bit_cast<uint32_t>(static_cast<float>(Real));
  case Format::Double:
    return std::bit_cast<uint64_t>(Real);
  case Format::Half:
  case Format::BFloat:
    return narrow(Real, As);
  case Format::Boolean:
    return Real != 0;
  default:
    break;
  }
  // A device gives the nearest integer that 32 or 64 bits hold.
  const Range Fits = IntType{static_cast<uint8_t>(As.Bytes > 4 ? 64 : 32),
                             As.Is == Format::Signed}
                         .range();
  if (std::abs(Real) < 0x1p31 && (Real >= 0 || As.Is == Format::Signed))
    return wrapped(static_cast<int64_t>(Real), As);
  return std::isnan(Real) ? 0
                          : wrapped(Fits.clamp(static_cast<Int>(
                                        std::clamp(Real, -0x1p80, 0x1p80))),
                                    As);
}

uint64_t calculate(const ir::Operation &Does, llvm::ArrayRef<Number> Operands,
                   Format Result) {
  const Format One{Result.Is, Result.Bytes};
  const bool TakesHalf = Does.By == Low || Does.By == High;
  if (TakesHalf && Operands[0].As.Count == 1)
    return wrapped(Operands[0].Bits >> (Does.By == High ? 32 : 0), Result);
  uint64_t Whole = 0;
  for (unsigned Which = 0; Which < Result.Count; ++Which) {
    std::array<Number, 3> Given{};
    for (auto [Half, Each] : llvm::zip(Given, Operands))
      Half = halfOf(Each, TakesHalf ? Does.By == High : Which);
    Whole |= calculateOne(Does, Given, Operands.size(), One)
             << (8 * Result.Bytes * Which);
  }
  return Whole;
}

} // namespace launchlint::simulate
