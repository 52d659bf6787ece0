// CUB's block and warp collectives, which kernels name in their declarations.
#pragma once

namespace cub {

struct Sum {};
struct Max {};
struct Min {};

template <class T> struct __collective {
  struct TempStorage {
    T __scratch[32];
  };
  __collective();
  explicit __collective(TempStorage &);
  T Sum(T, ...), Reduce(T, ...);
  void InclusiveSum(T, T &), ExclusiveSum(T, T &);
};
template <class T, int Threads, auto... Options>
struct BlockReduce : __collective<T> {
  using __collective<T>::__collective;
};
template <class T, int Threads, auto... Options>
struct BlockScan : __collective<T> {
  using __collective<T>::__collective;
};
template <class T, int Threads = 32> struct WarpReduce : __collective<T> {
  using __collective<T>::__collective;
};

} // namespace cub
