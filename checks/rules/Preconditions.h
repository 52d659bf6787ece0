// Turns a finding that needs an unexpected input into one about the
// precondition that the code leaves unstated.
#pragma once

#include "rules/RuleContext.h"

namespace launchlint {

void statePrecondition(const RuleContext &C, Diagnosis &D);

} // namespace launchlint
