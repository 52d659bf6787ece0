// The first data sends the kernel far outside 'table', so the fault shows only once the indices are zeros.
// REQUIRES: gpu
// RUN: %exits 1 launchlint probe --checks=-*,cuda-data-race %s | FileCheck %s
#define X (blockIdx.x * blockDim.x + threadIdx.x)

// CHECK: confirmed on {{.*}} touches element 0 of 'sum'
__global__ void total(float *sum, const float *table, const int *pages) {
  *sum += table[static_cast<size_t>(pages[X]) << 32];
}
void race(float *sum, float *table, int *pages) { total<<<4, 64>>>(sum, table, pages); }
