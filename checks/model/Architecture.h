// Hardware limits, as in CCCL's arch_traits.h and the toolkit's
// cuda_occupancy.h.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>

namespace launchlint {

inline constexpr int WarpSize = 32;
inline constexpr int MaxBlockThreads = 1024;
inline constexpr std::array<int, 3> MaxBlockDim{1024, 1024, 64};
inline constexpr std::array<int, 3> MaxGridDim{INT32_MAX, 65535, 65535};
inline constexpr int DefaultSharedBytes = 48 * 1024;
inline constexpr int RegistersPerBlock = 65536;
inline constexpr unsigned FirstWithClusters = 90;
inline constexpr int PortableClusterBlocks = 8, MaxClusterBlocks = 16;
inline constexpr int SectorBytes = 32;
inline constexpr int SharedBanks = 32;

struct Architecture {
  unsigned Capability; ///< 90 for sm_90.
  int ThreadsPerSm, BlocksPerSm;
  int SharedKiBPerSm, OptInKiB;
  /// Of the best-known device of this architecture.
  int SmCount;
  const char *Device;
};

llvm::ArrayRef<Architecture> architectures();
/// What is assumed when neither an option nor a compile command says.
const Architecture &defaultArchitecture();
/// Accepts sm_90, sm_90a, compute_90 and 90. Null if unknown.
const Architecture *findArchitecture(llvm::StringRef Name);

} // namespace launchlint
