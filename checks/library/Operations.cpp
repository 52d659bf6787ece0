#include "library/Operations.h"

namespace launchlint::library {
namespace {

using O = ir::Operation;

/// Only a struct's scalars are followed into another type.
Expr reinterpret(Machine &M, const Call &C) {
  if (!C.resultType().Definition || !typeAt(C, 0).Definition)
    return {};
  const Expr Result = resultObject(M, C);
  M.Data.copy(Result, C[0], C.resultType());
  return Result;
}

/// The host has tables of its own for memcpy and the like.
bool appliesOnHost(O::Kind Is) {
  return llvm::is_contained({O::Compute, O::Pack, O::Assume, O::Swap}, Is);
}

Expr run(Machine &M, const Call &C) {
  const O &Does = C.Site->Does;
  switch (Does.Is) {
  case O::Compute:
    return compute(M, C);
  case O::Pack:
    return C.This.valid() ? Expr() : listMembers(M, C);
  case O::Reinterpret:
    return reinterpret(M, C);
  case O::Invent:
    M.Device.kernel().UsesImage |= Does.has(O::Image);
    return {};
  case O::Overwrite:
    return writeResults(M, C);
  case O::Print:
    M.Device.kernel().HasSideEffects = true;
    return giveUnknown(M, C);
  case O::Surface:
    return accessSurface(M, C);
  case O::Assume:
    M.require(isTrue(C[0]), C.Arguments.empty() ? *C.Site : C.Arguments[0]);
    return 0;
  case O::Trap:
    M.trap(C.Site->Where);
    return 0;
  case O::Exit:
    M.Path.abort();
    return 0;
  case O::Load:
    return load(M, C);
  case O::Store:
    return store(M, C);
  case O::Atomic:
    return accessAtomically(M, C);
  case O::Bind:
    return bindReference(M, C);
  case O::Swap:
    return swapValues(M, C);
  case O::CopyBytes:
    return copyBytes(M, C);
  case O::FillBytes:
    return fillBytes(M, C);
  case O::ToShared:
    return C[0];
  case O::FromShared:
    return fromShared(M, C);
  case O::CopyAsync:
    return copyInPipeline(M, C);
  case O::CopyUntracked:
    return copyUntracked(M, C);
  case O::Barrier:
    return passBarrier(M, C);
  case O::NamedBarrier:
    M.Device.mayWait(*C.Site);
    return 0;
  case O::SyncWarp:
    return synchronizeLanes(M, C);
  case O::Shuffle:
  case O::Vote:
    return exchange(M, C);
  case O::ActiveMask:
    M.Device.kernel().SynchronizesWarps = true;
    return giveUnknown(M, C);
  case O::Converge:
    M.Device.mayWaitInWarp(*C.Site);
    return 0;
  case O::Unmodelled:
  case O::InitPhases:
  case O::ArriveInPhase:
  case O::TestPhase:
  case O::ClusterSide:
  case O::MapToPeer:
    return leaveOut(M, C);
  case O::AwaitEarlierGrid:
    if (Kernel &K = M.Device.kernel(); M.Path.records())
      K.AwaitsEarlierGridAt =
          std::min(K.AwaitsEarlierGridAt, K.Accesses.size());
    return 0;
  case O::ComputesValues:
    return 0;
  case O::NeedsBlock:
    return needBlock(M, C);
  case O::UseStorage:
    return useStorage(M, C);
  // A thread waits for its own copies only, and they stay open questions.
  case O::CommitCopies:
  case O::WaitForCopies:
  case O::Fence:
  case O::Ignore:
    return giveUnknown(M, C);
  case O::None:
  case O::Scratch:
  case O::Undefine:
    return {};
  }
  llvm_unreachable("every operation has a case");
}

} // namespace

Expr runOperation(Machine &M, const Call &C) {
  const O::Kind Is = C.Site->Does.Is;
  const Expr Result = M.onDevice() || appliesOnHost(Is) ? run(M, C) : Expr();
  if (C.Callee)
    return Result;
  // It is an instruction of PTX, and so no call of unknown code.
  if (M.onDevice() && Is > O::Overwrite)
    M.Device.kernel().HasSideEffects = true;
  return Result.valid() ? Result : giveUnknown(M, C);
}

} // namespace launchlint::library
