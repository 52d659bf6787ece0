// OpenCV's core.
#pragma once
#pragma clang system_header

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <opencv2/core/utility.hpp>
