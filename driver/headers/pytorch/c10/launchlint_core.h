// PyTorch's basic types and checks, for machines that do not have PyTorch.
#pragma once
#include <algorithm>
#include <array>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 5
#define C10_HOST_DEVICE
#define C10_DEVICE __device__
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)
#define C10_LIKELY(condition) (condition)
#define C10_UNLIKELY(condition) (condition)
#define C10_ALWAYS_INLINE inline
#define C10_RESTRICT __restrict__
#define C10_UNUSED
#define TORCH_API
#define TORCH_CUDA_CPP_API

#define TORCH_CHECK(condition, ...)                                            \
  if (!(condition)) {                                                          \
    abort();                                                                   \
  }
#define TORCH_CHECK_EQ(a, b) TORCH_CHECK((a) == (b))
#define TORCH_CHECK_NE(a, b) TORCH_CHECK((a) != (b))
#define TORCH_CHECK_LT(a, b) TORCH_CHECK((a) < (b))
#define TORCH_CHECK_LE(a, b) TORCH_CHECK((a) <= (b))
#define TORCH_CHECK_GT(a, b) TORCH_CHECK((a) > (b))
#define TORCH_CHECK_GE(a, b) TORCH_CHECK((a) >= (b))
#define STD_TORCH_CHECK TORCH_CHECK
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY TORCH_CHECK
#define CUDA_KERNEL_ASSERT_MSG TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define CUDA_KERNEL_ASSERT TORCH_CHECK
#define AT_ERROR(...) abort()
#define LOG(level) std::cerr
#define TORCH_WARN(...) (void)0
#define TORCH_WARN_ONCE TORCH_WARN
#define TORCH_CUDABLAS_CHECK(status) (void)(status)
#define C10_CUDA_CHECK(status)                                                 \
  do {                                                                         \
    if ((status) != cudaSuccess)                                               \
      abort();                                                                 \
  } while (0)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())

