// Sizes and guards that only a loop shows.
// Functions named bad* are reported, and ok* are left alone.
// RUN: %exits 1 launchlint --checks=-cuda-unchecked-launch %s | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
#include <algorithm>

template <int Version> __global__ void rowMax(const float *rows, float *out, int n) {
  const float *row = rows + blockIdx.x * n;
  // CHECK: :[[@LINE+1]]:16: warning: 'row[threadIdx.x]' is read without the test against 'n' that guards it elsewhere
  float most = row[threadIdx.x];
  for (int i = threadIdx.x; i < n; i += blockDim.x) most = max(most, row[i]);
  out[blockIdx.x * blockDim.x + threadIdx.x] = most;
}
void badShortRow(float *rows, float *out, int count, int n) { rowMax<0><<<count, 256>>>(rows, out, n); }

__global__ void rowMin(const float *rows, float *out, int n) {
  const float *row = rows + blockIdx.x * n;
  float least = row[threadIdx.x];
  for (int i = threadIdx.x; i < n; i += blockDim.x) least = min(least, row[i]);
  out[blockIdx.x * blockDim.x + threadIdx.x] = least;
}
void okLongRows(float *rows, float *out, int count, int n) {
  if (n >= 256) rowMin<<<count, 256>>>(rows, out, n);
}

__global__ void idle() {}
void badHalvedTooLittle(unsigned n) {
  dim3 block(n > 4096 ? 4096 : 3000);
  for (; block.x > 1024; block.y *= 2) block.x = (block.x + 1) / 2;
  // CHECK: :[[@LINE+1]]:{{.*}} threads; the limit is 1024
  idle<<<1, block>>>();
}
void okFoldedGrid(int n) {
  dim3 grid((n + 255) / 256);
  for (; grid.x > 65535; grid.y *= 2) grid.x = (grid.x + 1) / 2;
  idle<<<grid, 256>>>();
}

struct Stage {
  void (*kernel)(int *, short);
};
// CHECK: :[[@LINE+1]]:{{.*}} 'tile[threadIdx.x]' is written past the end
__global__ void stored(int *out, short value) { __shared__ int tile[32]; tile[threadIdx.x] = value; *out = 0; }
void choose(Stage &stage) { stage.kernel = stored; }
void badStoredKernel(Stage *stage, int *out) { stage->kernel<<<1, 64>>>(out, 1); }
