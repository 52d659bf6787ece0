// The part of the CUDA driver API that replaying needs. The library is opened
// at run time, so that building and linting need neither a toolkit nor a GPU.
#pragma once

#include "llvm/ADT/Twine.h"

#include <array>
#include <cstdint>
#include <string>

namespace launchlint::probe {

/// Ends the process with an observation that holds \p Reason as its failure.
[[noreturn]] void abandon(const llvm::Twine &Reason);

namespace cuda {

using Status = int;
using Address = uint64_t;
using Handle = void *;

void *lookUp(const char *Name);
std::string errorName(Status Code);

template <typename... Parameters> struct Entry {
  const char *Name;

  Status attempt(Parameters... Arguments) const {
    return reinterpret_cast<Status (*)(Parameters...)>(lookUp(Name))(
        Arguments...);
  }
  /// For a call whose failure is the probe's problem and not the kernel's.
  void operator()(Parameters... Arguments) const {
    if (Status Code = attempt(Arguments...))
      abandon(llvm::Twine(Name) + " failed with " + errorName(Code));
  }
};

enum class DeviceAttribute : int { // NOLINT(performance-enum-size)
  CacheBytes = 38,
  ThreadsPerSm = 39,
  Major = 75,
  Minor = 76,
  PageableMemoryAccess = 88,
};

enum class KernelAttribute : int { // NOLINT(performance-enum-size)
  MaxThreads = 0,
  Registers = 4,
  MaxDynamicShared = 8,
  AllowsLargeClusters = 14,
};

/// The defaults describe plain read-write memory on the first device.
struct Location {
  int Type = 1, Device = 0;
};
struct AllocationProperties {
  int Type = 1, HandleTypes = 0;
  Location Where;
  std::array<uint64_t, 2> Unused{};
};
struct AccessRights {
  Location Who;
  int Flags = 3;
};

struct ClusterAttribute {
  int Id = 4;
  alignas(8) std::array<unsigned, 16> Sides{};
};
struct LaunchConfig {
  std::array<unsigned, 3> Grid, Block;
  unsigned SharedBytes;
  Handle Stream;
  const ClusterAttribute *Attributes;
  unsigned AttributeCount;
};
inline constexpr unsigned NonBlocking = 1;

inline constexpr Entry<unsigned> Init{"cuInit"};
inline constexpr Entry<char *, int, int> GetDeviceName{"cuDeviceGetName"};
inline constexpr Entry<int *, DeviceAttribute, int> GetDeviceAttribute{
    "cuDeviceGetAttribute"};
inline constexpr Entry<Handle *, int> RetainContext{"cuDevicePrimaryCtxRetain"};
inline constexpr Entry<Handle> SetContext{"cuCtxSetCurrent"};
inline constexpr Entry<> Synchronize{"cuCtxSynchronize"};

inline constexpr Entry<Handle *, const char *> LoadModule{"cuModuleLoad"};
inline constexpr Entry<unsigned *, Handle> CountKernels{
    "cuModuleGetFunctionCount"};
inline constexpr Entry<Handle *, unsigned, Handle> ListKernels{
    "cuModuleEnumerateFunctions"};
inline constexpr Entry<const char **, Handle> GetKernelName{"cuFuncGetName"};
inline constexpr Entry<Handle> LoadKernel{"cuFuncLoad"};
inline constexpr Entry<Handle, size_t, size_t *, size_t *> GetParameter{
    "cuFuncGetParamInfo"};
inline constexpr Entry<int *, KernelAttribute, Handle> GetKernelAttribute{
    "cuFuncGetAttribute"};
inline constexpr Entry<Handle, KernelAttribute, int> SetKernelAttribute{
    "cuFuncSetAttribute"};
inline constexpr Entry<int *, Handle, int, size_t> GetActiveBlocks{
    "cuOccupancyMaxActiveBlocksPerMultiprocessor"};
inline constexpr Entry<int *, int *, Handle, void *, size_t, int> SuggestBlock{
    "cuOccupancyMaxPotentialBlockSize"};

template <typename... Rest>
using LaunchEntry =
    Entry<Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
          unsigned, Handle, void **, Rest...>;
inline constexpr LaunchEntry<void **> Launch{"cuLaunchKernel"};
inline constexpr LaunchEntry<> LaunchCooperative{"cuLaunchCooperativeKernel"};
inline constexpr Entry<const LaunchConfig *, Handle, void **, void **>
    LaunchConfigured{"cuLaunchKernelEx"};
inline constexpr Entry<Handle, void (*)(void *), void *> LaunchOnHost{
    "cuLaunchHostFunc"};
inline constexpr Entry<Handle *, unsigned> CreateStream{"cuStreamCreate"};
inline constexpr Entry<Handle *, Handle> GetModule{"cuFuncGetModule"};
inline constexpr Entry<Address *, size_t *, Handle, const char *> GetGlobal{
    "cuModuleGetGlobal_v2"};

inline constexpr Entry<Address, Address, size_t, Handle> CopyInStream{
    "cuMemcpyDtoDAsync_v2"};
inline constexpr Entry<Address *, size_t> Allocate{"cuMemAlloc_v2"};
inline constexpr Entry<Address> Free{"cuMemFree_v2"};
inline constexpr Entry<Address, const void *, size_t> Upload{"cuMemcpyHtoD_v2"};
inline constexpr Entry<void *, Address, size_t> Download{"cuMemcpyDtoH_v2"};
inline constexpr Entry<Address, Address, size_t> Copy{"cuMemcpyDtoD_v2"};
inline constexpr Entry<Address, unsigned char, size_t> Set{"cuMemsetD8_v2"};

inline constexpr Entry<size_t *, const AllocationProperties *, int> GetPageSize{
    "cuMemGetAllocationGranularity"};
inline constexpr Entry<Address *, size_t, size_t, Address, uint64_t> Reserve{
    "cuMemAddressReserve"};
inline constexpr Entry<uint64_t *, size_t, const AllocationProperties *,
                       uint64_t>
    CreatePages{"cuMemCreate"};
inline constexpr Entry<Address, size_t, size_t, uint64_t, uint64_t> Map{
    "cuMemMap"};
inline constexpr Entry<Address, size_t, const AccessRights *, size_t> Permit{
    "cuMemSetAccess"};

inline constexpr Entry<Handle *, unsigned> CreateEvent{"cuEventCreate"};
inline constexpr Entry<Handle, Handle> RecordEvent{"cuEventRecord"};
inline constexpr Entry<float *, Handle, Handle> GetElapsed{
    "cuEventElapsedTime"};

} // namespace cuda
} // namespace launchlint::probe
