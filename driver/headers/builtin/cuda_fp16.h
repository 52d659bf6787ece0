// The 16-bit floating-point types: half and bfloat16.
#pragma once

#define __ARITHMETIC(T)                                                        \
  T operator+(const T &, const T &), operator-(const T &, const T &),          \
                                     operator*(const T &, const T &),          \
                                     operator/(const T &, const T &),          \
                                     operator-(const T &);                     \
  T &operator+=(T &, const T &), &operator-=(T &, const T &),                  \
      &operator*=(T &, const T &), &operator/=(T &, const T &);                \
  bool operator==(const T &, const T &), operator!=(const T &, const T &),     \
                                         operator<(const T &, const T &),      \
                                         operator>(const T &, const T &),      \
                                         operator<=(const T &, const T &),     \
                                         operator>=(const T &, const T &);     \
  T __hadd(T, T), __hsub(T, T), __hmul(T, T), __hdiv(T, T), __hfma(T, T, T),   \
      __hmax(T, T), __hmin(T, T), __hneg(T), __habs(T)

#define __NARROW_FLOAT(T, Pair, name, pair)                                    \
  struct T {                                                                   \
    unsigned short __x;                                                        \
    T() = default;                                                             \
    template <class N, class = std::enable_if_t<std::is_arithmetic_v<N>>>      \
    T(N);                                                                      \
    operator float() const;                                                    \
  };                                                                           \
  struct alignas(4) Pair {                                                     \
    T x, y;                                                                    \
    Pair() = default;                                                          \
    Pair(const T &, const T &);                                                \
  };                                                                           \
  __ARITHMETIC(T);                                                             \
  __ARITHMETIC(Pair);                                                          \
  T __float2##name(float), __float2##name##_rn(float),                         \
      __double2##name(double), __int2##name##_rn(int),                         \
      __ushort_as_##name(unsigned short), __low2##name(Pair),                  \
      __high2##name(Pair), hexp(T), hlog(T), hsqrt(T), hrsqrt(T);              \
  Pair make_##pair(T, T), __halves2##pair(T, T), __##name##2##pair(T),         \
      __float2##pair##_rn(float), __floats2##pair##_rn(float, float),          \
      __float22##pair##_rn(float2), __hadd2(Pair, Pair), __hsub2(Pair, Pair),  \
      __hmul2(Pair, Pair), __hfma2(Pair, Pair, Pair), __hmax2(Pair, Pair),     \
      h2exp(Pair);                                                             \
  float __##name##2float(T), __low2float(Pair), __high2float(Pair);            \
  float2 __##pair##2float2(Pair);                                              \
  unsigned short __##name##_as_ushort(T);                                      \
  bool __hgt(T, T), __hlt(T, T), __heq(T, T), __hisinf(T), __hisnan(T);

__NARROW_FLOAT(__half, __half2, half, half2)
__NARROW_FLOAT(__nv_bfloat16, __nv_bfloat162, bfloat16, bfloat162)
#undef __NARROW_FLOAT
#undef __ARITHMETIC

typedef __half half;
typedef __half2 half2;
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
