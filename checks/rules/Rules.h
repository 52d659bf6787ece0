// One function for each check, each in the file of its name.
#pragma once

#include "rules/RuleContext.h"

namespace launchlint {

using Buffers = llvm::SmallPtrSet<const Buffer *, 8>;

#define CHECK(Function, Name, OnByDefault, Summary)                            \
  void Function(RuleContext &C);
#include "rules/Checks.def"

/// The host's transfers and accesses that are judged with this launch: the
/// first that shares a buffer with them.
std::vector<const HostEvent *> ownEvents(const RuleContext &C);

} // namespace launchlint
