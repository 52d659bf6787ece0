// The grid is rounded up, and nothing stops the threads past the end.
#include <cstdio>

__global__ void scale(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] *= 2;
}

int main() {
  int n = 1000000;
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  scale<<<(n + 255) / 256, 256>>>(a, n);
  std::puts(cudaGetErrorString(cudaGetLastError()));
}
