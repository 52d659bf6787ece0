// A size that the model cannot follow does not keep a remark from being timed.
// RUN: launchlint probe --dry-run %s | FileCheck %s
#include "Inputs/check.h"

__global__ void copy(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i];
}

void run(const float *in, float *out, float share) {
  int n = static_cast<int>(sqrtf(share));
  // CHECK: [[#@LINE+1]]:3: note: experiment: timing of <<<1398102, 48>>> with n = 67108864
  copy<<<(n + 47) / 48, 48>>>(in, out, n);
  check();
}
