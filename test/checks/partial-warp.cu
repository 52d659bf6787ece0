// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-partial-warp %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} 2>&1 | %{check}
// RUN: %{lint} --cuda-path=none 2>&1 | %{check}
__global__ void fill(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = 1;
}
__global__ void warpSum(const float *in, float *out) {
  float v = in[blockIdx.x * blockDim.x + threadIdx.x];
  for (int d = 16; d; d >>= 1) v += __shfl_xor_sync(0xffffffff, v, d);
  if (threadIdx.x % 32 == 0) atomicAdd(out, v);
}
__global__ void countWarps(float *out) {
  for (int w = 0; w < blockDim.x / 32; ++w) out[blockIdx.x * 32 + w] = w;
}
__global__ void blur(float *image, int width) { image[blockIdx.y * width + blockIdx.x * 16 + threadIdx.x] = 0; }
struct Tuning { static constexpr int threads = 200; };

// EXPECT: :[[@LINE+1]]:63: warning: a block of 80 threads is not a whole number of warps, but 'warpSum' assumes full warps
void badFullMaskShuffle(float *a, float *out) { warpSum<<<64, 80>>>(a, out); }
// EXPECT: :[[@LINE+1]]:52: warning: a block of 48 threads is not a whole number of warps, but 'countWarps' assumes full warps
void badCountsWarps(float *out) { countWarps<<<64, 48>>>(out); }

// Counting whole warps loses the last one's sum only if that warp has stored one.
template <int Lane> __global__ void warpSums(int *out) {
  __shared__ int sums[32];
  if (threadIdx.x % 32 == Lane) sums[threadIdx.x / 32] = 1;
  __syncthreads();
  out[threadIdx.x] = threadIdx.x < blockDim.x / 32 ? sums[threadIdx.x] : 0;
}
// EXPECT: :[[@LINE+1]]:{{.*}} warning: a block of 80 threads is not a whole number of warps, but 'warpSums
void badLastSumLost(int *out) { warpSums<0><<<1, 80>>>(out); }
void okLastWarpStoresNothing(int *out) { warpSums<31><<<1, 80>>>(out); }

void badMemberConstant(float *a, int n) {
  // EXPECT: :[[@LINE+1]]:55: remark: a block of 200 threads is not a whole number of warps: 11% of its lanes are idle
  fill<<<(n + Tuning::threads - 1) / Tuning::threads, Tuning::threads>>>(a, n);
}
// EXPECT: :[[@LINE+1]]:54: remark: a block of 50 threads is not a whole number of warps: 22% of its lanes are idle
void badThreeDimensions(float *a, int n) { fill<<<n, dim3(5, 5, 2)>>>(a, n); }
void okWholeWarps(float *a, int n) { fill<<<n, dim3(4, 8, 3)>>>(a, n); }
void okTinyProblem(float *a) { fill<<<1, 10>>>(a, 10); }
void okRoundedToWarps(float *a, float *out, int n) { warpSum<<<4, min(1024, (n + 31) & ~31)>>>(a, out); }
void okTileAndHalo(float *image, int width) { blur<<<dim3((width + 15) / 16, 64), dim3(18, 18)>>>(image, width); }
void okSmallSwitchArm(float *a, int n, int threads) {
  switch (threads) {
  case 16: fill<<<n, 16>>>(a, n); break;
  case 64: fill<<<n, 64>>>(a, n); break;
  }
}

// Lanes that read only lanes before them, or their neighbour, miss no one.
__global__ void scanUp(int *a) { a[threadIdx.x] += __shfl_up_sync(~0u, a[threadIdx.x], 1) + __shfl_xor_sync(~0u, 1, 1); }
// EXPECT: :[[@LINE+1]]:{{.*}} remark: a block of 120 threads
void badOnlyIdleLanes(int *a) { scanUp<<<1000, 120>>>(a); }
// EXPECT: 13 analysed, 0 partial, 0 skipped
