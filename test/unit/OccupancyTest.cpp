#include "model/Occupancy.h"

#include <gtest/gtest.h>

using namespace launchlint;

namespace {

TEST(Occupancy, NamesItsLimiter) {
  const Architecture &Hopper = *findArchitecture("sm_90a");
  EXPECT_EQ(occupancyOf(Hopper, 256, 0).Percent, 100);
  EXPECT_EQ(occupancyOf(Hopper, 32, 0).LimitedBy, Occupancy::BlockSlots);
  EXPECT_EQ(occupancyOf(Hopper, 64, 40000).LimitedBy, Occupancy::SharedMemory);
  EXPECT_EQ(occupancyOf(Hopper, 256, 0, 128).LimitedBy, Occupancy::Registers);
  EXPECT_EQ(occupancyOf(Hopper, 1024, 0, 72).BlocksPerSm, 0);
}

} // namespace
