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
