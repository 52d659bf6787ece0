// Compares the model's occupancy with the toolkit's own calculator.
#include "model/Occupancy.h"

#include <cstdio>
#include <cuda_occupancy.h>

using namespace launchlint;

int main() {
  int Compared = 0;
  for (const Architecture &Arch : architectures()) {
    cudaOccDeviceProp Device;
    Device.computeMajor = Arch.Capability / 10;
    Device.computeMinor = Arch.Capability % 10;
    Device.maxThreadsPerBlock = MaxBlockThreads;
    Device.maxThreadsPerMultiprocessor = Arch.ThreadsPerSm;
    Device.regsPerBlock = Device.regsPerMultiprocessor = RegistersPerBlock;
    Device.warpSize = WarpSize;
    Device.sharedMemPerBlock = DefaultSharedBytes;
    Device.sharedMemPerMultiprocessor = Arch.SharedKiBPerSm * 1024;
    Device.sharedMemPerBlockOptin = Arch.OptInKiB * 1024;
    Device.reservedSharedMemPerBlock = Arch.Capability >= 80 ? 1024 : 0;
    Device.numSms = Arch.SmCount;
    for (int Threads : {1, 32, 48, 64, 96, 128, 250, 256, 384, 512, 768, 1024})
      for (int Shared : {0, 100, 4096, 10000, 32768, 49152, 60000, 100000})
        for (int Registers : {16, 32, 33, 64, 72, 128, 255}) {
          cudaOccFuncAttributes Kernel;
          Kernel.maxThreadsPerBlock = MaxBlockThreads;
          Kernel.numRegs = Registers;
          Kernel.numBlockBarriers = 1;
          Kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
          Kernel.maxDynamicSharedSizeBytes = Device.sharedMemPerBlockOptin;
          cudaOccDeviceState State;
          cudaOccResult Theirs;
          if (cudaOccMaxActiveBlocksPerMultiprocessor(
                  &Theirs, &Device, &Kernel, &State, Threads, Shared) !=
              CUDA_OCC_SUCCESS)
            continue;
          int Ours = occupancyOf(Arch, Threads, Shared, Registers).BlocksPerSm;
          Compared += Arch.Capability >= 75;
          if (Ours != Theirs.activeBlocksPerMultiprocessor)
            std::printf(
                "sm_%u, %d threads, %d bytes, %d registers: %d, not %d\n",
                Arch.Capability, Threads, Shared, Registers, Ours,
                Theirs.activeBlocksPerMultiprocessor);
        }
  }
  std::printf("compared %d\n", Compared);
}
