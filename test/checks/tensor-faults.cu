// RUN: %exits 1 launchlint --strict --checks=-*,cuda-missing-bounds-check,cuda-index-overflow %s 2>&1 | FileCheck %s
#include <torch/extension.h>

__global__ void fill(torch::PackedTensorAccessor32<float, 2> out) {
  // CHECK: :[[@LINE+1]]:{{.*}} is written past the size that the grid was computed from
  out[blockIdx.y][blockIdx.x * blockDim.x + threadIdx.x] = 0;
}
void sizedElsewhere(torch::Tensor out, int rows, int width) {
  fill<<<dim3((width + 31) / 32, rows), 32>>>(out.packed_accessor32<float, 2>());
}

struct Batch { int sizes[8]; };
__global__ void each(Batch batch, int *out) { out[blockIdx.x] = batch.sizes[blockIdx.x]; }
void narrowed(std::vector<torch::Tensor> tensors, int *out) {
  Batch batch;
  for (int t = 0; t < tensors.size(); ++t)
    // CHECK: :[[@LINE+1]]:{{.*}} this size can overflow 32 bits
    batch.sizes[t] = tensors[t].numel();
  each<<<8, 1>>>(batch, out);
}

__global__ void pixels(torch::PackedTensorAccessor32<float, 3> image) { image[blockIdx.x][blockIdx.y][threadIdx.x] = 0; }
void okPermuted(torch::Tensor planes) {
  auto image = planes.permute({1, 2, 0}).contiguous();
  pixels<<<dim3(planes.size(1), planes.size(2)), planes.size(0)>>>(image.packed_accessor32<float, 3>());
}
// RUN: launchlint inspect %s | FileCheck %s --check-prefix=PERMUTED
// PERMUTED: launch of pixels: analysed
// PERMUTED: assumed: 'image[blockIdx.x][blockIdx.y][threadIdx.x]' stays within {{.*}} assuming each of 'planes.size(0)'
