// The memory that a kernel's library calls touch.

#include "library/Arguments.h"

namespace launchlint::library {
namespace {

/// cuda::thread_scope_block; the thread's own scope comes after it.
constexpr int64_t BlockScope = 2;

bool hasBlockScope(const Call &C) {
  const ir::Class *Atomic = C.ThisType ? C.ThisType->Definition : nullptr;
  return Atomic ? !Atomic->NumberArguments.empty() &&
                      Atomic->NumberArguments.front() >= BlockScope
                : llvm::StringRef(C.Callee->Name).ends_with("_block");
}

Expr accessAtomically(Machine &M, const Call &C, Expr Address,
                      const ir::Type &Type, Access::Action Does,
                      const ir::Node &Where) {
  const Expr Old = giveUnknown(M, C);
  for (Access &Made : M.Accesses.record(Address, Type, Does, &Where, Old)) {
    Made.Atomic = true;
    Made.HasBlockScope = hasBlockScope(C);
  }
  M.Data.forget(Address);
  return Old;
}

Expr updateIf(Machine &M, const Call &C, bool Changes) {
  if (typeAt(C, 0).Is != ir::Type::Pointer)
    return {};
  return accessAtomically(M, C, C[0], *typeAt(C, 0).Element,
                          Changes ? Access::Update : Access::Read,
                          pointee(C.Arguments[0]));
}

Expr update(Machine &M, const Call &C) { return updateIf(M, C, true); }
/// Adding nothing is the usual way to read a flag that another block sets.
Expr add(Machine &M, const Call &C) { return updateIf(M, C, !C[1].is(0)); }
Expr compareAndSwap(Machine &M, const Call &C) {
  return updateIf(M, C, C[1] != C[2]);
}

Expr bindReference(Machine &M, const Call &C) {
  const bool Copies = typeAt(C, 0).Name == C.ThisType->Name;
  M.Data.write(C.This, PointerScalar, Copies ? M.Data.pointerAt(C[0]) : C[0]);
  return C.This;
}

/// A method of an atomic, or of an atomic_ref.
template <Access::Action Does> Expr useAtomic(Machine &M, const Call &C) {
  const ir::Type *Type = typeArgument(C.ThisType);
  if (!Type || !C.Object)
    return {};
  // A failed exchange changes the value that was expected.
  for (const auto [Value, Argument] : llvm::zip(C.Values, C.Arguments))
    if (Argument.has(ir::IsAddress) && !Argument.Of->Const)
      M.Data.forgetPart(Value, *Argument.Of);
  const bool Refers = llvm::StringRef(C.ThisType->Name).ends_with("_ref");
  return accessAtomically(M, C, Refers ? M.Data.pointerAt(C.This) : C.This,
                          *Type, Does, *C.Object);
}

template <bool Volatile> Expr load(Machine &M, const Call &C) {
  if (typeAt(C, 0).Is != ir::Type::Pointer)
    return {};
  const ir::Type &Type = *typeAt(C, 0).Element;
  const size_t First = M.Device.kernel().Accesses.size();
  const Expr Value = M.Data.load(C[0], Type, &pointee(C.Arguments[0]));
  for (Access &Made : llvm::drop_begin(M.Device.kernel().Accesses, First))
    Made.Volatile |= Volatile;
  return Value;
}

Expr store(Machine &M, const Call &C) {
  if (typeAt(C, 0).Is != ir::Type::Pointer)
    return {};
  M.Data.store(C[0], *typeAt(C, 0).Element, C[1], &pointee(C.Arguments[0]));
  return 0;
}

void overwrite(Machine &M, const Call &C, size_t At, Expr Bytes) {
  M.Accesses.recordBytes(C[At], Bytes, Access::Write, C.Arguments[At], *C.Site);
  M.Data.forget(C[At]);
}

Expr copyBytes(Machine &M, const Call &C) {
  if (C.Arguments.size() < 3)
    return {};
  M.Accesses.recordBytes(C[1], C[2], Access::Read, C.Arguments[1], *C.Site);
  overwrite(M, C, 0, C[2]);
  return C[0];
}

Expr fillBytes(Machine &M, const Call &C) {
  if (C.Arguments.size() < 3)
    return {};
  overwrite(M, C, 0, C[2]);
  return C[0];
}

/// Its accesses are logged where it starts, but it is done only at its wait.
void startCopy(Machine &M, const Call &C, size_t To) {
  M.Device.escape(C[To], *C.Site, /*MayWrite=*/true, Escape::LoggedBytes);
  M.Device.escape(C[To + 1], *C.Site, /*MayWrite=*/false, Escape::LoggedBytes);
}

/// The last argument counts bytes that are filled with zeros and not read.
Expr copyInPipeline(Machine &M, const Call &C) {
  startCopy(M, C, 0);
  if (C.Arguments.size() < 4 || C[3].is(0))
    return copyBytes(M, C);
  M.Device.escape(C[1], *C.Site, /*MayWrite=*/false);
  return fillBytes(M, C);
}

/// memcpy_async([group,] to, from, size[, barrier]). A group shares one copy.
Expr copyAsynchronously(Machine &M, const Call &C) {
  const size_t To = typeAt(C, 0).Is == ir::Type::Pointer ? 0 : 1;
  if (typeAt(C, To + 1).Is != ir::Type::Pointer || To + 2 >= C.Values.size())
    return {};
  const Expr Bytes = typeAt(C, To + 2).isInteger()
                         ? valueAt(M, C, To + 2)
                         : M.Data.read(C[To + 2], SizeScalar);
  M.Accesses.recordBytes(C[To + 1], Bytes, Access::Read, C.Arguments[To + 1],
                         *C.Site);
  overwrite(M, C, To, Bytes);
  startCopy(M, C, To);
  if (To == 0)
    return giveUnknown(M, C);
  M.Device.kernel().Reads |= kind::ThreadIdx;
  // No one thread has written it, so none races with another.
  M.Device.mayWait(*C.Site);
  return giveUnknown(M, C);
}

/// Each pointer is to one result, as in sincosf(x, &s, &c).
Expr writeResults(Machine &M, const Call &C) {
  for (const auto [Value, Argument] : llvm::zip(C.Values, C.Arguments))
    if (Argument.Of->Is == ir::Type::Pointer)
      if (const auto Scalar = scalarOf(*Argument.Of->Element))
        M.Data.store(Value, *Argument.Of->Element,
                     M.Mem.unknown(*Scalar, Content::Opaque),
                     &pointee(Argument));
  return giveUnknown(M, C);
}

/// A generator's state is one element, however the library uses it.
Expr drawRandom(Machine &M, const Call &C) {
  for (const auto [Value, Argument] : llvm::zip(C.Values, C.Arguments))
    if (Argument.Of->Is == ir::Type::Pointer &&
        Argument.Of->Element->Definition)
      M.Accesses.record(Value, *Argument.Of->Element, Access::Update,
                        &pointee(Argument));
  return {};
}

Expr sameAddress(Machine & /*M*/, const Call &C) { return C[0]; }

#define ATOMIC "cuda::{,std::}atomic{,_ref}::"
constexpr Row Rows[] = {
    {"atomic{Add,Or}{,_block,_system}", add},
    {"atomicCAS{,_block,_system}", compareAndSwap},
    {"atomic{Sub,Exch,Min,Max,Inc,Dec,And,Xor}{,_block,_system}", update},
    {"cuda::{,std::}atomic_ref::atomic_ref", bindReference},
    {ATOMIC "{load,operator T,operator bool}", useAtomic<Access::Read>},
    {ATOMIC "{store,operator=}", useAtomic<Access::Write>},
    {ATOMIC "{fetch_*,exchange,compare_exchange_*,operator[-+&|^]?}",
     useAtomic<Access::Update>},
    {"__ld{g,ca,cg,cs,lu}", load<false>},
    {"__ldcv", load<true>},
    {"__st{cg,cs,wb,wt}", store},
    {"{,__builtin_,cuda::std::}{memcpy,memmove}", copyBytes},
    {"{,__builtin_,cuda::std::}memset", fillBytes},
    {"__pipeline_memcpy_async", copyInPipeline},
    {"{cuda,cooperative_groups}::memcpy_async", copyAsynchronously},
    {"{,__}{sincos,sincospi,frexp,modf,remquo}{,f}", writeResults},
    {"curand{,4,_*}", drawRandom},
    {"__cvta_generic_to_{shared,global}", sameAddress},
};
#undef ATOMIC

} // namespace

Table deviceMemoryCalls() { return Rows; }

} // namespace launchlint::library
