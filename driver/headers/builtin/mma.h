#pragma once

#include <cuda_fp16.h>

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

template <class Use, int M, int N, int K, class T, class Layout = void>
struct fragment {
  enum { num_elements = 8 };
  std::conditional_t<std::is_same_v<T, precision::tf32>, float, T>
      x[num_elements];
};

template <class F, class T> void fill_fragment(F &, const T &);
template <class F, class T, class... L>
void load_matrix_sync(F &, const T *, unsigned, L...);
template <class F, class T>
void store_matrix_sync(T *, const F &, unsigned, layout_t);
template <class C, class A, class B>
void mma_sync(C &, const A &, const B &, const C &, bool = false);
float __float_to_tf32(float);

} // namespace nvcuda::wmma
