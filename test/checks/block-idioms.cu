// What a block resets, reduces and copies ahead, with and without its barrier.
// DEFINE: %{lint} = %exits 1 launchlint --no-fold --checks=-cuda-unchecked-launch,-cuda-uncoalesced-access,-cuda-partial-warp %s
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{ (error|warning): }}'
// RUN: %{lint} 2>&1 | %{check}
// RUN: %{lint} --cuda-path=none 2>&1 | %{check}
// RUN: grep -v '^void bad' %s > %t.cu
// RUN: launchlint --checks=-cuda-unchecked-launch %t.cu 2> %t.log && grep '8 analysed, 0 partial' %t.log
#include <cub/cub.cuh>
#include <cuda_pipeline.h>
#define T threadIdx.x
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void total(float *sum, const float *in, int n) {
  // CHECK: :[[@LINE+2]]:{{.*}} '*sum' is reset while other threads may already be updating it
  // CHECK: note: reset it before the launch
  if (X == 0) *sum = 0;
  __syncthreads();
  for (int i = X; i < n; i += gridDim.x * blockDim.x) atomicAdd(sum, in[i]);
}
void badSum(float *sum, float *in, int n) { total<<<64, 256>>>(sum, in, n); }
void okSumInOneBlock(float *sum, float *in, int n) { total<<<1, 256>>>(sum, in, n); }

__global__ void anyNan(volatile int *found, const float *in, int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} '*found' is reset while other threads may already be updating it
  if (X == 0) *found = 0;
  __syncthreads();
  for (int i = X; i < n; i += gridDim.x * blockDim.x)
    if (isnan(in[i])) *found = 1;
}
void badFlag(int *found, float *in, int n) { anyNan<<<64, 256>>>(found, in, n); }
void okFlagInOneBlock(int *found, float *in, int n) { anyNan<<<1, 256>>>(found, in, n); }

// The bins have a size of their own, which is not that of the grid.
__global__ void histogram(int *bins, const unsigned char *in, int n) {
  if (X < 256) bins[X] = 0;
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} is updated while another thread may be writing it
  if (X < n) atomicAdd(&bins[in[X]], 1);
}
void badBins(int *bins, unsigned char *in, int n) { histogram<<<(n + 255) / 256, 256>>>(bins, in, n); }

__global__ void shift(float *rows, int width) {
  float *row = rows + blockIdx.x * width;
  // CHECK: :[[@LINE+1]]:{{.*}} 'row[i]' is written while another thread may be reading it
  for (int i = T; i < width; i += blockDim.x) row[i] -= row[0];
}
void badInPlace(float *rows, int n, int width) { shift<<<n, 256>>>(rows, width); }

template <int Threads, bool Waits> __global__ void moments(float *out, const float *in) {
  using Reduce = cub::BlockReduce<float, Threads>;
  __shared__ typename Reduce::TempStorage storage, spare;
  const float cubes = Reduce(spare).Sum(in[X] * in[X] * in[X]);
  const float sum = Reduce(storage).Sum(in[X]);
  if (Waits) __syncthreads();
  // CHECK: :[[@LINE+2]]:{{.*}} 'storage' is written again while other warps may still be using it
  // CHECK: :[[@LINE-3]]:{{.*}} note: it is in use here
  const float squares = Reduce(storage).Sum(in[X] * in[X]);
  if (T == 0) out[blockIdx.x] = sum + squares + cubes;
}
void badStorage(float *out, float *in, int n) { moments<128, false><<<n, 128>>>(out, in); }
void okStorage(float *out, float *in, int n) { moments<128, true><<<n, 128>>>(out, in); }

template <int Warps> __global__ void sumWarps(float *out, const float *in) {
  __shared__ float sums[32];
  if (T % 32 == 0) sums[T / 32] = in[X];
  __syncthreads();
  if (T >= 32) return;
  // CHECK: :[[@LINE+1]]:{{.*}} 'sums[T]' is read before anything has written it
  float sum = sums[T];
  for (int step = Warps / 2; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (T == 0) out[blockIdx.x] = sum;
}
void badAllLanesSummed(float *out, float *in, int n) { sumWarps<32><<<n, 256>>>(out, in); }
void okWrittenLanesSummed(float *out, float *in, int n) { sumWarps<8><<<n, 256>>>(out, in); }

template <bool Waits> __global__ void copyAhead(float *out, const float *in) {
  __shared__ float tile[64];
  __pipeline_memcpy_async(&tile[T], &in[X], sizeof(float));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  if (Waits) __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} 'tile[63 - T]' is read while another thread may be writing it
  out[X] = tile[63 - T];
}
void badOwnCopiesOnly(float *out, float *in, int n) { copyAhead<false><<<n, 64>>>(out, in); }
void okAllCopies(float *out, float *in, int n) { copyAhead<true><<<n, 64>>>(out, in); }

__global__ void clearRow(float *a, int n) {
  const int i = 4 * T;
  a += blockIdx.x * 4096;
  if (i + 3 < n) *(float4 *)&a[i] = float4();
  else for (int j = i; j < n; ++j) a[j] = 0;
}
// CHECK: :[[@LINE+1]]:{{.*}} part of 'a' is never written
void badNoThreadForTail(float *a, int rows, int n) { if (n <= 4096) clearRow<<<rows, (n / 4 + 31) / 32 * 32>>>(a, n); }
void okThreadForTail(float *a, int rows, int n) { if (n <= 4096) clearRow<<<rows, (n + 127) / 128 * 32>>>(a, n); }

__global__ void keepBest(float *out, const float *in, int k) {
  float best[16];
  // CHECK: :[[@LINE+1]]:{{.*}} 'best[j]' is written past the end of 'best'
  for (int j = 0; j < k; ++j) best[j] = in[X * k + j];
  out[X] = best[0];
}
void badLimitTooHigh(float *out, float *in, int n, int k) { if (k <= 32) keepBest<<<n, 32>>>(out, in, k); }
void okLimitFits(float *out, float *in, int n, int k) { if (k <= 16) keepBest<<<n, 32>>>(out, in, k); }
void okLimitLeftToCaller(float *out, float *in, int n, int k) { keepBest<<<n, 32>>>(out, in, k); }

// CHECK: 17 analysed, 0 partial, 0 skipped
