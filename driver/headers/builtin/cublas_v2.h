#pragma once

#include <cuComplex.h>
#include <cuda_fp16.h>

typedef struct cublasContext *cublasHandle_t;
typedef struct cublasLtContext *cublasLtHandle_t;
enum cublasStatus_t {
  CUBLAS_STATUS_SUCCESS,
  CUBLAS_STATUS_NOT_INITIALIZED,
  CUBLAS_STATUS_ALLOC_FAILED,
  CUBLAS_STATUS_INVALID_VALUE,
  CUBLAS_STATUS_ARCH_MISMATCH,
  CUBLAS_STATUS_MAPPING_ERROR,
  CUBLAS_STATUS_EXECUTION_FAILED,
  CUBLAS_STATUS_INTERNAL_ERROR,
  CUBLAS_STATUS_NOT_SUPPORTED
};
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasComputeType_t {
  CUBLAS_COMPUTE_16F,
  CUBLAS_COMPUTE_32F,
  CUBLAS_COMPUTE_32F_FAST_16F,
  CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32,
  CUBLAS_COMPUTE_64F
};
enum cublasMath_t {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH
};
enum cublasGemmAlgo_t { CUBLAS_GEMM_DEFAULT, CUBLAS_GEMM_DEFAULT_TENSOR_OP };
enum cublasPointerMode_t {
  CUBLAS_POINTER_MODE_HOST,
  CUBLAS_POINTER_MODE_DEVICE
};

const char *cublasGetStatusString(cublasStatus_t);
cublasStatus_t cublasCreate(...), cublasDestroy(...), cublasLtCreate(...),
    cublasLtDestroy(...), cublasSetStream(...), cublasSetMathMode(...),
    cublasSetPointerMode(...), cublasSetVector(...), cublasGetVector(...),
    cublasSetMatrix(...), cublasGetMatrix(...), cublasSaxpy(...),
    cublasDaxpy(...), cublasSdot(...), cublasDdot(...), cublasSscal(...),
    cublasDscal(...), cublasScopy(...), cublasSnrm2(...), cublasSgemv(...),
    cublasDgemv(...), cublasSgemm(...), cublasDgemm(...), cublasHgemm(...),
    cublasGemmEx(...), cublasSgemmStridedBatched(...), cublasGemmBatchedEx(...),
    cublasGemmStridedBatchedEx(...);
