// What PyTorch offers to kernels and their launchers.
#pragma once
#include <c10/launchlint_core.h>
#include <cublas_v2.h>

namespace at {
using namespace c10;
template <class T, bool = true>
using acc_type = std::conditional_t<
    std::is_integral_v<T>, int64_t,
    std::conditional_t<std::is_same_v<T, double>, double, float>>;
template <class T> using opmath_type = acc_type<T>;
template <class T> constexpr T ceil_div(T a, T b) { return (a + b - 1) / b; }
template <class T> constexpr T round_up(T a, T b) { return ceil_div(a, b) * b; }
template <class T> struct numeric_limits {
  static T lowest(), max(), lower_bound(), upper_bound();
};

struct PhiloxCudaState {
  uint64_t seed_, offset_;
};
struct Generator {
  std::mutex &mutex();
};
struct CUDAGeneratorImpl {
  std::mutex mutex_;
  PhiloxCudaState philox_cuda_state(uint64_t);
  std::pair<uint64_t, uint64_t> philox_engine_inputs(uint64_t);
};
template <class T>
T *get_generator_or_default(const std::optional<Generator> &,
                            const Generator &);
template <class T> T *check_generator(const std::optional<Generator> &);

namespace cuda {
using namespace c10::cuda;
cudaDeviceProp *getCurrentDeviceProperties();
cudaDeviceProp *getDeviceProperties(int);
cublasHandle_t getCurrentCUDABlasHandle();
constexpr int warp_size() { return 32; }
template <class T> constexpr T ATenCeilDiv(T a, T b) { return (a + b - 1) / b; }
namespace philox {
std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState);
} // namespace philox
namespace detail {
const Generator &getDefaultCUDAGenerator(DeviceIndex = -1);
template <class T> bool canUse32BitIndexMath(const T &, int64_t = INT32_MAX);
constexpr int CUDA_NUM_THREADS = 1024;
constexpr int GET_BLOCKS(int64_t n, int64_t threads = CUDA_NUM_THREADS) {
  TORCH_CHECK(n > 0);
  return (n - 1) / threads + 1;
}
} // namespace detail
} // namespace cuda

namespace native {
template <class T, class I>
constexpr void fastAtomicAdd(T *base, I at, I, T value, bool) {
  atomicAdd(base + at, value);
}
} // namespace native
} // namespace at

template <class T, class U> constexpr T gpuAtomicAdd(T *place, U value) {
  return atomicAdd(place, static_cast<T>(value));
}
#define gpuAtomicAddNoReturn gpuAtomicAdd
template <class T, class U> T gpuAtomicMax(T *, U);
template <class T, class U> T gpuAtomicMin(T *, U);
c10::Half atomicAdd(c10::Half *, c10::Half);
c10::BFloat16 atomicAdd(c10::BFloat16 *, c10::BFloat16);
int64_t atomicAdd(int64_t *, int64_t);

#define __SHUFFLE(name, intrinsic)                                             \
  template <class T>                                                           \
  __device__ T name(T value, int lane, int width = 32, unsigned mask = ~0U) {  \
    return intrinsic(mask, value, lane, width);                                \
  }
__SHUFFLE(WARP_SHFL, __shfl_sync)
__SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync)
__SHUFFLE(WARP_SHFL_UP, __shfl_up_sync)
__SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync)
#undef __SHUFFLE
__device__ inline unsigned WARP_BALLOT(int holds, unsigned mask = ~0U) {
  return __ballot_sync(mask, holds);
}
