// How much device memory a launch needs. A witness whose data fits on no device
// cannot happen.
#pragma once

#include "model/Launch.h"
#include "model/Traversal.h"

namespace launchlint {

/// What is left for one launch's data on a device of 80 GB.
inline constexpr Int DeviceBytes = Int(1) << 36;

/// The bytes that the launch's buffers hold at least, with no size or index
/// wrapping.
Int footprint(const Launch &L, const Assignment &Scenario);

} // namespace launchlint
