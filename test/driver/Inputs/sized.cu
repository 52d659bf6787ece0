#include "size.h"
__global__ void fill(float *a) { a[threadIdx.x] = 1; }
int run(float *a) {
  fill<<<1, THREADS>>>(a);
  return cudaGetLastError();
}
