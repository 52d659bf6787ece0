// The probe's own data may not take the branch, so a quiet run refutes nothing.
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
  // CHECK: :[[@LINE+1]]:3: inconclusive{{.*}} needs data that takes a branch
  mark<<<(n + 255) / 256, 256>>>(a, tags);
  check();
}
