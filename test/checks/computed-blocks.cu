// Blocks that follow the size of the data.
// RUN: %exits 1 launchlint --checks=-cuda-unchecked-launch,-cuda-partial-warp,-cuda-grid-coverage %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
#include <algorithm>
#include <cmath>

template <int Version> __global__ void total(const float *in, float *out, int n) {
  __shared__ float parts[512];
  parts[threadIdx.x] = threadIdx.x < n ? in[threadIdx.x] : 0;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) parts[threadIdx.x] += parts[threadIdx.x + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) *out = parts[0];
}
// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} is not a power of two
void badCapped(float *in, float *out, int n) { total<0><<<1, std::min(n, 512)>>>(in, out, n); }
void okFloorOfLog(float *in, float *out, int n) {
  const int bits = std::log(double(n)) / std::log(2.0);
  total<1><<<1, std::min(1 << bits, 512)>>>(in, out, n);
}
__global__ void clear(float *a, int n) { if (threadIdx.x < n) a[threadIdx.x] = 0; }
void badOnePowerTooMany(float *a, int n) {
  if (n <= 600 || n > 1000) return;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the block can be 2048
  clear<<<1, (int)pow(2, ceil(log2(n)) + 1)>>>(a, n);
}

__global__ void gather(const float2 *in, float2 *out) {
  if (in[0].x == 0) out[1] = in[1];
  float2 sum;
  for (int i = 0; i < 4; ++i) sum.x += in[i].x;
  // CHECK: warning: 'sum' is used before it is set
  out[0].x = sum.x;
}
void badNeverSet(float2 *in, float2 *out) { gather<<<1, 1>>>(in, out); }
// CHECK: 4 analysed, 0 partial, 0 skipped
