// PyTorch's tensors and their CUDA context.
#pragma once
#pragma clang system_header

// A PyTorch without CUDA lacks the header that this stands for.
#define C10_CUDA_NO_CMAKE_CONFIGURE_FILE

#include <ATen/ATen.h>
#include <ATen/AccumulateType.h>
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/Exceptions.h>
#include <c10/cuda/CUDAGuard.h>

// Some builds switch the operators of __half off, and some keep them. With
// these, comparing two c10::Half is not ambiguous either way.
namespace c10 {
#define __LAUNCHLINT_COMPARE(sign)                                             \
  template <class T>                                                           \
  std::enable_if_t<std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>,     \
                   bool>                                                       \
  operator sign(const T &, const T &);
// clang-format off
__LAUNCHLINT_COMPARE(<) __LAUNCHLINT_COMPARE(>) __LAUNCHLINT_COMPARE(<=)
__LAUNCHLINT_COMPARE(>=) __LAUNCHLINT_COMPARE(==) __LAUNCHLINT_COMPARE(!=)
#undef __LAUNCHLINT_COMPARE
} // namespace c10
// clang-format on
