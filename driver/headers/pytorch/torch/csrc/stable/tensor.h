// The tensors of PyTorch's stable ABI.
#pragma once
#include <ATen/launchlint_cuda.h>

int32_t aoti_torch_get_current_cuda_stream(int32_t, void **);
#define TORCH_ERROR_CODE_CHECK(status) TORCH_CHECK((status) == 0)
#define STABLE_TORCH_LIBRARY(name, library)                                    \
  static void __stable_library_##name(torch::stable::Library &library)
#define STABLE_TORCH_LIBRARY_IMPL(name, key, library)                          \
  STABLE_TORCH_LIBRARY(name##key, library)
#define TORCH_BOX(function) function

namespace torch {
namespace headeronly {
using namespace c10;
using IntHeaderOnlyArrayRef = IntArrayRef;
} // namespace headeronly

namespace stable {
struct Tensor {
  void *handle_ = nullptr;
  int64_t size(int64_t) const, stride(int64_t) const, numel() const,
      dim() const;
  size_t element_size() const;
  c10::IntArrayRef sizes() const, strides() const;
  c10::DeviceIndex get_device() const, get_device_index() const;
  c10::ScalarType scalar_type() const;
  bool defined() const, is_cuda() const, is_cpu() const, is_contiguous() const;
  void *data_ptr() const;
  template <class T = void> T *mutable_data_ptr() const;
  template <class T = void> const T *const_data_ptr() const;
};
Tensor empty_like(const Tensor &), contiguous(const Tensor &), zero_(Tensor &);
template <class... A>
Tensor new_empty(const Tensor &, c10::IntArrayRef, const A &...);
template <class... A>
Tensor new_zeros(const Tensor &, c10::IntArrayRef, const A &...);
struct Library {
  template <class... A> Library &def(const A &...);
  template <class... A> Library &impl(const A &...);
};
namespace accelerator {
using DeviceGuard = c10::DeviceGuard;
} // namespace accelerator
} // namespace stable
} // namespace torch
