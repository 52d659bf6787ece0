// Cooperative groups. Tiles of more than one warp are not modelled beyond their
// ranks.
#pragma once
#pragma clang system_header

namespace __models::cooperative_groups {

namespace cg = ::cooperative_groups;
using block = cg::thread_block;
using grid = cg::grid_group;
using any_group = cg::thread_group;
using coalesced = cg::coalesced_group;
#define __TILE const cg::thread_block_tile<Size, Parent> &
#define __OF_TILE(...)                                                         \
  __MODEL(unsigned Size, class Parent __VA_OPT__(, ) __VA_ARGS__)

// What a group holds, for when its type does not tell.
struct state {
  unsigned lanes;  // None for a group that spans warps.
  unsigned parent; // Its size; 0 for the block.
};
constexpr unsigned wider_than_block = ~0u;

template <class G> const state &state_of(const G &group) {
  return reinterpret_cast<const state &>(group);
}
inline unsigned lane() { return rank() % 32; }
inline unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
inline unsigned block_count() { return gridDim.x * gridDim.y * gridDim.z; }
inline unsigned rank_of_block() {
  return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}
inline unsigned lanes_of_tile(unsigned size) {
  return size > 32 ? 0 : ~0u >> (32 - size) << (lane() / size * size);
}

// The lanes of a group, where threads are run and it is known.
template <unsigned Size, class Parent> unsigned lanes_of(__TILE) {
  if (Size > 32)
    may_wait();
  return lanes_of_tile(Size);
}
inline unsigned lanes_of(const any_group &group) {
  if (state_of(group).lanes == 0 && state_of(group).parent != 0)
    may_wait();
  return state_of(group).lanes;
}
inline int rank_among(unsigned lanes) {
  return __popc(lanes & ((1u << lane()) - 1));
}
inline int lane_with_rank(unsigned lanes, int rank) {
  for (; rank > 0; --rank)
    lanes &= lanes - 1;
  return __ffs(lanes) - 1;
}

template <class G> unsigned parent_size(const G &group, const void *) {
  return state_of(group).parent;
}
template <class G> unsigned parent_size(const G &, const block *) { return 0; }
template <class G, unsigned Size, class Parent>
unsigned parent_size(const G &, const cg::thread_block_tile<Size, Parent> *) {
  return Size;
}
template <unsigned Size, class Parent> unsigned parent_size(__TILE tile) {
  return parent_size(tile, static_cast<const Parent *>(nullptr));
}

// Making groups.

__MODEL(class... Scratch) this_thread_block(Scratch &...) {
  return reinterpret<R>(state{0, 0});
}
__MODEL() this_grid() { return reinterpret<R>(state{0, wider_than_block}); }
__MODEL() this_cluster() { return this_grid<R>(); }
__MODEL() coalesced_threads() {
  const unsigned lanes = __activemask();
  return reinterpret<R>(state{lanes, unsigned(__popc(lanes))});
}
__MODEL(class G) tiled_partition(const G &parent) {
  return reinterpret<R>(
      state{lanes_of_tile(number<0, N...>), parent_size(parent, &parent)});
}
__MODEL() tiled_partition(const any_group &parent, unsigned size) {
  if (!computes_values())
    return reinterpret<R>(state{});
  const unsigned lanes = lanes_of(parent);
  if (lanes == 0)
    return reinterpret<R>(state{lanes_of_tile(size), 0});
  return reinterpret<R>(state{__match_any_sync(lanes, rank_among(lanes) / size),
                              unsigned(__popc(lanes))});
}
__MODEL(class G, class Label) labeled_partition(const G &parent, Label label) {
  if (!computes_values())
    return reinterpret<R>(state{unknown_index(), 0});
  return reinterpret<R>(
      state{__match_any_sync(lanes_of(parent), label), wider_than_block});
}
__MODEL(class G) binary_partition(const G &parent, bool side) {
  return labeled_partition<R>(parent, int(side));
}
namespace thread_block_tile {
// To a tile of the same size whose type no longer names the parent.
__OF_TILE() construct(__TILE tile) {
  return reinterpret<R>(state{lanes_of_tile(Size), parent_size(tile)});
}
} // namespace thread_block_tile

// Ranks and sizes.

__MODEL() thread_rank(const block &) { return rank(); }
__MODEL() thread_rank(const grid &) {
  return R(rank_of_block()) * block_size() + rank();
}
__OF_TILE() thread_rank(__TILE) { return rank() % Size; }
__MODEL() thread_rank(const any_group &group) {
  if (!computes_values())
    return unknown_index();
  return lanes_of(group) ? rank_among(lanes_of(group)) : rank();
}
__MODEL() size(const block &) { return block_size(); }
__MODEL() size(const grid &) { return R(block_count()) * block_size(); }
__OF_TILE() size(__TILE) { return Size; }
__MODEL() size(const any_group &group) {
  if (!computes_values())
    return unknown_index();
  return lanes_of(group) ? __popc(lanes_of(group)) : block_size();
}

__MODEL() block_rank(const grid &) { return rank_of_block(); }
__MODEL() num_blocks(const grid &) { return block_count(); }
__MODEL() group_index(const block &) { return blockIdx; }
__MODEL() block_index(const grid &) { return blockIdx; }
__MODEL() thread_index(const block &) { return threadIdx; }
__MODEL() group_dim(const block &) { return blockDim; }
__MODEL() dim_threads(const block &) { return blockDim; }
__MODEL() group_dim(const grid &) { return gridDim; }
__MODEL() dim_blocks(const grid &) { return gridDim; }
__OF_TILE() meta_group_rank(__TILE tile) {
  const unsigned parent = parent_size(tile);
  return (parent == 0 ? rank() : rank() % parent) / Size;
}
__OF_TILE() meta_group_size(__TILE tile) {
  const unsigned parent = parent_size(tile);
  return ((parent == 0 ? block_size() : parent) + (Size - 1)) / Size;
}

// Barriers.

__MODEL() sync(const block &) { __syncthreads(); }
__MODEL() sync(const grid &) { grid_barrier(); }

__OF_TILE() sync(__TILE) { Size > 32 ? may_wait() : tile_sync(Size); }
__MODEL() sync(const coalesced &group) {
  computes_values() ? __syncwarp(lanes_of(group)) : may_wait_in_warp();
}
__MODEL() sync(const any_group &group) {
  if (!computes_values())
    return may_wait();
  lanes_of(group) ? __syncwarp(lanes_of(group)) : __syncthreads();
}

__MODEL(class G) barrier_arrive(const G &) { return reinterpret<R>(state{}); }
// It orders what came before the arrival, and not what lies between the two.
__MODEL(class... Token) barrier_wait(const block &, Token &&...) {
  inner_barrier();
}
__MODEL(class... Token) barrier_wait(const grid &, Token &&...) {
  split_grid_barrier();
}

// Clusters. A proof does not follow where a block lies in its cluster.

#if defined(_CG_HAS_CLUSTER_GROUP) || defined(__LAUNCHLINT_BUILTIN__)
#define __CLUSTER const cg::cluster_group &
inline unsigned side(int axis) {
  return computes_values() ? cluster_side(axis) : unknown_index();
}
__MODEL() sync(__CLUSTER) { cluster_barrier(); }
__MODEL(class... Token) barrier_wait(__CLUSTER, Token &&...) {
  split_cluster_barrier();
}
__MODEL() dim_blocks(__CLUSTER) { return R(side(0), side(1), side(2)); }
__MODEL() block_index(__CLUSTER) {
  return R(blockIdx.x % side(0), blockIdx.y % side(1), blockIdx.z % side(2));
}
__MODEL() num_blocks(__CLUSTER) { return side(0) * side(1) * side(2); }
__MODEL() block_rank(__CLUSTER) {
  if (!computes_values())
    return unknown_index();
  return (blockIdx.z % side(2) * side(1) + blockIdx.y % side(1)) * side(0) +
         blockIdx.x % side(0);
}
__MODEL() thread_rank(__CLUSTER group) {
  return block_rank<R>(group) * block_size() + rank();
}
__MODEL() size(__CLUSTER group) { return num_blocks<R>(group) * block_size(); }
__MODEL(class T) map_shared_rank(__CLUSTER, T *own, int rank) {
  return map_to_peer(own, rank);
}
#undef __CLUSTER
#endif

__MODEL(class G) num_threads(const G &group) { return size<R>(group); }
__MODEL(class G) group_size(const G &group) { return size<R>(group); }
__MODEL(class G) synchronize(const G &group) { sync<R>(group); }
__MODEL(class G, class F, class... A)
invoke_one(const G &group, F &&call, A &&...with) {
  if (thread_rank<unsigned long>(group) == 0)
    call(with...);
}

// Copies.

__MODEL(class G, class T, class Bytes)
memcpy_async(const G &group, T *to, const T *from, const Bytes &bytes) {
  unsigned long total;
  if constexpr (__is_class(Bytes))
    total = bytes.value;
  else
    total = bytes;
  if (!computes_values())
    return copy_in_group(0, to, from, total);
  for (unsigned long i = thread_rank<unsigned long>(group);
       i < total / sizeof(T); i += size<unsigned long>(group))
    copy_async(to + i, from + i, sizeof(T));
  commit_copies();
}
__MODEL(class G) wait_prior(const G &group) {
  wait_for_copies(number<0, N...>);
  sync<R>(group);
}
__MODEL(class G) wait(const G &group) { wait_prior<R, 0>(group); }

// Exchanges.

#define __EXCHANGE(name, in_tile, source)                                      \
  __OF_TILE() name(__TILE, R value, int by) {                                  \
    return Size > 32 ? (may_wait(value), value)                                \
                     : in_tile(Size, value, by, Size);                         \
  }                                                                            \
  __MODEL() name(const coalesced &group, R value, int by) {                    \
    if (!computes_values())                                                    \
      return may_wait_in_warp(value), value;                                   \
    const unsigned lanes = lanes_of(group);                                    \
    const int own = rank_among(lanes), from = source;                          \
    return shuffle(                                                            \
        lanes, value,                                                          \
        lane_with_rank(lanes, from >= 0 && from < __popc(lanes) ? from : own), \
        32);                                                                   \
  }
__EXCHANGE(shfl, tile_shuffle, by)
__EXCHANGE(shfl_up, tile_shuffle_up, own - by)
__EXCHANGE(shfl_down, tile_shuffle_down, own + by)
__EXCHANGE(shfl_xor, tile_shuffle_xor, own ^ by)
#undef __EXCHANGE

// A mask of lanes as one of ranks.
inline unsigned by_rank(unsigned lanes, unsigned chosen) {
  unsigned ranks = 0;
  for (unsigned bit = 1; lanes != 0; lanes &= lanes - 1, bit *= 2)
    ranks |= chosen & lanes & -lanes ? bit : 0;
  return ranks;
}
__OF_TILE() ballot(__TILE, int vote) {
  if (Size > 32)
    may_wait();
  return tile_ballot(Size, vote) >> (lane() / Size * Size);
}
__MODEL() ballot(const coalesced &group, int vote) {
  if (!computes_values())
    return may_wait_in_warp(vote), vote;
  return by_rank(lanes_of(group), __ballot_sync(lanes_of(group), vote));
}
__MODEL(class G) any(const G &group, int vote) {
  return ballot<unsigned>(group, vote) != 0;
}
__MODEL(class G) all(const G &group, int vote) {
  return ballot<unsigned>(group, !vote) == 0;
}
__OF_TILE(class T) match_any(__TILE, T value) {
  return tile_match(Size, value) >> (lane() / Size * Size);
}

template <class R, class G, class Op> R prefix(const G &group, R value, Op op) {
  const int own = thread_rank<int>(group), all = size<int>(group);
  for (int step = 1; step < all; step *= 2) {
    const R other = shfl_up<R>(group, value, step);
    if (own >= step)
      value = op(other, value);
  }
  return value;
}
__MODEL(class G, class T, class Op = add)
inclusive_scan(const G &group, T &&value, Op op = {}) {
  R own = value;
  if (computes_values())
    return prefix(group, own, op);
  return ballot<unsigned>(group, 0), forget(own), own;
}
__MODEL(class G, class T, class... Op)
exclusive_scan(const G &group, T &&value, Op... op) {
  const R upto = inclusive_scan<R>(group, value, op...);
  if (!computes_values())
    return upto;
  const R before = shfl_up<R>(group, upto, 1);
  return thread_rank<int>(group) == 0 ? R{} : before;
}
__MODEL(class G, class T, class Op) reduce(const G &group, T &&value, Op op) {
  const R own = value;
  return shfl<R>(group, computes_values() ? prefix(group, own, op) : own,
                 size<int>(group) - 1);
}

#undef __TILE
#undef __OF_TILE

} // namespace __models::cooperative_groups
