// RUN: %exits 1 launchlint probe --dry-run %s | FileCheck %s --check-prefix=PLAN
// RUN: %if gpu %{ %exits 1 launchlint probe %s | FileCheck %s --check-prefix=GPU %}
#include "Inputs/check.h"

__global__ void clear(float *v, int n) {
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (z < n)
    v[z] = 0;
}

void deepBlock(float *v) {
  // PLAN: [[#@LINE+3]]:3: note: experiment: rejection of <<<dim3(1, 1, 8), dim3(1, 1, 128)>>> with n = 1000; control: <<<dim3(1, 1, 8), dim3(1, 1, 64)>>> within the limits
  // GPU: [[#@LINE+2]]:3: confirmed on {{.*}} is rejected with CUDA_ERROR_INVALID_VALUE, and a synchronize after it returns CUDA_SUCCESS
  // GPU-NEXT: control: within the limits, <<<dim3(1, 1, 8), dim3(1, 1, 64)>>> runs without an error
  clear<<<dim3(1, 1, 8), dim3(1, 1, 128)>>>(v, 1000);
  check();
}

namespace {
template <typename T> __global__ void stage(T *v) {
  extern __shared__ T tile[];
  tile[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = tile[63 - threadIdx.x];
}
} // namespace

void noOptIn(double *v) {
  // PLAN: [[#@LINE+3]]:3: note: experiment: rejection of <<<1, 64, 65536>>>{{.*}} after opting in
  // GPU: [[#@LINE+2]]:3: confirmed on
  // GPU-NEXT: control: after opting in to that much shared memory
  stage<<<1, 64, 65536>>>(v);
  check();
}

static __global__ void one(int *v) { v[threadIdx.x] = 1; }

void unchecked(int *v) {
  // PLAN: [[#@LINE+2]]:3: note: experiment: rejection of <<<1, 1025>>> {{.*}} control: <<<1, 32>>>
  // GPU: [[#@LINE+1]]:3: confirmed on {{.*}} a synchronize after it returns CUDA_SUCCESS
  one<<<1, 32>>>(v);
}

void wrongStream(int *v, int *copy, cudaStream_t stream) {
  // PLAN: [[#@LINE+2]]:3: note: experiment: overtaking of <<<1, 32>>>
  // GPU: [[#@LINE+1]]:3: confirmed on {{.*}} has not yet written
  one<<<1, 32>>>(v);
  check();
  cudaMemcpyAsync(copy, v, 128, cudaMemcpyDeviceToDevice, stream);
}
