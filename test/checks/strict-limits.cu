// --strict knows the limits that a texture or a stored device property puts on a size.
// RUN: %exits 1 launchlint --strict --checks='-*,cuda-grid-limit,cuda-shared-memory-size' %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning|remark): }}'

__global__ void sample(float *out, cudaTextureObject_t image) {
  out[blockIdx.y] = tex2D<float>(image, threadIdx.x, blockIdx.y);
}
__global__ void clear(float *out) { out[blockIdx.y] = 0; }

void okTiledImage(float *out, cudaTextureObject_t image, int rows) {
  sample<<<dim3(1, (rows + 7) / 8), 32>>>(out, image);
}
void blockForEachRow(float *out, cudaTextureObject_t image, int rows) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: gridDim.y can be 65536
  sample<<<dim3(1, rows), 32>>>(out, image);
}
void tiledArray(float *out, int rows) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: gridDim.y can be 65536
  clear<<<dim3(1, (rows + 7) / 8), 32>>>(out);
}

struct Device {
  size_t sharedBytes;
};
const Device &device();
void okTested(float *out, int columns) {
  const size_t bytes = columns * sizeof(float);
  if (bytes < device().sharedBytes) clear<<<1, 32, bytes>>>(out);
}
void untested(float *out, int columns) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the launch needs {{[0-9]+}} bytes of shared memory
  clear<<<1, 32, columns * sizeof(float)>>>(out);
}
