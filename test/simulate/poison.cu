// Values that mean nothing, and indices that leave their arrays.
// Functions named bad* are reported, and ok* are left alone.
// RUN: %exits 1 launchlint --checks=-*,cuda-uninitialized-memory,cuda-missing-bounds-check,cuda-shared-memory-size %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: launchlint inspect --format=json %s > %t.json && %python %S/reports.py all-finish %t.json
#include <cub/cub.cuh>
#define T threadIdx.x

template <int Filled> __global__ void weights(float *out) {
  __shared__ float w[64];
  __shared__ int count;
  if (T == 0) count = Filled;
  __syncthreads();
  if (__shfl_xor_sync(~0u, T, 1) < count) w[T] = T;
  __syncthreads();
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'w[T]' is read before anything has written it
  // CHECK: note: a simulated run starts 1 x 64 threads; thread 40 of block 0 gets whatever element 40 of 'w' held
  const float own = w[T];
  // CHECK: :[[@LINE+1]]:{{.*}} note: that value decides whether thread 40 stores a result here
  if (T < 48 && own > 3) out[T] = 1;
}
void badDecidesOnGarbage(float *out) { weights<40><<<1, 64>>>(out); }
void okGarbageIsDropped(float *out) { weights<48><<<1, 64>>>(out); }

__global__ void bands(float *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'gain' is used before it is set
  float gain;
  if (T < 4) gain = 0.5f;
  else if (T > 4) gain = 1;
  out[T] *= gain;
}
void badGapBetweenBands(float *out) { bands<<<1, 32>>>(out); }

// The caller passes one of the modes, the data one of the kinds; `w` is padding.
__global__ void modes(float4 *out, const int *kinds, int mode) {
  float4 point;
  if (mode == 0) point.x = 1;
  else if (mode == 1) point.x = 2;
  if (kinds[T] == 0) point.y = 1;
  else if (kinds[T] == 1) point.y = 2;
  point.z = point.x + point.y;
  out[T] = point;
}
void okKnownModes(float4 *out, int *kinds, int mode) { modes<<<1, 32>>>(out, kinds, mode); }

template <bool FirstOnly> __global__ void share(const float *in, float *out) {
  using Reduce = cub::BlockReduce<float, 64>;
  __shared__ typename Reduce::TempStorage storage;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this collective gives a result only to some threads, but others use theirs
  const float total = Reduce(storage).Sum(in[T]);
  if (!FirstOnly || T == 0) out[T] = in[T] / total;
}
void badAllUseTheTotal(float *in, float *out) { share<false><<<1, 64>>>(in, out); }
void okFirstUsesIt(float *in, float *out) { share<true><<<1, 64>>>(in, out); }

template <int Room> __global__ void collect(int *out) {
  __shared__ int queue[Room], queued;
  if (T == 0) queued = 0;
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'queue[atomicAdd(&queued, 1)]' is written past the end of 'queue', which has 21 elements
  if (T % 3 == 0) queue[atomicAdd(&queued, 1)] = T;
  __syncthreads();
  if (T == 0) *out = queue[0];
}
void badShortQueue(int *out) { collect<21><<<1, 64>>>(out); }
void okQueue(int *out) { collect<22><<<1, 64>>>(out); }

struct Pair {
  int first[4], second[4];
};
__global__ void members(Pair *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} is written past the end of 'first', which has 4 elements
  out->first[__popc(T)] = 1;
}
void badIntoNextMember(Pair *out) { members<<<1, 32>>>(out); }

// A list from the caller may well be short enough, and so may `taps`.
__global__ void gather(const int *lengths, const float *in, float *out, int taps) {
  float near[8], sum = 0;
  for (int k = 0; k < lengths[T]; ++k) near[k] = in[k];
  for (int k = 0; k < __shfl_sync(~0u, taps, 0); ++k) near[k] = in[k], sum += near[k];
  out[T] = sum;
}
void okBoundedByCaller(int *lengths, float *in, float *out, int taps) { gather<<<1, 32>>>(lengths, in, out, taps); }

// A flag in memory that would send all threads away is set so that it does not.
__global__ void unlessSkipped(const int *skip, int *out) {
  __shared__ int partner[64], value[64];
  if (*skip) return;
  partner[T] = T + 1;
  value[T] = T;
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} 'value[partner[T]]' is read past the end
  out[T] = value[partner[T]];
}
void badBehindFlag(int *skip, int *out) { unlessSkipped<<<1, 64>>>(skip, out); }
