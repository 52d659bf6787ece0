__global__ void clear(float *a) { a[threadIdx.x] = 0; }
int reset(float *a) {
  clear<<<1, 256>>>(a);
  return cudaGetLastError();
}
