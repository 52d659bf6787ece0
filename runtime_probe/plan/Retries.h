// Gentler inputs for an experiment. A witness has odd sizes and says nothing of
// the data, and a library's kernel may die of those before the fault shows.
#pragma once

#include "judge/Evidence.h"

namespace launchlint {

/// The evidence with as many of the host's values set to \p Size as the fault
/// and the launch's preconditions allow. None if nothing changes.
std::optional<Evidence> withSizesAt(Int Size, const Evidence &Why, Contract &A);

/// Gives the buffers that are not under test plenty of room, and fills those
/// that may hold indices or lengths with zeros.
void soften(Experiment &Plan);

/// Whether the verdict is independent of the sizes that the finding names.
bool allowsRetries(Method How);

} // namespace launchlint
