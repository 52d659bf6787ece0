// One function for each check, each in the file of its name.
#pragma once

#include "rules/RuleContext.h"

namespace launchlint {

#define CHECK(Function, Name, OnByDefault, Summary)                            \
  void Function(RuleContext &C);
#include "rules/Checks.def"

/// The host's transfers and accesses that are judged with this launch: the
/// first that shares a buffer with them.
std::vector<const HostEvent *> ownEvents(const RuleContext &C);

/// The part of checkSwappedStride that compares a kernel with other code. A
/// buffer that is \p Misplaced has no layout to compare.
using Buffers = llvm::SmallPtrSet<const Buffer *, 8>;
void checkSilentTranspose(RuleContext &C, const Buffers &Misplaced);

} // namespace launchlint