namespace c10 {
using std::nullopt;
using std::optional;

#define __REAL16(name, Native)                                                 \
  struct alignas(2) name {                                                     \
    unsigned short x;                                                          \
    name() = default;                                                          \
    name(float);                                                               \
    name(const Native &);                                                      \
    operator float() const;                                                    \
    operator Native() const;                                                   \
  };                                                                           \
  __REAL16_OPERATOR(name, +)                                                   \
  __REAL16_OPERATOR(name, -)                                                   \
  __REAL16_OPERATOR(name, *)                                                   \
  __REAL16_OPERATOR(name, /)                                                   \
  __REAL16_RELATION(name, <)                                                   \
  __REAL16_RELATION(name, >)                                                   \
  __REAL16_RELATION(name, <=)                                                  \
  __REAL16_RELATION(name, >=)                                                  \
  __REAL16_RELATION(name, ==)                                                  \
  __REAL16_RELATION(name, !=) name operator-(const name &);
// Else the conversions to float and to CUDA's own type would do equally well.
#define __REAL16_RELATION(name, sign)                                          \
  bool operator sign(const name &, const name &);                              \
  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>        \
  bool operator sign(const name &, T);                                         \
  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>        \
  bool operator sign(T, const name &);
#define __REAL16_OPERATOR(name, sign)                                          \
  name operator sign(const name &, const name &);                              \
  name &operator sign## = (name &, const name &);                              \
  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>        \
  std::conditional_t<std::is_integral_v<T>, name, T> operator sign(name, T);   \
  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>        \
  std::conditional_t<std::is_integral_v<T>, name, T> operator sign(T, name);
__REAL16(Half, __half)
__REAL16(BFloat16, __nv_bfloat16)
#undef __REAL16
#undef __REAL16_RELATION
#undef __REAL16_OPERATOR

template <class T> struct alignas(2 * sizeof(T)) complex {
  T real_, imag_;
  using value_type = T;
  complex(T = T(), T = T());
  T real() const, imag() const;
  complex operator-() const;
#define __COMPLEX_OPERATOR(sign)                                               \
  friend complex operator sign(const complex &, const complex &);              \
  complex &operator sign## = (const complex &);
  __COMPLEX_OPERATOR(+)
  __COMPLEX_OPERATOR(-)
  __COMPLEX_OPERATOR(*)
  __COMPLEX_OPERATOR(/)
#undef __COMPLEX_OPERATOR
};
#define __REAL8(name)                                                          \
  struct name {                                                                \
    uint8_t x;                                                                 \
    name() = default;                                                          \
    name(float);                                                               \
    operator float() const;                                                    \
  };
__REAL8(Float8_e4m3fn)
__REAL8(Float8_e4m3fnuz)
__REAL8(Float8_e5m2)
#undef __REAL8

enum class ScalarType : int8_t {
  Byte,
  Char,
  Short,
  Int,
  Long,
  Half,
  Float,
  Double,
  ComplexHalf,
  ComplexFloat,
  ComplexDouble,
  Bool,
  QInt8,
  QUInt8,
  QInt32,
  BFloat16,
  QUInt4x2,
  QUInt2x4,
  Float8_e5m2 = 23,
  Float8_e4m3fn,
  Float8_e5m2fnuz,
  Float8_e4m3fnuz,
  UInt16,
  UInt32,
  UInt64,
  Undefined,
  NumOptions
};
constexpr ScalarType kByte = ScalarType::Byte, kChar = ScalarType::Char,
                     kShort = ScalarType::Short, kInt = ScalarType::Int,
                     kLong = ScalarType::Long, kHalf = ScalarType::Half,
                     kFloat = ScalarType::Float, kDouble = ScalarType::Double,
                     kBool = ScalarType::Bool,
                     kFloat8_e5m2 = ScalarType::Float8_e5m2,
                     kFloat8_e4m3fn = ScalarType::Float8_e4m3fn,
                     kComplexFloat = ScalarType::ComplexFloat,
                     kComplexDouble = ScalarType::ComplexDouble,
                     kUInt16 = ScalarType::UInt16, kUInt32 = ScalarType::UInt32,
                     kUInt64 = ScalarType::UInt64,
                     kBFloat16 = ScalarType::BFloat16;
template <class> struct CppTypeToScalarType {
  static const ScalarType value;
};
ScalarType typeMetaToScalarType(ScalarType),
    promoteTypes(ScalarType, ScalarType);
bool isFloatingType(ScalarType), isComplexType(ScalarType),
    isIntegralType(ScalarType, bool);
const char *toString(ScalarType);
size_t elementSize(ScalarType);

enum class DeviceType : int8_t {
  CPU,
  CUDA,
  Meta,
  PrivateUse1,
  COMPILE_TIME_MAX_DEVICE_TYPES
};
std::string DeviceTypeName(DeviceType, bool = false);
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
enum class Layout : int8_t { Strided };
constexpr Layout kStrided = Layout::Strided;
enum class MemoryFormat : int8_t {
  Contiguous,
  Preserve,
  ChannelsLast,
  ChannelsLast3d
};
using DeviceIndex = int8_t;

struct Device {
  DeviceType type_;
  DeviceIndex index_;
  Device(DeviceType, DeviceIndex = -1), Device(const std::string &);
  DeviceType type() const;
  DeviceIndex index() const;
  bool is_cuda() const, is_cpu() const, has_index() const;
  bool operator==(const Device &) const, operator!=(const Device &) const;
};
struct DeviceGuard {
  template <class T> explicit DeviceGuard(const T &);
};
using OptionalDeviceGuard = DeviceGuard;

struct Scalar {
  template <class T, class = std::enable_if_t<std::is_convertible_v<T, double>>>
  Scalar(T);
  template <class T> T to() const;
  float toFloat() const;
  double toDouble() const;
  int toInt() const;
  int64_t toLong() const;
};

struct TensorOptions {
  char device_, dtype_, pinned_;
  TensorOptions(), TensorOptions(ScalarType), TensorOptions(Device),
      TensorOptions(DeviceType);
  template <class T> TensorOptions dtype(const T &) const;
  template <class T> TensorOptions dtype() const;
  template <class... T> TensorOptions device(const T &...) const;
  TensorOptions layout(Layout) const, requires_grad(bool) const,
      pinned_memory(bool) const, memory_format(MemoryFormat) const;
  ScalarType dtype() const;
  Device device() const;
};
TensorOptions dtype(ScalarType), device(Device), requires_grad(bool = true);
template <class T> TensorOptions dtype();

template <class T> struct ArrayRef {
  const T *Data = nullptr;
  size_t Length = 0;
  constexpr ArrayRef() = default;
  constexpr ArrayRef(const T &One) : Data(&One), Length(1) {}
  constexpr ArrayRef(const T *First, size_t Count)
      : Data(First), Length(Count) {}
  constexpr ArrayRef(const std::initializer_list<T> &All)
      : Data(All.begin()), Length(All.size()) {}
  constexpr ArrayRef(const std::vector<T> &All)
      : Data(All.data()), Length(All.size()) {}
  constexpr const T &operator[](size_t At) const { return Data[At]; }
  constexpr const T &at(size_t At) const { return Data[At]; }
  constexpr const T &front() const { return Data[0]; }
  constexpr const T &back() const { return Data[Length - 1]; }
  constexpr const T *begin() const { return Data; }
  constexpr const T *data() const { return Data; }
  constexpr const T *end() const { return Data + Length; }
  constexpr size_t size() const { return Length; }
  constexpr bool empty() const { return Length == 0; }
  ArrayRef slice(size_t, size_t = 0) const;
  std::vector<T> vec() const;
  bool equals(ArrayRef) const, operator==(ArrayRef) const,
                               operator!=(ArrayRef) const;
};
using IntArrayRef = ArrayRef<int64_t>;
using IntList = IntArrayRef;
using DimVector = std::vector<int64_t>;
template <class T, unsigned = 0> using SmallVector = std::vector<T>;
using string_view = std::string_view;
struct DataPtr {
  void *get() const;
};
struct Allocator {
  DataPtr allocate(size_t);
};
template <class... T> std::string str(const T &...);
std::ostream &operator<<(std::ostream &, const TensorOptions &);
std::ostream &operator<<(std::ostream &, const Device &);
std::ostream &operator<<(std::ostream &, ScalarType);
std::ostream &operator<<(std::ostream &, IntArrayRef);

namespace cuda {
struct CUDAStream {
  operator cudaStream_t() const;
  cudaStream_t stream() const;
  void synchronize() const;
  DeviceIndex device_index() const;
};
CUDAStream getCurrentCUDAStream(DeviceIndex = -1);
CUDAStream getDefaultCUDAStream(DeviceIndex = -1);
CUDAStream getStreamFromPool(bool = false, DeviceIndex = -1);
void setCurrentCUDAStream(CUDAStream), set_device(DeviceIndex),
    device_synchronize();
DeviceIndex current_device(), device_count();
namespace CUDACachingAllocator {
Allocator *get();
void *raw_alloc(size_t), raw_delete(void *);
} // namespace CUDACachingAllocator
using CUDAGuard = DeviceGuard;
using OptionalCUDAGuard = DeviceGuard;
using CUDAStreamGuard = DeviceGuard;
} // namespace cuda
} // namespace c10

namespace std {
template <class T> c10::complex<T> conj(const c10::complex<T> &);
} // namespace std
