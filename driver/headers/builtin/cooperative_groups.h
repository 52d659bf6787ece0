#pragma once

namespace cooperative_groups {

struct thread_group {
  unsigned long long __state[2];
  void sync() const;
  unsigned size() const, num_threads() const, thread_rank() const;
};
struct __arrival_token {};
#define __SPLIT_BARRIER                                                        \
  using arrival_token = __arrival_token;                                       \
  arrival_token barrier_arrive() const;                                        \
  void barrier_wait(arrival_token && = {}) const;
struct thread_block : thread_group {
  __SPLIT_BARRIER
  static void sync();
  static unsigned size(), num_threads(), thread_rank();
  static dim3 group_index(), thread_index(), group_dim(), dim_threads();
};
struct grid_group : thread_group {
  __SPLIT_BARRIER
  void sync() const;
  static unsigned long long size(), num_threads(), thread_rank(), num_blocks(),
      block_rank();
  static dim3 group_dim(), dim_blocks(), block_index();
};
struct cluster_group : thread_group {
  __SPLIT_BARRIER
  static unsigned num_blocks(), block_rank();
  static dim3 dim_blocks();
  template <class T> static T *map_shared_rank(T *, int);
};
#undef __SPLIT_BARRIER

#define __LANE_OPERATIONS                                                      \
  void sync() const;                                                           \
  unsigned thread_rank() const, meta_group_rank() const,                       \
      meta_group_size() const, ballot(int) const;                              \
  int any(int) const, all(int) const;                                          \
  template <class T> T shfl(T, int) const;                                     \
  template <class T> T shfl_up(T, int) const;                                  \
  template <class T> T shfl_down(T, int) const;                                \
  template <class T> T shfl_xor(T, int) const;
struct coalesced_group : thread_group {
  __LANE_OPERATIONS
};
template <unsigned Size, class Parent = void>
struct thread_block_tile : thread_group {
  __LANE_OPERATIONS
  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
  operator thread_block_tile<Size>() const;
};
#undef __LANE_OPERATIONS

thread_block this_thread_block();
grid_group this_grid();
cluster_group this_cluster();
coalesced_group coalesced_threads();
thread_group tiled_partition(const thread_group &, unsigned);
template <unsigned Size, class G>
thread_block_tile<Size, G> tiled_partition(const G &);
template <class G> coalesced_group binary_partition(const G &, bool);

template <class T> struct plus {
  T operator()(T, T) const;
};
template <class T> struct less {
  T operator()(T, T) const;
};
template <class T> struct greater {
  T operator()(T, T) const;
};
template <class G> void sync(const G &);
template <class G> __arrival_token barrier_arrive(const G &);
template <class G> void barrier_wait(const G &, __arrival_token && = {});
template <class G> void wait(const G &);
template <class G, class T, class F> T reduce(const G &, T, F);
template <class G, class T, class... F> T inclusive_scan(const G &, T, F...);
template <class G, class T, class... F> T exclusive_scan(const G &, T, F...);
template <class G, class T>
void memcpy_async(const G &, T *, const T *, size_t);

} // namespace cooperative_groups
