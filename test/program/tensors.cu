// A PyTorch extension, with no flags and no PyTorch.
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %exits 1 launchlint --verbose %s 2>&1 | %{check}
// RUN: %exits 1 launchlint --verbose --cuda-path=none %s 2>&1 | %{check}
// RUN: launchlint inspect %s | FileCheck %s --check-prefix=INSPECT
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define LAUNCH(kernel, grid, ...) \
  kernel<<<grid, 128, 0, at::cuda::getCurrentCUDAStream()>>>(__VA_ARGS__); \
  C10_CUDA_KERNEL_LAUNCH_CHECK()

template <class T> __global__ void relu(const T *x, T *y, int n) {
  if (int i = X; i < n) y[i] = x[i] > 0 ? x[i] : T(0);
}
torch::Tensor okLike(torch::Tensor x) {
  const at::cuda::CUDAGuard guard(x.device());
  auto y = torch::empty_like(x);
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(x.scalar_type(), "relu", [&] {
    // INSPECT: :[[@LINE+2]]: launch of relu: analysed
    // INSPECT: buffer y: x.numel() * {{[248]}} bytes
    LAUNCH(relu, (x.numel() + 127) / 128, x.data_ptr<scalar_t>(), y.data_ptr<scalar_t>(), x.numel());
  });
  return y;
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'y[i]' is written past the end of 'y'
__global__ void fillAll(float *y, int n) { if (int i = X; i < n) y[i] = 0; }
void badOneRow(torch::Tensor x) {
  TORCH_CHECK(x.dim() == 2, "a matrix is expected");
  auto y = x.new_zeros({x.size(0)});
  LAUNCH(fillAll, (x.numel() + 127) / 128, y.data_ptr<float>(), x.numel());
}
__global__ void fill(float *y, int n) { if (int i = X; i < n) y[i] = 0; }
void okSameSizes(torch::Tensor x) {
  auto y = torch::zeros(x.sizes(), x.options());
  // INSPECT: :[[@LINE+2]]: launch of fill: analysed
  // INSPECT: 0 violated, 0 unknown
  LAUNCH(fill, (x.numel() + 127) / 128, y.data_ptr<float>(), x.numel());
}
void okFlattened(torch::Tensor x) {
  auto rows = x.contiguous().view({-1, 8});
  auto y = torch::empty({rows.size(0), rows.size(-1)}, x.options());
  // INSPECT: :[[@LINE+2]]: launch of fill: analysed
  // INSPECT: proved: 'y[i]' stays within 'y'
  LAUNCH(fill, (y.numel() + 127) / 128, y.data_ptr<float>(), rows.size(0) * y.stride(0));
}
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'y[X]' is written past the size
__global__ void unguarded(float *y) { y[X] = 0; }
void badProductOfSizes(torch::Tensor y) {
  int count = 1;
  for (int axis = 0; axis < y.dim(); ++axis) count *= y.size(axis);
  LAUNCH(unguarded, (count + 127) / 128, y.data_ptr<float>());
}

using Matrix = torch::PackedTensorAccessor32<float, 2, torch::RestrictPtrTraits>;
__global__ void clearRows(Matrix m) { if (int c = X; c < m.size(1)) m[blockIdx.y][c] = 0; }
// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} is written past the end
__global__ void clearTooMuch(Matrix m) { m[blockIdx.y][X] = 0; }
void accessors(torch::Tensor m) {
  const dim3 grid((m.size(1) + 127) / 128, m.size(0));
  // INSPECT: :[[@LINE+2]]: launch of clearRows: analysed
  // INSPECT: 0 violated, 0 unknown
  LAUNCH(clearRows, grid, m.packed_accessor32<float, 2, torch::RestrictPtrTraits>());
  LAUNCH(clearTooMuch, grid, m.packed_accessor32<float, 2, torch::RestrictPtrTraits>());
}

// An element's size goes with the type that is dispatched on afterwards.
template <typename T> __global__ void vectors(T *y, int n) {
  for (int k = 0, first = X * (16 / sizeof(T)); k < 16 / sizeof(T) && first + k < n; ++k) y[first + k] = 0;
}
void okSizeBeforeDispatch(torch::Tensor y) {
  const int each = 128 * (16 / y.element_size());
  AT_DISPATCH_FLOATING_TYPES(y.scalar_type(), "", [&] { LAUNCH(vectors<scalar_t>, (y.numel() + each - 1) / each, y.data_ptr<scalar_t>(), y.numel()); });
}
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'y[X]' is written past the end
__global__ void byteCount(float *y, int n) { if (X < n) y[X] = 0; }
void badBytesForElements(torch::Tensor y) {
  TORCH_CHECK(y.scalar_type() == torch::kFloat && y.is_contiguous());
  LAUNCH(byteCount, (y.nbytes() + 127) / 128, y.data_ptr<float>(), y.nbytes());
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("relu", &okLike, py::arg("x")); }
// CHECK: 9 analysed, 0 partial, 0 skipped
