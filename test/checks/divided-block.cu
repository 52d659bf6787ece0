// A block that is rounded up to warps and then divided may have any number of warps before.
// RUN: %exits 1 launchlint --checks=-*,cuda-partial-warp %s 2>&1 | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
__global__ void sumLanes(float *a, int width) {
  float sum = 0;
  for (int i = threadIdx.x; i < width; i += blockDim.x) sum += a[i];
  a[width + threadIdx.x] = sum + __shfl_xor_sync(0xffffffff, sum, 16);
}

void badDividedAfterRounding(float *a, int width) {
  const int threads = (width + 31) / 32 * 32;
  // CHECK: :[[@LINE+1]]:{{.*}} is not a whole number of warps, but 'sumLanes' assumes full warps
  if (threads > 2048 && threads <= 4096) sumLanes<<<1, threads / 4>>>(a, width);
}
void okRoundedAgain(float *a, int width) {
  const int threads = (width + 31) / 32 * 32;
  if (threads > 2048 && threads <= 4096) sumLanes<<<1, (threads / 4 + 31) / 32 * 32>>>(a, width);
}
// CHECK: 2 analysed, 0 partial
