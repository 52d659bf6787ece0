// Inline SVG for the HTML report. Each draws nothing if its facts are missing.
#pragma once

#include "model/Finding.h"

namespace launchlint {

/// A warp over sectors or banks, the grid over the data, or idle lanes.
void drawWitness(const Finding &F, llvm::raw_ostream &Out);
/// The original's time against the fix's, from a verdict's evidence.
void drawTiming(const llvm::json::Object &Evidence, llvm::raw_ostream &Out);
/// Time by block size, from what the probe learnt about a launch.
void drawSweep(const llvm::json::Object &Facts, llvm::raw_ostream &Out);

/// \p Text as it must be written to stay text in HTML.
std::string escaped(llvm::StringRef Text);

} // namespace launchlint
