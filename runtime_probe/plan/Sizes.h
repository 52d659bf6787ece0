// The same launch on data of other sizes.
#pragma once

#include "contract/Situation.h"

namespace launchlint {

/// The bytes of all its buffers.
int64_t footprint(const Replay &Run);
/// Whether it fits a small device and ends soon.
bool isAffordable(Situation &Chosen);

/// A replay whose data does not fit in any L2 cache, if the launch can be
/// scaled that far and still end soon. It depends on the launch alone, so a
/// fixed copy of the source gets the same sizes.
std::optional<Replay> largeReplay(Contract &A);

/// Whether a replay has to make up some of the integer arguments.
bool hasOpaqueSizes(const Contract &A);

/// Sizes that are equal and powers of two: they divide evenly, align every row
/// and make a matrix square. None if the launch has no sizes to change.
std::optional<Resized> evenSizes(const Situation &Original, const Contract &A);

/// None if the kernel is written for one block size.
std::optional<Resizing> resizingOf(const Contract &A, const Geometry &Config);

} // namespace launchlint
