// The block is too deep, and the synchronize does not say so.
__global__ void clear(float *column, int depth) {
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (z < depth)
    column[z] = 0;
}

cudaError_t clearColumn(float *column, int depth) {
  dim3 block(1, 1, 128);
  clear<<<dim3(1, 1, (depth + block.z - 1) / block.z), block>>>(column, depth);
  return cudaDeviceSynchronize();
}
