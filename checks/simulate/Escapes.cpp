// Which locals can live in registers.

#include "simulate/Compiler.h"

namespace launchlint::simulate {
namespace {

using ir::Code;

/// Whether \p N hands its operand's place on, rather than using an address.
bool passesPlaceOn(const ir::Node &N, const ir::Node &Operand) {
  switch (N.Is) {
  case Code::Cast:
    return N.has(ir::IsAddress) && N.Of->Is == Operand.Of->Is &&
           N.Of->Width == Operand.Of->Width;
  case Code::FullExpression:
    return true;
  case Code::Store:
  case Code::Update:
    return &Operand == &N[0];
  case Code::Sequence:
    return &Operand == &N.Operands.back();
  default:
    return false;
  }
}

enum class Use : uint8_t { Value, Place, Address };

void visit(const ir::Node &N, Use Wanted, llvm::BitVector &InMemory) {
  if (N.Is == Code::Local && Wanted == Use::Address)
    InMemory.set(N.Value);
  for (const ir::Node &Operand : N.Operands) {
    const bool IsFirst = &Operand == &N[0];
    const bool IsAssigned = N.Is == Code::Store || N.Is == Code::Update;
    Use Own = Use::Address;
    if (IsAssigned && IsFirst)
      Own =
          Wanted == Use::Address && N.has(ir::IsAddress) ? Wanted : Use::Place;
    else if (passesPlaceOn(N, Operand))
      Own = Wanted;
    // The arms of a choice that is only read are read where they are.
    else if (N.Is == Code::Choice && !IsFirst)
      Own = Wanted == Use::Value ? Wanted : Use::Address;
    else if (N.Is == Code::Load || N.Is == Code::Sequence ||
             (N.Is >= Code::Block && N.Is != Code::Return &&
              N.Is != Code::Initialize && (N.Is != Code::Declare || IsFirst)))
      Own = Use::Value;
    visit(Operand, Own, InMemory);
  }
}

} // namespace

llvm::BitVector localsInMemory(const ir::Body &Code) {
  llvm::BitVector InMemory(Code.Locals.size());
  visit(Code.Root, Use::Value, InMemory);
  return InMemory;
}

bool isNeverSet(const ir::Body &Code, size_t Local) {
  auto IsIt = [&](const ir::Node &N) {
    return N.Is == ir::Code::Local && static_cast<size_t>(N.Value) == Local;
  };
  int OtherUses = 0;
  ir::walk(Code.Root, [&](const ir::Node &N) {
    OtherUses += IsIt(N) ? 1 : 0;
    if (llvm::is_contained(
            {ir::Code::Declare, ir::Code::Load, ir::Code::Update}, N.Is)) {
      const ir::Node *Whole = &N[0];
      while (Whole->Is == ir::Code::Member)
        Whole = &(*Whole)[0];
      OtherUses -= IsIt(*Whole) ? 1 : 0;
    }
    return true;
  });
  return OtherUses == 0;
}

} // namespace launchlint::simulate
