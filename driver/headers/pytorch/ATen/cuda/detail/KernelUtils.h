// A header of its own, because many projects define these names themselves.
#pragma once
#include <ATen/ATen.h>

#define CUDA_KERNEL_LOOP_TYPE(i, n, type)                                      \
  for (int64_t __wide = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;        \
       __wide < (n); __wide += blockDim.x * gridDim.x)                         \
    if (const type i = __wide; true)
#define CUDA_KERNEL_LOOP(i, n) CUDA_KERNEL_LOOP_TYPE(i, n, int)
