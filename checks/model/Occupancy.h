// How many blocks of a launch fit on one SM, as cuda_occupancy.h computes it.
#pragma once

#include "model/Architecture.h"

namespace launchlint {

struct Occupancy {
  enum Limit : uint8_t { Threads, BlockSlots, SharedMemory, Registers };

  int BlocksPerSm = 0;
  int Percent = 0; ///< Of the SM's warp slots.
  Limit LimitedBy = Threads;

  const char *limiterName() const;
};

/// \p RegistersPerThread is 0 where the compiler has not been asked.
Occupancy occupancyOf(const Architecture &Arch, int BlockThreads,
                      int64_t SharedBytes, int RegistersPerThread = 0);

} // namespace launchlint
