// Turns the faults that runs have shown into findings and outcomes.
#pragma once

#include "judge/Runs.h"
#include "rules/RuleContext.h"

namespace launchlint {

/// Drops the findings that need a run, where that run is flawless.
void withdrawUnseen(RuleContext &C, const Simulation &With);

/// Comes after the checks, and adds only what they have not reported.
void reportRuns(RuleContext &C, const RunResults &Results);

/// The model's access for the same code; null if it has none.
const Access *accessAt(const Kernel &K, const simulate::Step &Made);

/// ComparedWording.cpp, for a fault that traces show.
Diagnosis &explainTraces(RuleContext &C, const Observed &Shown);
/// ObservedWording.cpp
Diagnosis &explain(RuleContext &C, const Observed &Shown);

} // namespace launchlint
