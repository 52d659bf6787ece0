// Cooperative groups. A tile is modelled as the size of its parent, which its
// type need not tell.

#include "library/Arguments.h"
#include "library/Warps.h"

namespace launchlint::library {
namespace {

constexpr ScalarType ParentSizeScalar{Element::Integer, {8, false}};

struct Group {
  enum Kind : uint8_t { Block, Grid, Cluster, Tile, Coalesced, Other };

  Kind Is = Other;
  Int TileSize = 0;

  bool isInWarp() const { return Is == Tile && TileSize <= WarpSize; }
};

Group groupOf(const ir::Type *Type) {
  if (!Type || !Type->Definition)
    return {};
  const ir::Class &Class = *Type->Definition;
  if (llvm::StringRef(Class.Name).contains("tile") &&
      !Class.NumberArguments.empty())
    return {Group::Tile, Class.NumberArguments.front()};
  return {Class.Name == "thread_block"      ? Group::Block
          : Class.Name == "coalesced_group" ? Group::Coalesced
          : Class.Name == "grid_group"      ? Group::Grid
          : Class.Name == "cluster_group"   ? Group::Cluster
                                            : Group::Other};
}

/// The object, or a free function's first argument.
Group groupOf(const Call &C) {
  if (C.ThisType || C.Callee->Owner || C.Arguments.empty())
    return groupOf(C.ThisType ? C.ThisType : C.Callee->Owner);
  const ir::Node *First = &C.Arguments.front();
  while (First->Is == ir::Code::Base || First->Is == ir::Code::Cast)
    First = &(*First)[0];
  return groupOf(First->Of);
}

Expr count(Machine &M, llvm::StringRef Sizes) {
  return M.Device.index(Sizes, 0) * M.Device.index(Sizes, 1) *
         M.Device.index(Sizes, 2);
}

Expr rank(Machine &M, llvm::StringRef Index, llvm::StringRef Sizes) {
  return (M.Device.index(Index, 2) * M.Device.index(Sizes, 1) +
          M.Device.index(Index, 1)) *
             M.Device.index(Sizes, 0) +
         M.Device.index(Index, 0);
}

Expr rankInBlock(Machine &M) { return rank(M, "threadIdx", "blockDim"); }

/// The group knows the indices, though the model does not see how.
Expr unknownIndex(Machine &M, const Call &C) {
  M.Device.kernel().Reads |= kind::Index;
  return giveUnknown(M, C);
}

/// None if it is not known.
Expr sizeOf(Machine &M, const Group &G) {
  return G.Is == Group::Tile    ? Expr(G.TileSize)
         : G.Is == Group::Block ? count(M, "blockDim")
         : G.Is == Group::Grid  ? count(M, "gridDim") * count(M, "blockDim")
                                : Expr();
}

Expr size(Machine &M, const Call &C) {
  const Expr Size = sizeOf(M, groupOf(C));
  return Size.valid() ? Size : unknownIndex(M, C);
}

Expr threadRank(Machine &M, const Call &C) {
  const Group G = groupOf(C);
  if (G.Is == Group::Grid)
    return rank(M, "blockIdx", "gridDim") * count(M, "blockDim") +
           rankInBlock(M);
  return G.Is == Group::Block  ? rankInBlock(M)
         : G.Is == Group::Tile ? rankInBlock(M) % G.TileSize
                               : unknownIndex(M, C);
}

Expr blockRank(Machine &M, const Call & /*C*/) {
  return rank(M, "blockIdx", "gridDim");
}
Expr blockCount(Machine &M, const Call & /*C*/) { return count(M, "gridDim"); }

Expr triple(Machine &M, const Call &C, llvm::StringRef Variable) {
  const Expr Result = resultObject(M, C);
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    M.Data.write(Result + 4 * Axis, UnsignedScalar,
                 M.Device.index(Variable, Axis));
  return Result;
}
Expr blockIndex(Machine &M, const Call &C) { return triple(M, C, "blockIdx"); }
Expr threadIndex(Machine &M, const Call &C) {
  return triple(M, C, "threadIdx");
}
Expr blockSides(Machine &M, const Call &C) { return triple(M, C, "blockDim"); }
Expr gridSides(Machine &M, const Call &C) { return triple(M, C, "gridDim"); }

Expr partition(Machine &M, const Call &C) {
  const Expr Tile = giveUnknown(M, C), Parent = sizeOf(M, groupOf(C));
  if (Parent.valid() && groupOf(&C.resultType()).Is == Group::Tile)
    M.Data.write(Tile, ParentSizeScalar, Parent);
  return Tile;
}

/// To a tile of the same size whose type no longer names the parent.
Expr convertTile(Machine &M, const Call &C) {
  const Expr From = C.Values.empty() ? C.This : C[0];
  const Expr To = C.Values.empty() ? resultObject(M, C) : C.This;
  M.Data.write(To, ParentSizeScalar, M.Data.read(From, ParentSizeScalar));
  return To;
}

Expr parentSize(Machine &M, const Call &C) {
  const Expr Named = sizeOf(M, groupOf(typeArgument(C.ThisType)));
  return Named.valid() || !C.This.valid()
             ? Named
             : M.Data.read(C.This, ParentSizeScalar);
}

Expr tileRank(Machine &M, const Call &C) {
  const Expr Parent = parentSize(M, C);
  if (!Parent.valid() || Parent.has(kind::Opaque))
    return unknownIndex(M, C);
  const Expr Rank = rankInBlock(M);
  return (Parent.has(kind::BlockDim) ? Rank : Rank % Parent) /
         groupOf(C).TileSize;
}

Expr tileCount(Machine &M, const Call &C) {
  const Expr Parent = parentSize(M, C);
  const Int Size = groupOf(C).TileSize;
  return Parent.valid() && !Parent.has(kind::Opaque)
             ? (Parent + (Size - 1)) / Size
             : unknownIndex(M, C);
}

/// For a call that is not modelled. Threads meet, though perhaps not all those
/// of the block.
Expr meet(Machine &M, const Call &C) {
  const Group G = groupOf(C);
  M.Device.kernel().SynchronizesWarps |= G.Is >= Group::Tile;
  if (G.isInWarp() || G.Is == Group::Coalesced)
    M.Device.mayWaitInWarp(*C.Site);
  else
    M.Device.mayWait(*C.Site);
  return giveUnknown(M, C);
}

Expr synchronize(Machine &M, const Call &C) {
  const Group G = groupOf(C);
  if (G.isInWarp())
    exchangeInWarp(M, C, Exchange::Vote, UINT32_MAX, G.TileSize, 0, G.TileSize);
  if (G.Is == Group::Grid)
    M.Device.passGridBarrier(C.Site->Where);
  else if (G.Is == Group::Cluster)
    M.Device.passClusterBarrier(C.Site->Where);
  else if (G.Is == Group::Block)
    M.Device.passBarrier(C.Site->Where);
  else if (G.isInWarp() && G.TileSize == WarpSize)
    M.Device.passWarpBarrier();
  else if (G.isInWarp())
    M.Device.mayOrderLanes();
  const bool IsKnown = G.Is == Group::Cluster
                           ? !M.Device.launch().HasUnreadAttributes
                           : G.Is < Group::Tile || G.isInWarp();
  if (!IsKnown)
    return meet(M, C);
  return giveUnknown(M, C);
}

/// It orders what came before the arrival, and not what lies between the two.
Expr waitAtSplitBarrier(Machine &M, const Call &C) {
  Kernel &K = M.Device.kernel();
  const Group G = groupOf(C);
  if (G.Is == Group::Grid && M.Path.Recording && !K.GridBarrier.valid())
    K.GridBarrier = C.Site->Where;
  if (G.Is != Group::Block)
    return meet(M, C);
  M.Device.passCollective(C.Site->Where);
  return giveUnknown(M, C);
}

template <Exchange How> Expr exchange(Machine &M, const Call &C) {
  const Group G = groupOf(C);
  if (!G.isInWarp())
    return meet(M, C);
  exchangeInWarp(M, C, How, UINT32_MAX, G.TileSize, C[1], G.TileSize);
  return giveUnknown(M, C);
}

/// The groups themselves are left as they are.
Expr useOperands(Machine &M, const Call &C) {
  for (const auto [I, Argument] : llvm::enumerate(C.Arguments))
    if (!llvm::StringRef(Argument.Of->Name).starts_with("cooperative_groups::"))
      M.Unknown.disturbOperands({.Site = C.Site,
                                 .Callee = C.Callee,
                                 .Values = {C[I]},
                                 .Arguments = Argument});
  return unknownIndex(M, C);
}

Expr meetAndUseOperands(Machine &M, const Call &C) {
  meet(M, C);
  return useOperands(M, C);
}

#define CG "cooperative_groups::"
constexpr Row Rows[] = {
    // A wait for copies ends with the group's barrier.
    {CG "{,*::}{sync,synchronize}", synchronize},
    {CG "{wait,wait_prior}", synchronize},
    {CG "{,*::}barrier_wait", waitAtSplitBarrier},
    {CG "{,*::}barrier_arrive", giveUnknown},
    {CG "{invoke_one_broadcast,*_async,*scan_update}", meetAndUseOperands},
    {CG "*::shfl", exchange<Exchange::Direct>},
    {CG "*::shfl_up", exchange<Exchange::Up>},
    {CG "*::shfl_down", exchange<Exchange::Down>},
    {CG "*::shfl_xor", exchange<Exchange::Xor>},
    {CG "*::{any,all,ballot,match_any,match_all}", exchange<Exchange::Vote>},
    {CG "{in,ex}clusive_scan", exchange<Exchange::Vote>},
    {CG "reduce", exchange<Exchange::Last>},
    {CG "{,*::}thread_rank", threadRank},
    {CG "{group_size,*::size,*::num_threads}", size},
    {CG "grid_group::block_rank", blockRank},
    {CG "grid_group::num_blocks", blockCount},
    {CG "{thread_block::group_index,grid_group::block_index}", blockIndex},
    {CG "thread_block::thread_index", threadIndex},
    {CG "thread_block::{group_dim,dim_threads}", blockSides},
    {CG "grid_group::{group_dim,dim_blocks}", gridSides},
    {CG "tiled_partition", partition},
    {CG "thread_block_tile::{thread_block_tile,operator T,operator=}",
     convertTile},
    {CG "thread_block_tile::meta_group_rank", tileRank},
    {CG "thread_block_tile::meta_group_size", tileCount},
    {CG "{this_*,*::operator*,*::~*}", giveUnknown},
    {CG "*", useOperands},
};
#undef CG

} // namespace

Leaves tileLeaves(const ir::Type & /*Type*/, TypeLayout & /*Types*/) {
  return {{{0, ParentSizeScalar, ""}}};
}

Table groupCalls() { return Rows; }

} // namespace launchlint::library
