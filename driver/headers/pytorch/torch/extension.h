// The `torch` names for tensors, and the two ways to register an operator.
#pragma once
#include <ATen/ATen.h>
#include <pybind11/pybind11.h>

namespace torch {
using namespace at;
using Dtype = ScalarType;
constexpr Dtype kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt,
                kInt64 = kLong, kFloat16 = kHalf, kFloat32 = kFloat,
                kFloat64 = kDouble, kU8 = kByte, kI32 = kInt, kI64 = kLong,
                kF16 = kHalf, kF32 = kFloat, kF64 = kDouble;
namespace cuda {
using namespace at::cuda;
void synchronize(int64_t = -1);
bool is_available();
} // namespace cuda
struct Library {
  template <class... A> Library &def(const A &...);
  template <class... A> Library &impl(const A &...);
};
} // namespace torch
namespace py = pybind11;

#define __TORCH_REGISTRATION(number, library)                                  \
  static void __torch_registration_##number(torch::Library &library)
#define __TORCH_NUMBERED(number, library) __TORCH_REGISTRATION(number, library)
#define TORCH_LIBRARY(name, library) __TORCH_NUMBERED(__LINE__, library)
#define TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define TORCH_LIBRARY_IMPL(name, key, library) TORCH_LIBRARY(name, library)
#define TORCH_FN(function) &function
