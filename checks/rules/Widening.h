// The 32-bit steps of an index, and the fix that makes them 64 bits wide.
#pragma once

#include "rules/RuleContext.h"

namespace launchlint {

/// The 32-bit results within an index or size, innermost first. What goes
/// through a remainder or a mask, as a hash does, may wrap on purpose.
ExprList narrowSteps(Expr Value);

/// \p Value as it would be with no limit on its steps.
Expr exactly(Expr Value, llvm::ArrayRef<Expr> Steps, Substitution &Exact);

Fix widen(RuleContext &C, Expr Index);

} // namespace launchlint
