// A kernel that never ends costs its own verdict and no other.
// REQUIRES: gpu
// RUN: %exits 1 launchlint probe --probe-timeout=4 %s | FileCheck %s
#include "Inputs/check.h"

__global__ void wait(volatile int *flag) {
  while (*flag >= 0) {
  }
}

void hangs(int *flag) {
  // CHECK: [[#@LINE+1]]:3: inconclusive on {{.*}} fails too (no end after 4 s)
  wait<<<1, dim3(1, 1, 65)>>>(flag);
  check();
}

__global__ void nothing() {}

void next() {
  // CHECK: [[#@LINE+1]]:3: confirmed on
  nothing<<<1, 2048>>>();
  check();
}
