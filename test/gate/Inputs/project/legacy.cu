__global__ void clear(float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  b[i] = 0;
}

cudaError_t runClear(float *b, int n) {
  clear<<<(n + 127) / 128, 128>>>(b, n);
  return cudaGetLastError();
}
