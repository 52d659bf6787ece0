// The memory that WMMA touches. The values of fragments are made up.
#pragma once
#pragma clang system_header

namespace nvcuda::wmma {
struct matrix_a;
struct matrix_b;
struct col_major;
} // namespace nvcuda::wmma

namespace __models::nvcuda {

template <class Fragment> struct shape;
template <template <class, int, int, int, class, class> class Fragment,
          class Use, int M, int N, int K, class T, class Layout>
struct shape<Fragment<Use, M, N, K, T, Layout>> {
  static constexpr int rows = __is_same(Use, ::nvcuda::wmma::matrix_b) ? K : M;
  static constexpr int columns =
      __is_same(Use, ::nvcuda::wmma::matrix_a) ? K : N;
  static constexpr bool by_columns =
      __is_same(Layout, ::nvcuda::wmma::col_major);
};

constexpr long line_alignment = 16;

// Each lane stands for one line of the tile.
template <class Fragment, class T, class Touch>
void touch_lines(const T *tile, unsigned stride, bool by_columns, Touch touch) {
  using Shape = shape<Fragment>;
  by_columns |= Shape::by_columns;
  converge();
  if (rank() % 32 < (by_columns ? Shape::columns : Shape::rows))
    touch(tile + rank() % 32 * stride,
          (by_columns ? Shape::rows : Shape::columns) * sizeof(T));
  converge();
}

__MODEL(class Fragment, class T, class... Layout)
load_matrix_sync(Fragment &into, const T *tile, unsigned stride,
                 Layout... layout) {
  if (!computes_values())
    return may_wait_in_warp(into, +tile);
  touch_lines<Fragment>(
      tile, stride, (layout || ...),
      [](const T *at, long bytes) { read_bytes(at, bytes, line_alignment); });
  forget(into);
}

__MODEL(class T, class Fragment, class Layout)
store_matrix_sync(T *tile, const Fragment &, unsigned stride, Layout layout) {
  if (!computes_values())
    return may_wait_in_warp(+tile);
  touch_lines<Fragment>(tile, stride, layout, [](const T *at, long bytes) {
    write_bytes(at, bytes, line_alignment);
  });
}

__MODEL(class Sum, class... Rest) mma_sync(Sum &sum, Rest &&...) {
  converge();
  forget(sum);
}

} // namespace __models::nvcuda
