// The memory that a kernel's operations touch.

#include "library/Operations.h"

namespace launchlint::library {
namespace {

using ir::Formula;
using O = ir::Operation;

/// cuda::thread_scope_block; the thread's own scope comes after it.
constexpr int64_t BlockScope = 2;

bool hasBlockScope(const Call &C) {
  const ir::Class *Atomic = C.ThisType ? C.ThisType->Definition : nullptr;
  return Atomic ? !Atomic->NumberArguments.empty() &&
                      Atomic->NumberArguments.front() >= BlockScope
                : C.Site->Does.Among == ir::Scope::Block;
}

Access::Action actionOf(const Call &C) {
  const O &Does = C.Site->Does;
  // Adding nothing is the usual way to read a flag that another block sets.
  const bool ChangesNothing =
      !C.Object && (Does.By == Formula::Add || Does.By == Formula::Or
                        ? C[1].is(0)
                        : Does.By == Formula::CompareAndSwap && C[1] == C[2]);
  return Does.By == Formula::None || ChangesNothing ? Access::Read
         : Does.has(O::Writes)                      ? Access::Write
                                                    : Access::Update;
}

/// The accesses from \p First on are the operation's.
void markVolatile(Machine &M, const Call &C, size_t First) {
  for (Access &Made : llvm::drop_begin(M.Device.kernel().Accesses, First))
    Made.Volatile |= C.Site->Does.has(O::Volatile);
}

void touch(Machine &M, const Call &C, size_t At, Expr Bytes,
           Access::Action Does) {
  const O &Own = C.Site->Does;
  // PTX's cp.async needs its own size as alignment.
  const Int Alignment = Own.Count == 0           ? 1
                        : Own.Is == O::CopyAsync ? Bytes.constant().value_or(1)
                                                 : Own.Count;
  const size_t First = M.Device.kernel().Accesses.size();
  M.Accesses.recordBytes(C[At], Bytes, Does, C.Arguments[At], *C.Site,
                         Alignment);
  markVolatile(M, C, First);
  if (Does != Access::Read)
    M.Data.forget(C[At]);
}

/// Its accesses are logged where it starts, but it is done only at its wait.
void startCopy(Machine &M, const Call &C, size_t To) {
  M.Device.escape(C[To], *C.Site, /*MayWrite=*/true, Escape::LoggedBytes);
  M.Device.escape(C[To + 1], *C.Site, /*MayWrite=*/false, Escape::LoggedBytes);
}

/// An address in shared memory is passed in 32 bits.
Expr widened(Expr Value) {
  if (!Value.has(kind::Address) || Value.node()->IsPointer)
    return Value;
  if (Value.op() == Op::Wrap || Value.op() == Op::Label)
    return widened(Value.operand(0));
  return Value.op() == Op::Add || Value.op() == Op::Sub
             ? apply(Value.op(), widened(Value.operand(0)), Value.operand(1))
             : Value;
}

} // namespace

Expr accessAtomically(Machine &M, const Call &C) {
  const ir::Type *Type =
      C.Object ? typeArgument(C.ThisType) : typeAt(C, 0).Element;
  if (!Type)
    return {};
  // A failed exchange changes the value that was expected.
  if (C.Site->Does.has(O::Assigns))
    M.Data.forgetPart(C[0], typeAt(C, 0));
  const Expr Address = !C.Object ? C[0]
                       : C.Site->Does.has(O::OnReference)
                           ? M.Data.pointerAt(C.This)
                           : C.This;
  const Expr Old = giveUnknown(M, C);
  for (Access &Made :
       M.Accesses.record(Address, *Type, actionOf(C),
                         C.Object ? C.Object : &pointee(C.Arguments[0]), Old)) {
    Made.Atomic = true;
    Made.HasBlockScope = hasBlockScope(C);
  }
  M.Data.forget(Address);
  return Old;
}

Expr bindReference(Machine &M, const Call &C) {
  M.Data.write(C.This, PointerScalar, C[0]);
  return C.This;
}

Expr load(Machine &M, const Call &C) {
  if (typeAt(C, 0).Is != ir::Type::Pointer)
    return {};
  const size_t First = M.Device.kernel().Accesses.size();
  const Expr Value =
      M.Data.load(C[0], *typeAt(C, 0).Element, &pointee(C.Arguments[0]));
  markVolatile(M, C, First);
  return Value;
}

Expr store(Machine &M, const Call &C) {
  if (typeAt(C, 0).Is != ir::Type::Pointer)
    return {};
  const size_t First = M.Device.kernel().Accesses.size();
  M.Data.store(C[0], *typeAt(C, 0).Element, C[1], &pointee(C.Arguments[0]));
  markVolatile(M, C, First);
  return 0;
}

Expr swapValues(Machine &M, const Call &C) {
  if (C.Values.size() != 2 || !C.Arguments[0].has(ir::IsAddress))
    return {};
  const ir::Type &Type = typeAt(C, 0);
  const Expr First = M.Data.load(C[0], Type, &C.Arguments[0]);
  M.Data.store(C[0], Type, M.Data.load(C[1], Type, &C.Arguments[1]),
               &C.Arguments[0]);
  M.Data.store(C[1], Type, First, &C.Arguments[1]);
  return 0;
}

Expr copyBytes(Machine &M, const Call &C) {
  if (C.Arguments.size() >= 3)
    touch(M, C, 1, C[2], Access::Read);
  return fillBytes(M, C);
}

Expr fillBytes(Machine &M, const Call &C) {
  if (C.Arguments.size() < 3)
    return {};
  touch(M, C, 0, C[2], Access::Write);
  return C[0];
}

Expr fromShared(Machine &M, const Call &C) {
  const Expr Pointer = widened(C[0]);
  if (!Pointer.node()->IsPointer)
    for (const Expr Address : symbolsOf(Pointer, kind::Address))
      M.Device.escape(Address, *C.Site);
  return Pointer;
}

Expr copyInPipeline(Machine &M, const Call &C) {
  startCopy(M, C, 0);
  if (C.Arguments.size() < 4 || C[3].is(0))
    return copyBytes(M, C);
  M.Device.escape(C[1], *C.Site, /*MayWrite=*/false);
  return fillBytes(M, C);
}

/// A group shares one copy.
Expr copyUntracked(Machine &M, const Call &C) {
  const size_t To = typeAt(C, 0).Is == ir::Type::Pointer ? 0 : 1;
  if (typeAt(C, To + 1).Is != ir::Type::Pointer || To + 2 >= C.Values.size()) {
    M.Device.mayWait(*C.Site);
    return {};
  }
  const Expr Bytes = typeAt(C, To + 2).isInteger()
                         ? valueAt(M, C, To + 2)
                         : M.Data.read(C[To + 2], SizeScalar);
  touch(M, C, To + 1, Bytes, Access::Read);
  touch(M, C, To, Bytes, Access::Write);
  startCopy(M, C, To);
  if (To == 0)
    return giveUnknown(M, C);
  M.Device.kernel().Reads |= kind::ThreadIdx;
  // No one thread has written it, so none races with another.
  M.Device.mayWait(*C.Site);
  return giveUnknown(M, C);
}

/// Each pointer is to one result, as in sincosf(x, &s, &c), or to a generator's
/// state, which is one element however the library uses it.
Expr writeResults(Machine &M, const Call &C) {
  const O &Does = C.Site->Does;
  for (const auto [Value, Argument] : llvm::zip(C.Values, C.Arguments)) {
    const ir::Type *Target =
        Argument.Of->Is == ir::Type::Pointer ? Argument.Of->Element : nullptr;
    if (!Does.has(O::Writes)) {
      if (Argument.has(ir::IsAddress) && !Argument.Of->Const) {
        M.Device.escape(Value, *C.Site);
        M.Data.forgetPart(Value, *Argument.Of);
      }
    } else if (Target && Does.has(O::Reads)) {
      if (Target->Definition)
        M.Accesses.record(Value, *Target, Access::Update, &pointee(Argument));
    } else if (const auto Scalar = Target ? scalarOf(*Target) : std::nullopt) {
      M.Data.store(Value, *Target, M.Mem.unknown(*Scalar, Content::Opaque),
                   &pointee(Argument));
    }
  }
  return Does.has(O::Reads) ? Expr() : giveUnknown(M, C);
}

Expr useStorage(Machine &M, const Call &C) {
  const O &Does = C.Site->Does;
  const Buffer *Target = soleTarget(C[0]);
  if (!Does.has(O::Reads) && !Does.has(O::Writes))
    M.Device.escape(C[0], *C.Site, /*MayWrite=*/true, Escape::LoggedBytes);
  else if (Target && Target->isShared())
    for (Access &Use : M.Accesses.record(
             C[0], {.Bytes = 1},
             Does.has(O::Writes) ? Access::Write : Access::Read, C.Site))
      Use.IsInCollective = true;
  return 0;
}

} // namespace launchlint::library
