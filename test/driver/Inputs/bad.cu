__global__ void fill(float *a) { a[threadIdx.x] = 1; }
int run(float *a) {
  fill<<<1, 2048>>>(a);
  return cudaGetLastError();
}
