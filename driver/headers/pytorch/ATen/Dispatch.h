// The dispatch macros. Of types that are alike in size and kind, one stands for
// all, since each is another copy of the kernel to analyse.
#pragma once
#include <ATen/launchlint_cuda.h>

namespace c10::impl {
template <ScalarType Type>
using ScalarTypeToCPPTypeT = std::tuple_element_t<
    static_cast<int>(Type == kBFloat16 ? kHalf : Type) +
        (Type == kBFloat16) * 7,
    std::tuple<uint8_t, int8_t, int16_t, int32_t, int64_t, Half, float, double,
               complex<Half>, complex<float>, complex<double>, bool, BFloat16>>;
} // namespace c10::impl

#define AT_PRIVATE_CASE_TYPE_USING_HINT(type, name, ...)                       \
  case type: {                                                                 \
    using name = c10::impl::ScalarTypeToCPPTypeT<type>;                        \
    return __VA_ARGS__();                                                      \
  }
#define AT_DISPATCH_CASE(type, ...)                                            \
  AT_PRIVATE_CASE_TYPE_USING_HINT(type, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_SWITCH(type, name, ...)                                    \
  [&] {                                                                        \
    switch (static_cast<c10::ScalarType>(type)) {                              \
      __VA_ARGS__                                                              \
    default:                                                                   \
      abort();                                                                 \
    }                                                                          \
  }()

#define AT_DISPATCH_CASE_FLOATING_TYPES(...)                                   \
  AT_DISPATCH_CASE(c10::kDouble, __VA_ARGS__)                                  \
  AT_DISPATCH_CASE(c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                   \
  AT_DISPATCH_CASE(c10::kByte, __VA_ARGS__)                                    \
  AT_DISPATCH_CASE(c10::kInt, __VA_ARGS__)                                     \
  AT_DISPATCH_CASE(c10::kLong, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...)                                        \
  AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__)                                 \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)

#define AT_DISPATCH_FLOATING_TYPES(type, name, ...)                            \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__))
#define AT_DISPATCH_FLOATING_TYPES_AND(a, type, name, ...)                     \
  AT_DISPATCH_SWITCH(type, name,                                               \
                     AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)              \
                         AT_DISPATCH_CASE(a, __VA_ARGS__))
#define AT_DISPATCH_FLOATING_TYPES_AND2(a, b, ...)                             \
  AT_DISPATCH_FLOATING_TYPES_AND(a, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(a, b, c, ...)                          \
  AT_DISPATCH_FLOATING_TYPES_AND(a, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1                            \
  AT_DISPATCH_FLOATING_TYPES_AND
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2                            \
  AT_DISPATCH_FLOATING_TYPES_AND2
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX AT_DISPATCH_ALL_TYPES
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND AT_DISPATCH_ALL_TYPES_AND
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2 AT_DISPATCH_ALL_TYPES_AND2
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3 AT_DISPATCH_ALL_TYPES_AND3
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...)                               \
  AT_DISPATCH_FLOATING_TYPES_AND(c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(type, name, ...)                    \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE(c10::kHalf, __VA_ARGS__))
#define AT_DISPATCH_INTEGRAL_TYPES(type, name, ...)                            \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__))
#define AT_DISPATCH_ALL_TYPES(type, name, ...)                                 \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__))
#define AT_DISPATCH_ALL_TYPES_AND(a, type, name, ...)                          \
  AT_DISPATCH_SWITCH(type, name,                                               \
                     AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__)                   \
                         AT_DISPATCH_CASE(a, __VA_ARGS__))
#define AT_DISPATCH_ALL_TYPES_AND2(a, b, ...)                                  \
  AT_DISPATCH_ALL_TYPES_AND(a, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(a, b, c, ...)                               \
  AT_DISPATCH_ALL_TYPES_AND(a, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...)                               \
  AT_DISPATCH_SWITCH(                                                          \
      type, name,                                                              \
      AT_PRIVATE_CASE_TYPE_USING_HINT(c10::kInt, index_t, __VA_ARGS__)         \
          AT_PRIVATE_CASE_TYPE_USING_HINT(c10::kLong, index_t, __VA_ARGS__))
