// One warp's view of an access, for the remarks about memory.
#pragma once

#include "rules/RuleContext.h"
#include "rules/Warp.h"

namespace launchlint {

struct WarpSample {
  const Access *Use = nullptr;
  Witness Found;
  Lanes Offsets;
};

/// The first warp that makes the access, if at least half of it does.
std::optional<WarpSample> sampleWarp(RuleContext &C, const Access &Use);
llvm::json::Value toJSON(const WarpSample &Sample);

} // namespace launchlint
