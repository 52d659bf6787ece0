#include "operations/Intrinsics.h"
#include "simulate/Compiler.h"
#include "simulate/Numbers.h"

#include "llvm/Support/SaveAndRestore.h"

namespace launchlint::simulate {

Operand Compiler::wide(Opcode Code, Operand Left, Operand Right,
                       const ir::Type &Type) {
  const Operand Result = allocate(Type);
  const Register To = inRegister(Result), A = inRegister(Left);
  emit({.Code = Opcode::Wide,
        .As = {Type.Width.Signed ? Format::Signed : Format::Unsigned},
        .To = To,
        .A = A,
        .B = Right.In,
        .Target = static_cast<uint32_t>(Code),
        .Plus = Right.Plus});
  return Result;
}

Operand Compiler::convertWide(Operand Value, const ir::Type &From,
                              const ir::Type &To) {
  static const ir::Type Word{
      .Is = ir::Type::Integer, .Width = UInt64, .Bytes = 8};
  if (From.Is == ir::Type::Real || To.Is == ir::Type::Real)
    return stop(
        "a conversion between a real number and 128 bits is not modelled");
  if (!isSmall(From) && !isSmall(To))
    return Value;
  if (isSmall(To)) {
    Operand Low = load({Value}, Word);
    if (To.Is == ir::Type::Boolean)
      Low = binary(Opcode::Or, {}, Low, load({Value + sizeof(uint64_t)}, Word));
    return convert(Low, Word, To);
  }
  const Operand Result = allocate(To);
  store({Result}, Word, Value);
  store({Result + sizeof(uint64_t)}, Word,
        From.Width.Signed
            ? binary(Opcode::Shr, {Format::Signed}, Value, {Zero, 63})
            : Operand());
  return Result;
}

} // namespace launchlint::simulate
