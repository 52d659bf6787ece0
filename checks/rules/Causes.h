// A fault often shows far from the slip that causes it. These look for the
// slip, so that the finding can name it and its fix can edit that line.
#pragma once

#include "judge/Overrun.h"
#include "rules/RuleContext.h"

namespace launchlint {

struct Cause {
  Span Where;
  std::string Explanation;
  Fix Mended;
  /// It is a slip in the shape or in the formula of a thread's place.
  bool MisplacesThreads = false;
};

/// A slip in the grid, the block or the index formula, which would explain any
/// wrong set of elements. \p Use is the access at which the fault shows.
std::optional<Cause> findShapeCause(const RuleContext &C, const Access &Use);
/// The same, or a grid that only seems to be rounded up.
std::optional<Cause> findShortfallCause(const RuleContext &C, const Access &Use,
                                        const Assignment &Values);
/// The same, or a slip in the allocation or the guard.
std::optional<Cause> findOverrunCause(RuleContext &C, const Overrun &Past);

/// Notes the cause in \p D and gives it the fix.
void blame(RuleContext &C, Diagnosis &D, Cause Found);

} // namespace launchlint
