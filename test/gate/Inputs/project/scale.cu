#include "scale.cuh"

#define THREADS 256

cudaError_t runScale(float *a, int n) {
  scale<<<(n + THREADS - 1) / THREADS, THREADS>>>(a, n);
  return cudaGetLastError();
}
