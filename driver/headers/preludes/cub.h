// All of CUB.
#pragma once
#pragma clang system_header

#include <cub/cub.cuh>

// CUB 3 removed these, and older code still uses them.
#if CUB_VERSION >= 300000
namespace cub {
using Sum = ::cuda::std::plus<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;
template <class T> struct FpLimits {
  static T Max() { return ::cuda::std::numeric_limits<T>::max(); }
  static T Lowest() { return ::cuda::std::numeric_limits<T>::lowest(); }
};
} // namespace cub
#endif
