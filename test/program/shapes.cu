// Tensors have shapes, strides, types and devices. Functions named bad* are reported, and ok* are left alone.
// RUN: %exits 1 launchlint --no-fold --checks=-cuda-unchecked-launch,-cuda-default-stream %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
#include <torch/extension.h>
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define BLOCKS(n) (((n) + 127) / 128)

template <bool Wraps> __global__ void addBias(float *x, const float *bias, int n, int columns) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'bias[Wraps ? i % columns : i]' is read past the end
  if (int i = X; i < n) x[i] += bias[Wraps ? i % columns : i];
}
template <bool Wraps> static void biased(torch::Tensor x, torch::Tensor bias) {
  TORCH_CHECK(x.dim() == 2 && x.is_contiguous());
  TORCH_CHECK_EQ(bias.numel(), x.size(-1));
  addBias<Wraps><<<BLOCKS(x.numel()), 128>>>(x.data_ptr<float>(), bias.data_ptr<float>(), x.numel(), x.size(1));
}
void badBias(torch::Tensor x, torch::Tensor bias) { biased<false>(x, bias); }
void okBias(torch::Tensor x, torch::Tensor bias) { biased<true>(x, bias); }

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'y[i]' is written past the end
__global__ void fill(float *y, int n) { if (int i = X; i < n) y[i] = 0; }
static void untyped(int n, torch::ScalarType type) {
  auto y = torch::empty({n}, torch::dtype(type).device(torch::kCUDA));
  fill<<<BLOCKS(n), 128>>>((float *)y.data_ptr(), n);
}
void badHalves(int n) { untyped(n, torch::kHalf); }
void okFloats(int n) { untyped(n, torch::kFloat); }

void okSameSizes(torch::Tensor a, torch::Tensor b) {
  TORCH_CHECK(a.sizes() == b.sizes());
  fill<<<BLOCKS(a.numel()), 128>>>(b.data_ptr<float>(), a.numel());
}
void okInPlace(torch::Tensor a) {
  auto y = torch::empty({a.size(0)}, a.options());
  y.unsqueeze_(0);
  fill<<<BLOCKS(y.size(1)), 128>>>(y.data_ptr<float>(), y.size(1));
}
void badOnTheHost(int n) {
  auto y = torch::zeros({n}, torch::kFloat);
  // CHECK: :[[@LINE+1]]:{{.*}} [cuda-host-pointer]
  fill<<<BLOCKS(n), 128>>>(y.data_ptr<float>(), n);
}
