// A device function that nvcc rejects costs only the kernels that call it.
// REQUIRES: gpu
// RUN: %exits 1 launchlint probe --checks=-cuda-unchecked-launch %s | FileCheck %s
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__device__ float outdated(float value) {
  return function_of_an_older_toolkit(value);
}

// CHECK: confirmed on {{.*}} touches element 0 of 'sum'
__global__ void total(float *sum, const float *a) { *sum += a[X]; }
void race(float *sum, float *a) { total<<<4, 64>>>(sum, a); }
