// The second hearing of a finding that nothing else has confirmed.
#pragma once

#include "runtime_probe/Verdict.h"

namespace launchlint::probe {

/// Whether an instrumented copy could confirm the finding, or is needed to
/// uphold its refutation.
bool needsTrace(const Experiment &Plan, const Verdict &First);

/// \p Module is the instrumented copy; empty if it could not be built, and then
/// \p Failure says why. Refutes nothing unless the flagged line was reached.
Verdict reconsider(Verdict First, const Experiment &Plan,
                   const std::string &Module, const std::string &Failure,
                   Bench &Gpu);

} // namespace launchlint::probe
