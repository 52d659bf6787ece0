// A launch in the source's own names, for `inspect` and the editor.
#pragma once

#include "ir/Module.h"
#include "rules/RuleContext.h"

namespace launchlint {

/// Grid, block, warps and occupancy, a line for each.
std::vector<std::string> describeShape(const RuleContext &C);
CallingContext describeContext(RuleContext &C,
                               llvm::ArrayRef<const ir::Function *> Stack);

} // namespace launchlint
