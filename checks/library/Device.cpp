// A kernel's barriers, warp operations and surfaces.

#include "contract/OtherThread.h"
#include "library/Operations.h"

namespace launchlint::library {
namespace {

using ir::Formula;
using ir::Scope;
using O = ir::Operation;

constexpr int BoundaryModeTrap = 2;

void recordExchange(Machine &M, const Call &C) {
  const O &Does = C.Site->Does;
  Kernel &K = M.Device.kernel();
  K.SynchronizesWarps = true;
  if (!M.Path.Recording)
    return;
  const bool Shuffles = Does.Is == O::Shuffle, InTile = Does.has(O::InTile);
  const Expr Width = InTile ? C[0] : Shuffles ? C[3] : WarpSize;
  const Expr Lane = threadRank(M.Device.launch()) % Width;
  const Expr Source = !Shuffles                  ? Expr()
                      : Does.By == Formula::Up   ? Lane - C[2]
                      : Does.By == Formula::Down ? Lane + C[2]
                      : Does.By == Formula::Xor  ? apply(Op::BitXor, Lane, C[2])
                                                 : C[2] % Width;
  K.WarpOperations.push_back(
      {M.Device.meetingAt(C.Site->Where), InTile ? UINT32_MAX : C[0], Width,
       InTile ? C[0] : WarpSize, Source,
       InTile || !C.Callee ? Span() : C.Arguments[0].Where, K.Accesses.size()});
}

} // namespace

Expr passBarrier(Machine &M, const Call &C) {
  const O &Does = C.Site->Does;
  const Span &Where = C.Site->Where;
  Kernel &K = M.Device.kernel();
  if (Does.has(O::InLibrary) && Does.Among == Scope::Block) {
    M.Device.passCollective(Where);
  } else if (Does.has(O::InLibrary)) {
    // It orders what came before the arrival, and not what lies between.
    if (M.Path.Recording && !K.GridBarrier.valid() &&
        Does.Among == Scope::Device)
      K.GridBarrier = Where;
    M.Device.mayWait(*C.Site);
  } else if (Does.Among == Scope::Device) {
    M.Device.passGridBarrier(Where);
  } else if (Does.Among == Scope::Cluster) {
    M.Device.passClusterBarrier(Where);
    if (M.Device.launch().HasUnreadAttributes)
      M.Device.mayWait(*C.Site);
  } else {
    M.Device.passBarrier(Where);
  }
  return giveUnknown(M, C);
}

Expr synchronizeLanes(Machine &M, const Call &C) {
  if (!C.Arguments.empty() && !C.Arguments[0].has(ir::IsDefault))
    recordExchange(M, C);
  if (C.Values.empty() ||
      C[0].is(C.Site->Does.has(O::InTile) ? WarpSize : UINT32_MAX))
    M.Device.passWarpBarrier();
  else
    M.Device.mayOrderLanes();
  return giveUnknown(M, C);
}

Expr exchange(Machine &M, const Call &C) {
  if (C.Site->Does.has(O::Unmasked) || C.Arguments.empty())
    M.Device.mayWaitInWarp(*C.Site);
  else
    recordExchange(M, C);
  return giveUnknown(M, C);
}

Expr leaveOut(Machine &M, const Call &C) {
  const O &Does = C.Site->Does;
  Kernel &K = M.Device.kernel();
  if (Does.Among == Scope::Warp)
    M.Device.mayWaitInWarp(*C.Site);
  else if (Does.Among > Scope::Warp)
    M.Device.mayWait(*C.Site);
  if (C.Callee) {
    // The library knows the indices, though the model does not see how.
    K.Reads |= Does.Among == Scope::Thread ? kind::Index : kind::ThreadIdx;
    M.Unknown.disturbOperands(C);
    return C.Site->Is == ir::Code::Construct ? C.This : giveUnknown(M, C);
  }
  bool NamesBuffer = false;
  for (const Expr Address : symbolsOf(C.Values, kind::Address | kind::Opaque)) {
    NamesBuffer |= Address.node()->IsPointer;
    M.Device.escape(Address, *C.Site);
  }
  if (Does.has(O::Writes) && !NamesBuffer && M.Path.records())
    K.LostAccesses.push_back(C.Site->Where);
  return giveUnknown(M, C);
}

Expr needBlock(Machine &M, const Call &C) {
  const ir::Node *Name = M.Statics.textAt(soleTarget(C[0]));
  M.Device.kernel().SynchronizesWarps = true;
  if (M.Path.records() && Name && C[1].constant())
    M.Device.kernel().Collectives.push_back({Name->Name, *C[1].constant(),
                                             M.Path.condition(), C.Site->Where,
                                             C[2].is(1)});
  return 0;
}

Expr accessSurface(Machine &M, const Call &C) {
  const O &Does = C.Site->Does;
  Kernel &K = M.Device.kernel();
  K.UsesImage |= Does.has(O::Image);
  K.HasSideEffects |= Does.has(O::Writes);
  const size_t First = C.resultType().Is == ir::Type::Void ? 2 : 1;
  const size_t Mode = First + Does.Count;
  if (!M.Path.records() ||
      (Mode < C.Values.size() && !C[Mode].is(BoundaryModeTrap)))
    return {};
  for (size_t I = First; I < std::min(Mode, C.Values.size()); ++I)
    K.SurfaceCoordinates.push_back(
        {.Target = &M.Mem.create(C.Arguments[First - 1].shortText(),
                                 Space::Unknown, Content::Opaque),
         .Offset = C[I],
         .Bytes = 1,
         .Does = Does.has(O::Writes) ? Access::Write : Access::Read,
         .Guard = M.Path.condition(),
         .Where = C.Arguments[I].Where});
  return {};
}

} // namespace launchlint::library
