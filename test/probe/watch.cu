// REQUIRES: gpu
// RUN: nvcc %s -o "%t app"
// RUN: %exits 1 launchlint probe %s --run "%t app" 1000 2000 2>%t.err | FileCheck %s --check-prefix=ODD
// RUN: FileCheck %s --check-prefix=ACCOUNT < %t.err
// RUN: %exits 1 launchlint probe %s --run "%t app" 1024 64 | FileCheck %s --check-prefix=EVEN
// RUN: %exits 2 launchlint probe %s --run %t.missing 2>&1 | FileCheck %s --check-prefix=MISSING
#include "Inputs/check.h"

#include <cstdio>

__global__ void scale(float *a, int n) {
  a[blockIdx.x * blockDim.x + threadIdx.x] *= 2;
}

__global__ void mark(float *a) { a[threadIdx.x] = 1; }

void scaleAll(float *a, int n) {
  // ODD: [[#@LINE+2]]:3: confirmed on {{.*}}: as in the watched run, with n = 1000 and
  // EVEN: [[#@LINE+1]]:3: refuted on {{.*}}: the sizes of the watched run cannot cause it (3 launches)
  scale<<<(n + 255) / 256, 256>>>(a, n);
  check();
}

int main(int argc, char **argv) {
  const int n = std::atoi(argv[1]), threads = std::atoi(argv[2]);
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  for (int round = 0; round < 3; ++round)
    scaleAll(a, n);
  // ODD: [[#@LINE+1]]:3: confirmed on {{.*}}: in the watched run, <<<1, 2000>>> was rejected once with cudaErrorInvalid{{.*}}, and the program never read the last error
  mark<<<1, threads>>>(a);
  cudaDeviceSynchronize();
  std::puts("done");
}

// ODD: note: 'scale' <<<4, 256>>> ran 3 times, taking {{[0-9.]+}} us on average
// EVEN: note: 'mark' <<<1, 64>>> ran once
// ACCOUNT: done
// ACCOUNT: exited with status 0; launches seen: 4
// MISSING: error: cannot run '{{.*}}.missing': no such program
