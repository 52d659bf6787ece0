// What the models of libraries are written with. A function without a body is a
// row of checks/operations/Intrinsics.cpp; checks/lower/Models.h says how a
// call finds its model.
#pragma once
#pragma clang system_header

// A model's template arguments: its result's type, then the numbers among those
// of what it stands for.
#define __MODEL(...) template <class R, long... N __VA_OPT__(, ) __VA_ARGS__> R

namespace __models {

// True where threads are run. A proof needs only what is touched and who meets.
bool computes_values();
template <class... T> void forget(T &...);
// The value is one that only another thread holds.
template <class T> void undefine(T &);
template <class R, class T> R reinterpret(const T &);
void *scratch();

void needs_block(const char *name, long threads, bool is_prefix_only);
void inner_barrier(), cluster_barrier(), grid_barrier(), split_grid_barrier(),
    split_cluster_barrier();
unsigned cluster_side(int axis);
template <class T> T *map_to_peer(T *, unsigned rank);
void init_phases(const void *, long), end_copies_with(const void *),
    await_phase(const void *, unsigned long);
unsigned long arrive_in_phase(const void *, long), drop_out(const void *, long);
bool test_phase(const void *, unsigned long);
void converge();
template <class... T> void may_wait(T &&...);
template <class... T> void may_wait_in_warp(T &&...);
unsigned unknown_index();

void lend(const void *), read_bytes(const void *, long, long alignment = 1),
    write_bytes(const void *, long, long alignment = 1);
void copy_async(void *, const void *, long), commit_copies(),
    wait_for_copies(long);
void copy_alone(void *, const void *, unsigned long);
void copy_in_group(int, void *, const void *, unsigned long);

template <class T> T shuffle(unsigned mask, T, int, unsigned width);
void tile_sync(unsigned size);
template <class T> T tile_shuffle(unsigned size, T, int, unsigned width);
template <class T> T tile_shuffle_up(unsigned size, T, int, unsigned width);
template <class T> T tile_shuffle_down(unsigned size, T, int, unsigned width);
template <class T> T tile_shuffle_xor(unsigned size, T, int, unsigned width);
unsigned tile_ballot(unsigned size, int);
template <class T> unsigned tile_match(unsigned size, T);

template <int I, long... N> constexpr long nth() {
  constexpr long all[] = {N..., 1, 1, 1, 1, 1, 1, 1, 1};
  return all[I];
}
template <int I, long... N> constexpr long number = nth<I, N...>();

inline unsigned rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

struct add {
  template <class T> T operator()(const T &a, const T &b) const {
    return a + b;
  }
};

} // namespace __models
