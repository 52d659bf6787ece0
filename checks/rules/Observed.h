// Turns the faults that runs have shown into findings and outcomes.
#pragma once

#include "judge/Runs.h"
#include "rules/RuleContext.h"

namespace launchlint {

/// Comes after the checks, and adds only what they have not reported.
void reportRuns(RuleContext &C, const RunResults &Results);

/// ObservedWording.cpp
Diagnosis &explain(RuleContext &C, const Observed &Shown);

} // namespace launchlint
