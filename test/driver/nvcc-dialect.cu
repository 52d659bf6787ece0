// What nvcc accepts, or once accepted, and Clang alone does not.
// RUN: launchlint --checks=-* --verbose %s 2>&1 | FileCheck %s --implicit-check-not="parse error"
// RUN: launchlint --checks=-* --verbose --cuda-path=none %s 2>&1 | FileCheck %s --implicit-check-not="parse error"
// CHECK: 4 launches in 1 file: 4 analysed

#include <cooperative_groups.h>
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <curand_kernel.h>
#include <exception>
#include <mma.h>

texture<float, 2> image;

struct Failure : std::exception {
  const char *what() const noexcept override;
};

template <class T> struct Box;
template <class T> int operator<<(int, Box<T>);
template <class T> struct Box {
  friend int operator<< <T>(int, Box<T>);
};

__global__ void child(float *out) {
  cooperative_groups::this_thread_block().sync();
  new (out) float(1);
  __stcs(out, __shfl_down(tex2D(image, 0, 0), 1) + min(1, 2u));
  asm volatile("bar.sync %0;" ::"h"((short)1));
}

__global__ void parent(float *out) { child<<<1, 32>>>(out); }

void run(float *out, size_t blocks, __nv_bfloat16 scale) {
  dim3 grid = {blocks, 1, 1};
  parent << <grid, 32>> >(out);
  child<<<1, 32>>>(out);
#ifndef __CUDA_ARCH__
  child<<<2, 32>>>(out);
#endif
  cudaThreadSynchronize();
}
