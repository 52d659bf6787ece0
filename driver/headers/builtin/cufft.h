#pragma once

#include <cuComplex.h>

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
enum cufftResult { CUFFT_SUCCESS, CUFFT_INVALID_PLAN };
enum cufftType {
  CUFFT_R2C,
  CUFFT_C2R,
  CUFFT_C2C,
  CUFFT_D2Z,
  CUFFT_Z2D,
  CUFFT_Z2Z
};
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

cufftResult cufftPlan1d(...), cufftPlan2d(...), cufftPlan3d(...),
    cufftPlanMany(...), cufftSetStream(...), cufftExecC2C(...),
    cufftExecR2C(...), cufftExecC2R(...), cufftExecZ2Z(...), cufftDestroy(...);
