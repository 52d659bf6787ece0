// What the probe's instruments call. It is included ahead of a temporary copy
// of the user's file.
#pragma once

#include "TraceLog.h"

extern "C" {
__device__ __launchlint::TraceLog __launchlint_log;
}

namespace __launchlint {

enum { FromTarget = 1, FromDeclared = 2, FromDynamicShared = 3 };

__device__ __align__(128) char Spare[128];

__device__ inline unsigned threadRank() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

__device__ inline long long blockRank() {
  return blockIdx.x + gridDim.x * (blockIdx.y + 1LL * gridDim.y * blockIdx.z);
}

__device__ inline bool isWatched() {
  return __launchlint_log.Block < 0 || __launchlint_log.Block == blockRank();
}

/// Bit 0 of \p Roles is for the flagged place, and bit 1 for another.
__device__ inline void record(int Roles, unsigned Mask) {
  TraceLog &Log = __launchlint_log;
  const unsigned Thread = threadRank(), Order = atomicAdd(&Log.Order, 1);
  for (int Role = 0; Role < 2; ++Role)
    if ((Roles >> Role & 1) != 0 && Log.Count[Role] < Log.Capacity) {
      const unsigned Slot = atomicAdd(&Log.Count[Role], 1);
      if (Slot < Log.Capacity)
        Log.Touches[Role][Slot] = {Order,
                                   Thread,
                                   static_cast<unsigned long long>(blockRank()),
                                   Log.Barriers[Thread],
                                   Log.WarpBarriers[Thread],
                                   Mask};
    }
}

/// True for a stray, which must not be made.
__device__ __noinline__ bool touch(int Roles, int Bytes,
                                   unsigned long long Address) {
  extern __shared__ char __launchlint_dynamic[];
  TraceLog &Log = __launchlint_log;
  if ((Roles & 1) != 0 && Log.Reached == 0)
    Log.Reached = 1;
  unsigned DynamicBytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(DynamicBytes));
  const long long Size =
      Log.From == FromDeclared ? Log.DeclaredBytes : DynamicBytes;
  const long long Offset =
      Address -
      (Log.From == FromTarget ? Log.Target
       : Log.From == FromDeclared
           ? Log.Declared[threadRank()]
           : reinterpret_cast<unsigned long long>(+__launchlint_dynamic));
  if (Log.From != 0 && isWatched() && Offset <= Log.Offset &&
      Log.Offset < Offset + Bytes)
    record(Roles, 0);
  return Log.FirstStray <= Offset && Offset < Log.EndOfStrays &&
         (Offset < 0 || Offset + Bytes > Size);
}

__device__ inline void count(unsigned *Counts) {
  if (__launchlint_log.Block == blockRank())
    ++Counts[threadRank()];
}

} // namespace __launchlint

template <class T>
__host__ __device__ T *__launchlint_touch(int Roles, int Bytes, T *Address) {
#ifdef __CUDA_ARCH__
  if (__launchlint::touch(Roles, Bytes,
                          reinterpret_cast<unsigned long long>(Address)))
    return reinterpret_cast<T *>(__launchlint::Spare);
#endif
  return Address;
}

__host__ __device__ inline void __launchlint_declare(const volatile void *Array,
                                                     unsigned long long Bytes) {
#ifdef __CUDA_ARCH__
  __launchlint_log.Declared[__launchlint::threadRank()] =
      reinterpret_cast<unsigned long long>(Array);
  __launchlint_log.DeclaredBytes = Bytes;
#endif
}

__device__ inline void __launchlint_arrive(unsigned Mask = ~0U) {
  __launchlint_log.Reached = 1;
  if (const unsigned Thread = __launchlint::threadRank();
      __launchlint::isWatched())
    __launchlint::record((Thread == __launchlint_log.Thread) |
                             (Thread == __launchlint_log.OtherThread) << 1,
                         Mask);
}

/// A wrong mask can kill the kernel, and the log with it.
__device__ inline unsigned __launchlint_mask(unsigned Mask) {
  __launchlint_arrive(Mask);
  return __activemask();
}

__device__ inline void __launchlint_barrier() {
  __launchlint::count(__launchlint_log.Barriers);
  __syncthreads();
}

__device__ inline void __launchlint_warp_barrier(unsigned Mask = ~0U) {
  __launchlint::count(__launchlint_log.WarpBarriers);
  __syncwarp(Mask);
}

#define __syncthreads __launchlint_barrier
#define __syncwarp __launchlint_warp_barrier
