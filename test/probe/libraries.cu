// What the kernels of libraries need before a fault shows.
// RUN: %exits 1 launchlint probe --dry-run --checks=-cuda-unchecked-launch %s | FileCheck %s --check-prefix=PLAN --implicit-check-not="no experiment"
// RUN: %if gpu %{ %exits 1 launchlint probe --checks=-cuda-unchecked-launch %s | FileCheck %s --check-prefix=GPU --implicit-check-not=inconclusive --implicit-check-not=refuted %}
#include <algorithm>
#define X (blockIdx.x * blockDim.x + threadIdx.x)

// PLAN: the moves add up
// PLAN: experiment: fault of {{.*}} control: {{.*}} with a grid that needs only one trip
// GPU: the moves add up
// GPU: confirmed on {{.*}} dies with CUDA_ERROR_ILLEGAL_ADDRESS
__global__ void rows(float *out, int n) {
  for (int i = X; i < n; i += gridDim.x * blockDim.x) {
    out += blockIdx.y * n + i;
    out[0] = 1;
  }
}
void drift(float *out, int n, int batch) {
  rows<<<dim3(std::min((n + 255) / 256, 64), batch), 256>>>(out, n);
}

// The launch exists only under a macro that the file's flags lack.
// PLAN: [cuda-data-race]
// PLAN: built with: nvcc {{.*}}-DWITH_TOTAL
// GPU: confirmed on {{.*}} touches element 0 of 'sum'
#ifdef WITH_TOTAL
__global__ void total(float *sum, const float *a) { *sum += a[X]; }
void race(float *sum, float *a) { total<<<4, 64>>>(sum, a); }
#endif

// Two sizes must agree, so they are made round together.
// PLAN: [cuda-data-race]
// PLAN: retry: {{.*}} with n = 256
// GPU: confirmed on {{.*}} touches element 0 of 'most'
__global__ void largest(float *most, const float *a, int n) {
  if (X < n) *most = fmaxf(*most, a[X]);
}
void agreeing(float *most, float *a, int n, int length) {
  if (n == length) largest<<<(n + 127) / 128, 128>>>(most, a, n);
}
