// What nvcc provides implicitly. Every function is made __host__ __device__, so
// that one parse holds both sides and Clang's stricter rules reject neither.
#ifndef __LAUNCHLINT_NVCC_H
#define __LAUNCHLINT_NVCC_H
#pragma clang system_header

// The compiler's own operator new is host-only and must be redeclared so. But
// std::exception, which <new> brings, must be like the classes derived from it.
#pragma clang force_cuda_host_device begin

// Clang's built-in of this name is device-only, and a call to it from a
// function that also counts as host code would be dropped from the AST.
#define __syncthreads __syncthreads_block
#if __has_include(<bits/exception.h>)
#include <bits/exception.h>
#endif
#pragma clang force_cuda_host_device end
#include <new>
// So is placement new, which kernels need too.
__attribute__((device)) void *operator new(std::size_t, void *) noexcept;
__attribute__((device)) void *operator new[](std::size_t, void *) noexcept;

#pragma clang force_cuda_host_device begin

#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_BUILD__ 0
#define __CUDA_API_VER_MAJOR__ __CUDACC_VER_MAJOR__
#define __CUDA_API_VER_MINOR__ __CUDACC_VER_MINOR__
#define __NVCC_DIAG_PRAGMA_SUPPORT__ 1
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define __NV_NO_HOST_COMPILER_CHECK 1

#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_defines.h>
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__

// Annotations keep the memory space without the restrictions that go with it.
#undef __host__
#undef __device__
#undef __shared__
#undef __constant__
#undef __managed__
#define __host__ __attribute__((annotate("host")))
#define __device__ __attribute__((annotate("device")))
#define __shared__ __attribute__((annotate("shared")))
#define __constant__ __attribute__((annotate("constant")))
#define __managed__ __attribute__((annotate("managed")))

// The sides come in parentheses: __block_size__((256, 1, 1)).
#undef __block_size__
#define __launchlint_sides(...) , __VA_ARGS__
#define __launchlint_shapes(block, cluster, ...)                               \
  __launchlint_sides block __launchlint_sides cluster
#define __block_size__(...)                                                    \
  __attribute__((                                                              \
      annotate("block_size" __launchlint_shapes(__VA_ARGS__, (1, 1, 1), ))))
#undef __cluster_dims__
#define __cluster_dims__(...)                                                  \
  __attribute__((annotate("cluster_dims" __VA_OPT__(, ) __VA_ARGS__)))

#include <cuda_runtime.h>

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "removed.h"
#include "unknown.h"

#include "models/operations.h"

#include "models/barriers.h"
#include "models/cub.h"
#include "models/wmma.h"

// What the assert macros named in the configuration are turned into.
#define __launchlint_assert(condition, ...) ((condition) ? (void)0 : abort())

#endif
