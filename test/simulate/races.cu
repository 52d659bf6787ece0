// Races in shared memory that only a run shows, and orders that are not barriers.
// Functions named bad* are reported, and ok* are left alone.
// RUN: %exits 1 launchlint --checks=-*,cuda-missing-barrier %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: launchlint inspect --format=json %s > %t.json && %python %S/reports.py all-finish %t.json
#include <cuda_pipeline.h>
#define T threadIdx.x

template <bool Atomic> __global__ void histogram(const float *in, int *out) {
  __shared__ int bins[8];
  if (T < 8) bins[T] = 0;
  __syncthreads();
  const int bin = min(max(int(in[T] * 4), 0), 7);
  if constexpr (Atomic) atomicAdd(&bins[bin], 1);
  // CHECK: :[[@LINE+4]]:{{.*}} warning: 'bins[bin]' is read and written back by several threads at once
  // CHECK: note: a simulated run starts 1 x 64 threads on made-up data; thread {{[0-9]+}} of block 0
  // CHECK: :[[@LINE+2]]:{{.*}} note: thread {{[0-9]+}} {{writes|reads}} it here
  // CHECK: note: use an atomic operation
  else bins[bin] += 1;
  __syncthreads();
  if (T < 8) out[T] = bins[T];
}
void badLostCounts(float *in, int *out) { histogram<false><<<1, 64>>>(in, out); }
void okCounts(float *in, int *out) { histogram<true><<<1, 64>>>(in, out); }

// The partner is known only from another lane.
template <int Reach, bool Waits> __global__ void partners(int *out) {
  __shared__ int cell[64];
  const int partner = __shfl_xor_sync(~0u, T, 1) ^ Reach;
  cell[T] = T;
  if (Waits) __syncwarp();
  // CHECK: :[[@LINE+2]]:{{.*}} error: {{.*}} no barrier lies between
  // CHECK: note: put '__syncthreads();' between the two
  out[T] = cell[partner];
}
void badOtherWarp(int *out) { partners<32, true><<<1, 64>>>(out); }
void okSameWarp(int *out) { partners<0, true><<<1, 64>>>(out); }

__global__ void halves(int *out) {
  __shared__ int cell[32];
  const int partner = __shfl_xor_sync(~0u, T, 16);
  cell[T] = T;
  __syncwarp(0xffffu << (T & 16));
  // CHECK: :[[@LINE+2]]:{{.*}} error: {{.*}} no barrier lies between
  // CHECK: note: put '__syncwarp();' between the two
  out[T] = cell[partner];
}
void badOtherHalf(int *out) { halves<<<1, 32>>>(out); }

template <int Pending> __global__ void stages(const int *in, int *out) {
  __shared__ int staged[2][32];
  for (int stage = 0; stage < 2; ++stage) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: element 0 of 'staged' is read while this asynchronous copy may still be filling it
    __pipeline_memcpy_async(&staged[stage][T], &in[stage * 32 + T], sizeof(int));
    __pipeline_commit();
  }
  __pipeline_wait_prior(Pending);
  out[T] = staged[0][T];
}
void badWaitsForNone(int *in, int *out) { stages<2><<<1, 32>>>(in, out); }
void okWaitsForFirst(int *in, int *out) { stages<1><<<1, 32>>>(in, out); }

// Real indices may be a permutation.
__global__ void scatter(const int *order, int *out) {
  __shared__ int cell[64];
  cell[order[T]] = T;
  __syncthreads();
  out[T] = cell[T];
}
void okPermutation(int *order, int *out) { scatter<<<1, 64>>>(order, out); }

// The data may pick one writer, and a stride from memory may keep rows apart.
__global__ void guided(const float *in, const int *stride, int *out) {
  __shared__ int found, rows[4096];
  if (T == 0) found = -1;
  __syncthreads();
  if (in[T] <= 0.5f && in[T + 1] > 0.5f) found = T;
  rows[T / 64 * __shfl_sync(~0u, *stride, 0) + T % 64] = T;
  __syncthreads();
  out[T] = found + rows[T];
}
void okOneWriter(float *in, int *stride, int *out) { guided<<<1, 128>>>(in, stride, out); }

__device__ void lower(int *least, int value) {
  if (*least <= value) return;
  for (int old = *least, seen = -1; old != seen && old > value;) old = atomicCAS(least, seen = old, value);
}
__global__ void findLeast(int *out) {
  __shared__ int least;
  if (T == 0) least = 1000;
  __syncthreads();
  lower(&least, 500 - T);
  __syncthreads();
  out[T] = least;
}
void okTwoLooksBeforeSwap(int *out) { findLeast<<<1, 64>>>(out); }

// Memory that nobody has written is another fault, and makes no race of equal stores.
template <int Step> __global__ void rowSums(float *out) {
  __shared__ float tile[32][8], sums[32];
  tile[T][threadIdx.y] = T;
  __syncthreads();
  float sum = 0;
  for (int k = 4; k < 6; ++k) sum += tile[T][k + Step * threadIdx.y];
  // CHECK: :[[@LINE+1]]:{{.*}} 'sums[T]' is written while another thread may be writing it
  if (Step > 0) sums[T] = sum;
  if (Step == 0) sums[T] = sum;
  __syncthreads();
  out[T] = sums[T];
}
void okEqualStoresOfPoison(float *out) { rowSums<0><<<1, dim3(32, 2)>>>(out); }
void badUnequalStoresOfPoison(float *out) { rowSums<2><<<1, dim3(32, 2)>>>(out); }
