// CUDA's keywords. The memory spaces are defined in nvcc.h.
#pragma once

#define __global__ __attribute__((global))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __grid_constant__
#define __cluster_dims__(...)
#define __maxnreg__(count)
#define __inline_hint__
#define CUDARTAPI
#define CUDART_CB
