// The probe chooses data that takes the witness's branch.
// REQUIRES: gpu
// RUN: %exits 1 launchlint probe %s | FileCheck %s --implicit-check-not=refuted
#include "Inputs/check.h"

__global__ void mark(float *a, const int *tags) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: :[[@LINE+2]]:5: warning: 'a[i]' is written past
  if (tags[0] == 123457)
    a[i] = 1;
}

void run(float *a, const int *tags, int n) {
  // CHECK: :[[@LINE+1]]:3: confirmed on
  mark<<<(n + 255) / 256, 256>>>(a, tags);
  check();
}
