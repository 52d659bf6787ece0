// Compiles only if the probe's own declarations agree with NVIDIA's.
#include "runtime_probe/replay/Cuda.h"
#include "runtime_probe/watch/Cupti.h"

#include <cuda.h>
#include <cupti.h>

#include <algorithm>
#include <string_view>

using namespace launchlint::probe;

template <typename... Ours, typename... Theirs>
constexpr bool isPassedAlike(cuda::Entry<Ours...>, CUresult (*)(Theirs...)) {
  return ((sizeof(Ours) == sizeof(Theirs)) && ...);
}
#define ENTRY(Ours, Theirs) \
  static_assert(cuda::Ours.Name == std::string_view(#Theirs) && isPassedAlike(cuda::Ours, Theirs))
#define VALUE(Ours, Theirs) static_assert(int(Ours) == int(Theirs))
#define FIELD(Ours, Mine, Theirs, Other) static_assert(offsetof(Ours, Mine) == offsetof(Theirs, Other))
#define CALLBACKS(Ours, ...) \
  static_assert(std::ranges::equal(cupti::Ours, std::initializer_list<unsigned>{__VA_ARGS__}))
#define DRIVER(Name) CUPTI_DRIVER_TRACE_CBID_##Name
#define RUNTIME(Name) CUPTI_RUNTIME_TRACE_CBID_##Name

// cuda.h renames this one to a version that the oldest supported driver lacks.
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float *, CUevent, CUevent);

ENTRY(Init, cuInit);
ENTRY(GetDeviceName, cuDeviceGetName);
ENTRY(GetDeviceAttribute, cuDeviceGetAttribute);
ENTRY(RetainContext, cuDevicePrimaryCtxRetain);
ENTRY(SetContext, cuCtxSetCurrent);
ENTRY(Synchronize, cuCtxSynchronize);
ENTRY(LoadModule, cuModuleLoad);
ENTRY(CountKernels, cuModuleGetFunctionCount);
ENTRY(ListKernels, cuModuleEnumerateFunctions);
ENTRY(GetKernelName, cuFuncGetName);
ENTRY(LoadKernel, cuFuncLoad);
ENTRY(GetParameter, cuFuncGetParamInfo);
ENTRY(GetKernelAttribute, cuFuncGetAttribute);
ENTRY(SetKernelAttribute, cuFuncSetAttribute);
ENTRY(GetActiveBlocks, cuOccupancyMaxActiveBlocksPerMultiprocessor);
ENTRY(SuggestBlock, cuOccupancyMaxPotentialBlockSize);
ENTRY(Launch, cuLaunchKernel);
ENTRY(LaunchCooperative, cuLaunchCooperativeKernel);
ENTRY(LaunchConfigured, cuLaunchKernelEx);
ENTRY(LaunchOnHost, cuLaunchHostFunc);
ENTRY(CreateStream, cuStreamCreate);
ENTRY(GetModule, cuFuncGetModule);
ENTRY(GetGlobal, cuModuleGetGlobal_v2);
ENTRY(CopyInStream, cuMemcpyDtoDAsync_v2);
ENTRY(Allocate, cuMemAlloc_v2);
ENTRY(Free, cuMemFree_v2);
ENTRY(Upload, cuMemcpyHtoD_v2);
ENTRY(Download, cuMemcpyDtoH_v2);
ENTRY(Copy, cuMemcpyDtoD_v2);
ENTRY(Set, cuMemsetD8_v2);
ENTRY(GetPageSize, cuMemGetAllocationGranularity);
ENTRY(Reserve, cuMemAddressReserve);
ENTRY(CreatePages, cuMemCreate);
ENTRY(Map, cuMemMap);
ENTRY(Permit, cuMemSetAccess);
ENTRY(CreateEvent, cuEventCreate);
ENTRY(RecordEvent, cuEventRecord);
ENTRY(GetElapsed, cuEventElapsedTime);

VALUE(cuda::DeviceAttribute::CacheBytes, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
VALUE(cuda::DeviceAttribute::ThreadsPerSm, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
VALUE(cuda::DeviceAttribute::Major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
VALUE(cuda::DeviceAttribute::Minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
VALUE(cuda::DeviceAttribute::PageableMemoryAccess, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS);
VALUE(cuda::KernelAttribute::MaxThreads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
VALUE(cuda::KernelAttribute::Registers, CU_FUNC_ATTRIBUTE_NUM_REGS);
VALUE(cuda::KernelAttribute::MaxDynamicShared, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
VALUE(cuda::KernelAttribute::AllowsLargeClusters, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED);
VALUE(cuda::Location().Type, CU_MEM_LOCATION_TYPE_DEVICE);
VALUE(cuda::AllocationProperties().Type, CU_MEM_ALLOCATION_TYPE_PINNED);
VALUE(cuda::AccessRights().Flags, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
VALUE(cuda::ClusterAttribute().Id, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
VALUE(cuda::NonBlocking, CU_STREAM_NON_BLOCKING);
VALUE(sizeof(cuda::AllocationProperties), sizeof(CUmemAllocationProp));
VALUE(sizeof(cuda::AccessRights), sizeof(CUmemAccessDesc));
VALUE(sizeof(cuda::ClusterAttribute), sizeof(CUlaunchAttribute));
FIELD(cuda::AllocationProperties, Where, CUmemAllocationProp, location);
FIELD(cuda::ClusterAttribute, Sides, CUlaunchAttribute, value);
FIELD(cuda::LaunchConfig, Stream, CUlaunchConfig, hStream);
FIELD(cuda::LaunchConfig, AttributeCount, CUlaunchConfig, numAttrs);

VALUE(cupti::DriverDomain, CUPTI_CB_DOMAIN_DRIVER_API);
VALUE(cupti::RuntimeDomain, CUPTI_CB_DOMAIN_RUNTIME_API);
VALUE(cupti::OnEntry, CUPTI_API_ENTER);
VALUE(cupti::ConcurrentKernelActivity, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
CALLBACKS(DriverLaunches, DRIVER(cuLaunchKernel), DRIVER(cuLaunchKernel_ptsz), DRIVER(cuLaunchCooperativeKernel),
          DRIVER(cuLaunchCooperativeKernel_ptsz));
CALLBACKS(DriverLaunchesEx, DRIVER(cuLaunchKernelEx), DRIVER(cuLaunchKernelEx_ptsz));
CALLBACKS(RuntimeLaunches, RUNTIME(cudaLaunchKernel_v7000), RUNTIME(cudaLaunchKernel_ptsz_v7000),
          RUNTIME(cudaLaunchCooperativeKernel_v9000), RUNTIME(cudaLaunchCooperativeKernel_ptsz_v9000),
          RUNTIME(__cudaLaunchKernel_v13000), RUNTIME(__cudaLaunchKernel_ptsz_v13000));
CALLBACKS(RuntimeLaunchesEx, RUNTIME(cudaLaunchKernelExC_v11060), RUNTIME(cudaLaunchKernelExC_ptsz_v11060));
CALLBACKS(LastErrorCalls, RUNTIME(cudaGetLastError_v3020), RUNTIME(cudaPeekAtLastError_v3020));
FIELD(cupti::Call, Parameters, CUpti_CallbackData, functionParams);
FIELD(cupti::Call, Status, CUpti_CallbackData, functionReturnValue);
FIELD(cupti::Call, Kernel, CUpti_CallbackData, symbolName);
FIELD(cupti::DriverLaunch, SharedBytes, cuLaunchKernel_params, sharedMemBytes);
FIELD(cupti::DriverLaunch, Arguments, cuLaunchKernel_params, kernelParams);
FIELD(cupti::RuntimeLaunch, Arguments, cudaLaunchKernel_v7000_params, args);
FIELD(cupti::RuntimeLaunch, SharedBytes, cudaLaunchKernel_v7000_params, sharedMem);
FIELD(cupti::LaunchConfig, SharedBytes, CUlaunchConfig, sharedMemBytes);
FIELD(cupti::LaunchConfig, SharedBytes, cudaLaunchConfig_t, dynamicSmemBytes);
FIELD(cupti::LaunchEx, Arguments, cuLaunchKernelEx_params, kernelParams);
FIELD(cupti::KernelActivity, Start, CUpti_ActivityKernel9, start);
FIELD(cupti::KernelActivity, Grid, CUpti_ActivityKernel9, gridX);
FIELD(cupti::KernelActivity, DynamicSharedBytes, CUpti_ActivityKernel9, dynamicSharedMemory);
FIELD(cupti::KernelActivity, Correlation, CUpti_ActivityKernel9, correlationId);
FIELD(cupti::KernelActivity, Kernel, CUpti_ActivityKernel9, name);
