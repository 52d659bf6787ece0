#pragma once

#include <curand.h>

// The sizes are the toolkit's, so that messages give the same byte counts.
typedef struct curandStateXORWOW {
  long long __state[6];
} curandState, curandState_t, curandStateXORWOW_t;
typedef struct curandStatePhilox4_32_10 {
  uint4 __state[4];
} curandStatePhilox4_32_10_t;

template <class S>
void curand_init(unsigned long long, unsigned long long, unsigned long long,
                 S *);
template <class S> unsigned curand(S *);
template <class S> float curand_uniform(S *);
template <class S> float curand_normal(S *);
template <class S> float4 curand_uniform4(S *);
template <class S> double curand_uniform_double(S *);
template <class S> double curand_normal_double(S *);
