#include "model/Occupancy.h"

#include "llvm/Support/MathExtras.h"

namespace launchlint {
namespace {

constexpr int RegisterGranule = 256;

int blocksByRegisters(const Architecture &Arch, int Warps, int PerThread) {
  // The register file is split among the SM's schedulers, and a warp's
  // registers lie within one part.
  const int Parts = Arch.Capability == 60 ? 2 : 4;
  const int PerWarp = llvm::alignTo(PerThread * WarpSize, RegisterGranule);
  if (PerWarp * static_cast<int>(llvm::alignTo(Warps, 4)) > RegistersPerBlock)
    return 0;
  return RegistersPerBlock / Parts / PerWarp * Parts / Warps;
}

int blocksBySharedMemory(const Architecture &Arch, int64_t Bytes) {
  const bool Recent = Arch.Capability >= 80;
  const int64_t ReservedByDriver = Recent ? 1024 : 0;
  if (Bytes > int64_t{Arch.OptInKiB} * 1024)
    return 0;
  const int64_t PerBlock =
      llvm::alignTo(Bytes + ReservedByDriver, Recent ? 128 : 256);
  return PerBlock == 0 ? Arch.BlocksPerSm
                       : int64_t{Arch.SharedKiBPerSm} * 1024 / PerBlock;
}

} // namespace

const char *Occupancy::limiterName() const {
  return std::array{"threads", "block slots", "shared memory",
                    "registers"}[LimitedBy];
}

Occupancy occupancyOf(const Architecture &Arch, int BlockThreads,
                      int64_t SharedBytes, int RegistersPerThread) {
  if (BlockThreads < 1 || BlockThreads > MaxBlockThreads)
    return {};
  const int Warps = llvm::divideCeil(BlockThreads, WarpSize);
  const int WarpSlots = Arch.ThreadsPerSm / WarpSize;
  Occupancy Result{.BlocksPerSm = WarpSlots / Warps};
  auto LimitTo = [&](int Blocks, Occupancy::Limit Cause) {
    if (Blocks < Result.BlocksPerSm)
      Result = {.BlocksPerSm = Blocks, .LimitedBy = Cause};
  };
  LimitTo(Arch.BlocksPerSm, Occupancy::BlockSlots);
  LimitTo(blocksBySharedMemory(Arch, SharedBytes), Occupancy::SharedMemory);
  if (RegistersPerThread > 0)
    LimitTo(blocksByRegisters(Arch, Warps, RegistersPerThread),
            Occupancy::Registers);
  Result.Percent = 100 * Result.BlocksPerSm * Warps / WarpSlots;
  return Result;
}

} // namespace launchlint
