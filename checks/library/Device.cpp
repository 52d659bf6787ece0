// A kernel's barriers, warp operations, textures and surfaces.

#include "analysis/OtherThread.h"
#include "library/Arguments.h"
#include "library/Warps.h"

namespace launchlint::library {
namespace {

constexpr int BoundaryModeTrap = 2;

Expr synchronizeBlock(Machine &M, const Call &C) {
  M.Device.passBarrier(C.Site->Where);
  return giveUnknown(M, C);
}

Expr mayWait(Machine &M, const Call &C) {
  M.Device.mayWait(*C.Site);
  return {};
}

Expr trap(Machine &M, const Call &C) {
  M.trap(C.Site->Where);
  return 0;
}

Expr fillFragment(Machine &M, const Call &C) {
  M.Data.forgetPart(C[0], typeAt(C, 0));
  return 0;
}

Expr countOnWarp(Machine &M, const Call &C) {
  M.Device.kernel().SynchronizesWarps = true;
  return giveUnknown(M, C);
}

void noteMaskSpelling(Machine &M, const Call &C) {
  if (M.Path.Recording && !C.Arguments.empty())
    M.Device.kernel().WarpOperations.back().MaskSpelling = C.Arguments[0].Where;
}

Expr synchronizeLanes(Machine &M, const Call &C) {
  if (!C.Arguments.empty() && !C.Arguments[0].has(ir::IsDefault)) {
    exchangeInWarp(M, C, Exchange::Vote, C[0], WarpSize, 0);
    noteMaskSpelling(M, C);
  }
  if (C.Values.empty() || C[0].is(UINT32_MAX))
    M.Device.passWarpBarrier();
  else
    M.Device.mayOrderLanes();
  return giveUnknown(M, C);
}

template <Exchange How> Expr exchange(Machine &M, const Call &C) {
  exchangeInWarp(M, C, How, C[0], How == Exchange::Vote ? WarpSize : C[3],
                 C[2]);
  noteMaskSpelling(M, C);
  return giveUnknown(M, C);
}

Expr readImage(Machine &M, const Call & /*C*/) {
  M.Device.kernel().UsesImage = true;
  return {};
}

template <Meaning Means> Expr withSideEffect(Machine &M, const Call &C) {
  M.Device.kernel().HasSideEffects = true;
  return Means(M, C);
}

/// surf2Dwrite(value, surface, x, y, mode) and its kin.
template <unsigned Dimensions, Access::Action Does>
Expr accessSurface(Machine &M, const Call &C) {
  M.Device.kernel().UsesImage |= Dimensions > 1;
  const size_t First = C.resultType().Is == ir::Type::Void ? 2 : 1;
  const size_t Mode = First + Dimensions;
  if (!M.Path.records() ||
      (Mode < C.Values.size() && !C[Mode].is(BoundaryModeTrap)))
    return {};
  for (size_t I = First; I < std::min(Mode, C.Values.size()); ++I)
    M.Device.kernel().SurfaceCoordinates.push_back(
        {.Target = &M.Mem.create(C.Arguments[First - 1].shortText(),
                                 Space::Unknown, Content::Opaque),
         .Offset = C[I],
         .Bytes = 1,
         .Does = Does,
         .Guard = M.Path.condition(),

         .Where = C.Arguments[I].Where});
  return {};
}

constexpr Row Rows[] = {
    {"__syncthreads{,_block,_count,_and,_or}", synchronizeBlock},
    // It waits for the thread's own copies only.
    {"__pipeline_wait_prior", giveUnknown},
    {"{__barrier*,__mbarrier*,__nvvm_bar*,__cluster_barrier*,__pipeline_arrive_"
     "on}",
     mayWait},
    {"nvcuda::wmma::*_sync", mayWaitInWarp},
    {"nvcuda::wmma::fill_fragment", fillFragment},
    {"{__trap,__brkpt}", trap},
    {"printf", withSideEffect<giveUnknown>},
    {"__shfl_sync", exchange<Exchange::Direct>},
    {"__shfl_up_sync", exchange<Exchange::Up>},
    {"__shfl_down_sync", exchange<Exchange::Down>},
    {"__shfl_xor_sync", exchange<Exchange::Xor>},
    {"__{all,any,uni,ballot,match_any,match_all,reduce_*}_sync",
     exchange<Exchange::Vote>},
    {"__syncwarp", synchronizeLanes},
    {"__activemask", countOnWarp},
    // Code with these was written for devices whose warps ran in lockstep.
    {"{__shfl,__shfl_up,__shfl_down,__shfl_xor,__ballot,__all,__any}",
     mayWaitInWarp},
    {"surf1Dread", accessSurface<1, Access::Read>},
    {"surf2Dread", accessSurface<2, Access::Read>},
    {"surf3Dread", accessSurface<3, Access::Read>},
    {"surf1Dwrite", withSideEffect<accessSurface<1, Access::Write>>},
    {"surf2Dwrite", withSideEffect<accessSurface<2, Access::Write>>},
    {"surf3Dwrite", withSideEffect<accessSurface<3, Access::Write>>},
    {"tex[23]D{,Layered,gather}{,Lod,Grad}", readImage},
    {"surf2DLayeredread", readImage},
    {"surf{2DLayered,Cubemap*}write", withSideEffect<readImage>},
    {"surf1DLayeredwrite", withSideEffect<giveUnknown>},
};

} // namespace

Expr mayWaitInWarp(Machine &M, const Call &C) {
  M.Device.mayWaitInWarp(*C.Site);
  M.Unknown.disturbOperands(C);
  return giveUnknown(M, C);
}

void exchangeInWarp(Machine &M, const Call &C, Exchange How, Expr Mask,
                    Expr Width, Expr Operand, Int Lanes) {
  Kernel &K = M.Device.kernel();
  K.SynchronizesWarps = true;
  if (!M.Path.Recording)
    return;
  const Expr Lane = threadRank(M.Device.launch()) % Width;
  const Expr Source = How == Exchange::Direct ? Operand % Width
                      : How == Exchange::Up   ? Lane - Operand
                      : How == Exchange::Down ? Lane + Operand
                      : How == Exchange::Xor  ? apply(Op::BitXor, Lane, Operand)
                      : How == Exchange::Last ? Width - 1
                                              : Expr();
  K.WarpOperations.push_back({M.Device.meetingAt(C.Site->Where),
                              Mask,
                              Width,
                              Lanes,
                              Source,
                              {},
                              K.Accesses.size()});
}

Table deviceCalls() { return Rows; }

} // namespace launchlint::library
