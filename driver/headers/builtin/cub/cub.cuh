// CUB's block and warp collectives, which kernels name in their declarations.
#pragma once

namespace cub {

struct Sum {
  template <class T> T operator()(const T &, const T &) const;
};
struct Max {
  template <class T> T operator()(const T &, const T &) const;
};
struct Min {
  template <class T> T operator()(const T &, const T &) const;
};

template <class T> struct __collective {
  struct TempStorage {
    T __scratch[32];
  };
  TempStorage *__storage;
  __collective();
  explicit __collective(TempStorage &);
  T Sum(T), Sum(T, int valid);
  template <class Op> T Reduce(T, Op);
  template <class Op> T Reduce(T, Op, int valid);
  void InclusiveSum(T, T &), ExclusiveSum(T, T &);
  void InclusiveSum(T, T &, T &total), ExclusiveSum(T, T &, T &total);
};
enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_WARP_SCANS };
enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE
};
enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE
};

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS,
          int Y = 1, int Z = 1>
struct BlockReduce : __collective<T> {
  using __collective<T>::__collective;
};
template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1,
          int Z = 1>
struct BlockScan : __collective<T> {
  using __collective<T>::__collective;
};
template <class T, int X, int Items, BlockLoadAlgorithm = BLOCK_LOAD_DIRECT,
          int Y = 1, int Z = 1>
struct BlockLoad : __collective<T> {
  using __collective<T>::__collective;
  template <class Source> void Load(Source, T (&)[Items], ...);
};
template <class T, int X, int Items, BlockStoreAlgorithm = BLOCK_STORE_DIRECT,
          int Y = 1, int Z = 1>
struct BlockStore : __collective<T> {
  using __collective<T>::__collective;
  template <class Target> void Store(Target, T (&)[Items], ...);
};
template <class T, int Threads = 32> struct WarpReduce : __collective<T> {
  using __collective<T>::__collective;
};

} // namespace cub
