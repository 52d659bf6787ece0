// What CUDA adds to <math.h>.
#pragma once

#define __MIN_MAX(R, A, B) R min(A, B), max(A, B)
#define __INTEGERS(T)                                                          \
  __MIN_MAX(T, T, T);                                                          \
  __MIN_MAX(unsigned T, unsigned T, unsigned T);                               \
  __MIN_MAX(unsigned T, T, unsigned T);                                        \
  __MIN_MAX(unsigned T, unsigned T, T)
__INTEGERS(int);
__INTEGERS(long);
__INTEGERS(long long);
__MIN_MAX(float, float, float);
__MIN_MAX(double, double, double);
__MIN_MAX(double, float, double);
__MIN_MAX(double, double, float);
#undef __INTEGERS
#undef __MIN_MAX
unsigned umin(unsigned, unsigned), umax(unsigned, unsigned);

float rsqrtf(float), rcbrtf(float), sinpif(float), cospif(float),
    normcdff(float), erfinvf(float), __saturatef(float), __frcp_rn(float),
    __fsqrt_rn(float), __frsqrt_rn(float);
float fdividef(float, float), __fdividef(float, float), __fadd_rn(float, float),
    __fsub_rn(float, float), __fmul_rn(float, float), __fdiv_rn(float, float);
float __fmaf_rn(float, float, float), rsqrt(float);
double rsqrt(double), rcbrt(double), sinpi(double), cospi(double),
    normcdf(double), erfinv(double);
void sincospif(float, float *, float *);
// The C library declares __expf, __logf and the other fast forms.

int __float_as_int(float), __float2int_rn(float), __float2int_rz(float),
    __float2int_rd(float), __float2int_ru(float);
unsigned __float_as_uint(float), __float2uint_rn(float), __float2uint_rz(float),
    __float2uint_rd(float), __float2uint_ru(float);
float __int_as_float(int), __uint_as_float(unsigned), __int2float_rn(int),
    __uint2float_rn(unsigned);
long long __double_as_longlong(double);
double __longlong_as_double(long long), __hiloint2double(int, int);
int __double2hiint(double), __double2loint(double);

using std::isfinite;
using std::isinf;
using std::isnan;
