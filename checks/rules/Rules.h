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

/// The part of checkLaunchBounds for a bound that registers impose.
void checkRegisterLimit(RuleContext &C);
/// The part of checkSwappedStride that compares a kernel with other code. A
/// buffer that is \p Misplaced has no layout to compare.
using Buffers = llvm::SmallPtrSet<const Buffer *, 8>;
void checkSilentTranspose(RuleContext &C, const Buffers &Misplaced);
/// The part that compares the accesses to one buffer.
void checkTwoStrides(RuleContext &C, Buffers &Misplaced);
/// The parts of checkGridCoverage and checkMissingBoundsCheck for what goes
/// wrong once a grid-stride loop comes round again.
void checkReturnInLoop(RuleContext &C);
void checkPointerDrift(RuleContext &C);
/// The part of checkMissingBoundsCheck for a size that only the kernel knows.
void checkForgottenGuard(RuleContext &C);
/// The part of checkMissingBarrier for blocks that count themselves off.
void checkEarlyTicket(RuleContext &C);
/// The part of checkGridCoverage for threads that each write several elements.
void checkUnscaledIndex(RuleContext &C);

} // namespace launchlint
