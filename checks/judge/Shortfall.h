// Is there an element that the kernel means to handle and no thread does?
#pragma once

#include "contract/Contract.h"

namespace launchlint {

struct Shortfall {
  enum Cause : uint8_t {
    TooFewBlocks,  ///< One more block would have passed the guard.
    TooFewThreads, ///< So would one more thread in a block.
    RoundedDown,   ///< No guard, and the grid stops short of its extent.
    VectorTail,
    Overlapping, ///< Blocks start too close together to get through the work.
  };

  const Access *Use = nullptr;
  Cause Why = TooFewBlocks;
  unsigned Axis = 0;
  Assignment Values;
  Int Offset = 0; ///< Of an element that is never handled, in bytes.
  Expr Limit;     ///< The size that the kernel works towards.
  Expr Extent;    ///< The bytes that this size stands for, where that is known.
};

/// An element of this access's buffer that no launch and no host loop handles.
std::optional<Shortfall> findShortfall(const Program &P, Contract &A,
                                       const Access &Use,
                                       const Assignment &Scenario);

} // namespace launchlint
