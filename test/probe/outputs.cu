// RUN: %exits 1 launchlint probe --dry-run %s | FileCheck %s --check-prefix=PLAN
// RUN: %if gpu %{ %exits 1 launchlint probe %s | FileCheck %s --check-prefix=GPU %}
#include "Inputs/check.h"

__global__ void shade(const float *in, float *out, int nx, int ny) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col < nx && row < ny)
    out[row * nx + col] = in[row * ny + col];
}

void wrongStride(const float *in, float *out) {
  int nx = 100, ny = 60;
  // PLAN: [[#@LINE+2]]:3: note: experiment: comparison {{.*}} nx = 100, ny = 60
  // GPU: [[#@LINE+1]]:3: confirmed on {{.*}} out[100] is 61 where the fixed kernel gives 101
  shade<<<dim3((nx + 15) / 16, (ny + 15) / 16), dim3(16, 16)>>>(in, out, nx, ny);
  check();
}

__global__ void twice(int *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] *= 2;
}

void roundedDown(int *v) {
  int n = 1000;
  // PLAN: [[#@LINE+2]]:3: note: experiment: coverage of <<<3, 256>>> {{.*}} control: <<<4, 256>>> with a larger grid
  // GPU: [[#@LINE+1]]:3: confirmed on {{.*}} leaves 232 of 1000 elements unwritten, first v[768]
  twice<<<n / 256, 256>>>(v, n);
  check();
}

__global__ void sum(const float *in, float *out) {
  __shared__ float part[96];
  part[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step)
      part[threadIdx.x] += part[threadIdx.x + step];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    out[blockIdx.x] = part[0];
}

void oddReduction(const float *in, float *out) {
  // PLAN: [[#@LINE+2]]:3: note: experiment: influence of <<<10, 96>>> {{.*}} control: <<<10, 64>>> with 64 threads
  // GPU: [[#@LINE+1]]:3: confirmed on {{.*}} leaves 32 of 96 elements without effect on the output, first in[2]
  sum<<<10, 96>>>(in, out);
  check();
}

__global__ void reverse(int *v) {
  __shared__ int tile[128];
  tile[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = tile[127 - threadIdx.x];
}

void race(int *v) {
  // PLAN: [[#@LINE+2]]:3: note: experiment: racecheck of <<<1, 128>>>{{.*}} control: <<<1, 1>>>
  // GPU: [[#@LINE+1]]:3: {{confirmed on .* Race reported|inconclusive on .* not installed}}
  reverse<<<1, 128>>>(v);
  check();
}
