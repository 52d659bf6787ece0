// Only the compiler knows that this block cannot be launched.
// RUN: launchlint %s | count 0
// RUN: %if gpu %{ %exits 1 launchlint probe %s | FileCheck %s %}
// RUN: %if gpu %{ launchlint probe %s -- -maxrregcount=32 | FileCheck %s --check-prefix=CAPPED %}
#include "Inputs/check.h"

__global__ void hungry(float *v, int rounds) {
  float held[100];
#pragma unroll
  for (int k = 0; k < 100; ++k)
    held[k] = v[k * 1024 + threadIdx.x];
  for (int round = 0; round < rounds; ++round)
#pragma unroll
    for (int k = 0; k < 100; ++k)
      held[k] = held[k] * 0.5f + held[(k + 1) % 100];
#pragma unroll
  for (int k = 0; k < 100; ++k)
    v[k * 1024 + threadIdx.x] = held[k];
}

void run(float *v) {
  // CHECK: error: 'hungry' needs {{[0-9]+}} registers a thread, which is too many for a block of 1024 threads [cuda-launch-bounds]
  // CHECK: confirmed on {{.*}} is rejected with CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES
  // CAPPED: note: 'hungry' uses 32 registers and spills {{[0-9]+}} bytes
  hungry<<<1, 1024>>>(v, 4);
  check();
}
