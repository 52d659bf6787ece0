// PyTorch's C++ interface and its Python bindings.
#pragma once
#pragma clang system_header

#include <torch/extension.h>

// That is what `torch::cuda` means in a file with only <torch/types.h>.
namespace torch::cuda {
using namespace at::cuda;
} // namespace torch::cuda
