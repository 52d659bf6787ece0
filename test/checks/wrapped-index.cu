// The witness of an overrun shows its cause, not an index that has wrapped.
// RUN: launchlint --checks=-*,cuda-missing-bounds-check %s 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %exits 1 launchlint --strict --checks=-*,cuda-missing-bounds-check %s 2>&1 | FileCheck %s --check-prefixes=STRICT,CHECK
#include <cstdlib>

__global__ void thirdPlane(float *a, int plane) {
  const int i = blockIdx.x * 512 + threadIdx.x;
  a[i + 2 * plane] = 0;
}

int main(int, char **arguments) {
  const int planes = atoi(arguments[1]), rows = atoi(arguments[2]);
  const int plane = rows * 512;
  float *a;
  cudaMalloc(&a, sizeof(float) * planes * plane);
  if (planes > 1) thirdPlane<<<rows, 512>>>(a, plane);
}
// STRICT: is written past the end of 'a'
// STRICT: planes = 2
// CHECK: 1 analysed, 0 partial
