// The driver API's most used types.
#pragma once

enum CUresult {
  CUDA_SUCCESS,
  CUDA_ERROR_INVALID_VALUE,
  CUDA_ERROR_OUT_OF_MEMORY
};
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;

CUresult cuInit(...), cuGetErrorString(...), cuGetErrorName(...),
    cuDeviceGet(...), cuDeviceGetAttribute(...), cuCtxCreate(...),
    cuCtxSynchronize(...), cuCtxDestroy(...), cuModuleLoad(...),
    cuModuleLoadData(...), cuModuleGetFunction(...), cuMemAlloc(...),
    cuMemFree(...), cuMemcpyHtoD(...), cuMemcpyDtoH(...), cuLaunchKernel(...);
