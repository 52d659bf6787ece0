// A number in a struct is no pointer, however large, so the watcher tells apart
// launches that differ only in it.
// REQUIRES: gpu
// RUN: nvcc %s -o %t
// RUN: %exits 1 launchlint probe %s --run %t | FileCheck %s
#include "Inputs/check.h"

struct Job {
  float *values;
  int count, rows;
};

__global__ void scale(Job job) { job.values[blockIdx.x * blockDim.x + threadIdx.x] *= job.rows; }

void scaleAll(Job job) {
  // CHECK: [[#@LINE+1]]:3: confirmed on {{.*}}: as in the watched run, with {{.*}}count = 1000
  scale<<<(job.count + 255) / 256, 256>>>(job);
  check();
}

int main(int argc, char **) {
  Job job{nullptr, 999 + argc, 32000 + argc};
  cudaMalloc(&job.values, job.count * sizeof(float));
  scaleAll(job);
}
