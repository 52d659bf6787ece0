// The three slowdowns that docs/probe.md gives. No time is asserted.
// RUN: launchlint probe --dry-run %s | FileCheck %s --check-prefix=PLAN
// RUN: %if gpu %{ launchlint probe --sweep %s | FileCheck %s --check-prefix=GPU %}
#include "Inputs/check.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    c[i] = a[i] + b[i];
}

__global__ void addMatrix(const float *a, const float *b, float *c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n)
    c[x * n + y] = a[x * n + y] + b[x * n + y];
}

__global__ void transpose(const float *in, float *out, int n) {
  __shared__ float tile[32][32];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8)
    tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * n + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8)
    out[(y + j) * n + x] = tile[threadIdx.x][threadIdx.y + j];
}

// Small constant sizes are scaled up until the data outgrows the cache.
void xIsTheRow(const float *a, const float *b, float *c) {
  const int n = 1024;
  dim3 block(32, 8), grid(n / block.x, n / block.y);
  // PLAN: [[#@LINE+3]]:3: note: experiment: timing of <<<dim3(256, 1024), dim3(32, 8)>>> with n = 8192
  // GPU: [[#@LINE+2]]:3: {{.*}} on {{.*}} takes {{.*}} ms
  // GPU-NEXT: control: with the fix, the output is the same
  addMatrix<<<grid, block>>>(a, b, c, n);
  check();
}

void unpaddedTile(const float *in, float *out) {
  const int n = 1024;
  // PLAN: [[#@LINE+3]]:3: note: experiment: timing of <<<dim3(256, 256), dim3(32, 8)>>> with n = 8192
  // GPU: [[#@LINE+2]]:3: {{.*}} on {{.*}} takes {{.*}} ms
  // GPU-NEXT: control: with the fix, the output is the same
  transpose<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(in, out, n);
  check();
}

void partialWarp(const float *a, const float *b, float *c, int n) {
  const int threads = 48;
  // PLAN: [[#@LINE+3]]:3: note: experiment: timing of <<<699051, 48>>> with n = 33554432 {{.*}} control: <<<524289, 64>>>
  // GPU: [[#@LINE+2]]:3: {{.*}} on {{.*}}predicted 1.33
  // GPU-NEXT: control: {{.*}} the output is the same and <<<{{[0-9]+}}, 64>>>
  add<<<(n + threads - 1) / threads, threads>>>(a, b, c, n);
  check();
}

// GPU: no sweep of 'transpose': the kernel is written for one block size
// GPU-NEXT: 48 threads: {{.*}} as written
// GPU-NEXT: 64 threads:
// GPU: 1024 threads:
