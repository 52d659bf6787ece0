// What each formula gives, in each format.
#pragma once

#include "simulate/Bytecode.h"

#include "llvm/ADT/ArrayRef.h"

namespace launchlint::simulate {

struct Number {
  uint64_t Bits = 0;
  ir::Format As;
};

/// An integer is held with its sign, or with zeros, out to 64 bits.
inline uint64_t wrapped(uint64_t Bits, ir::Format As) {
  const unsigned Spare = 64 - 8 * As.size();
  return As.Is == ir::Format::Signed
             ? static_cast<int64_t>(Bits << Spare) >> Spare
             : (Bits << Spare) >> Spare;
}

/// For the opcodes from Add to Unequal. Division by zero gives all ones, and a
/// shift by too much shifts everything out, as on a device.
[[gnu::always_inline]] inline uint64_t onIntegers(Opcode Code, Format As,
                                                  uint64_t A, uint64_t B) {
  const bool IsSigned = As.Is == Format::Signed;
  const auto X = static_cast<int64_t>(A), Y = static_cast<int64_t>(B);
  switch (Code) {
  case Opcode::Add:
    return wrapped(A + B, As);
  case Opcode::Sub:
    return wrapped(A - B, As);
  case Opcode::Mul:
    return wrapped(A * B, As);
  case Opcode::Div:
    return wrapped(B == 0 ? ~B : !IsSigned ? A / B : Y == -1 ? -A : X / Y, As);
  case Opcode::Rem:
    return wrapped(B == 0 ? ~B : !IsSigned ? A % B : Y == -1 ? 0 : X % Y, As);
  case Opcode::Shl:
    return B < 64 ? wrapped(A << B, As) : 0;
  case Opcode::Shr:
    return IsSigned ? X >> std::min<uint64_t>(B, 63) : B < 64 ? A >> B : 0;
  case Opcode::And:
    return A & B;
  case Opcode::Or:
    return A | B;
  case Opcode::Xor:
    return A ^ B;
  case Opcode::Less:
    return IsSigned ? X < Y : A < B;
  case Opcode::Greater:
    return IsSigned ? X > Y : A > B;
  case Opcode::AtMost:
    return IsSigned ? X <= Y : A <= B;
  case Opcode::AtLeast:
    return IsSigned ? X >= Y : A >= B;
  case Opcode::Equal:
    return A == B;
  default:
    return A != B;
  }
}

/// The same on 128 bits.
unsigned __int128 onWideIntegers(Opcode Code, bool IsSigned,
                                 unsigned __int128 A, unsigned __int128 B);

double realOf(Number Each);
/// Rounds to the nearest.
uint64_t bitsOf(double Real, ir::Format As);

/// A pair is computed half by half.
uint64_t calculate(const ir::Operation &Does, llvm::ArrayRef<Number> Operands,
                   ir::Format Result);

} // namespace launchlint::simulate
