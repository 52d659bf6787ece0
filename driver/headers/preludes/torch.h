// PyTorch's C++ interface and its Python bindings.
#pragma once
#pragma clang system_header

#include <torch/extension.h>
