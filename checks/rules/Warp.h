// The 32 lanes of one warp, evaluated exactly.
#pragma once

#include "contract/Contract.h"

namespace launchlint {

/// A value for each lane; none for a lane that does not take part.
using Lanes = std::vector<std::optional<Int>>;

/// \p Value in the warp of the thread that \p At names, in the same iteration.
/// None if it is opaque in any lane that passes \p Guard.
std::optional<Lanes> evaluateWarp(Expr Value, Expr Guard, const Launch &L,
                                  const Assignment &At);

unsigned activeLanes(const Lanes &Values);

struct SectorCount {
  unsigned Touched = 0;
  unsigned Ideal = 0; ///< If the same bytes lay side by side.
};
SectorCount countSectors(const Lanes &Offsets, unsigned Bytes);

/// How many times longer shared memory takes than it would without conflicts.
unsigned bankConflictDegree(const Lanes &Offsets, unsigned Bytes);

} // namespace launchlint
