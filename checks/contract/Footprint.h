// How much device memory a launch needs. A witness whose data fits on no device
// cannot happen.
#pragma once

#include "model/Launch.h"
#include "model/Traversal.h"

namespace launchlint {

/// Half of a device's 80 GB: a footprint is a lower bound, and a program has
/// other data too.
inline constexpr Int DeviceBytes = 40'000'000'000;

/// The bytes that the launch's buffers hold at least, with no size or index
/// wrapping.
Int footprint(const Launch &L, const Assignment &Scenario);

} // namespace launchlint
