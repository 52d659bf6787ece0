// Several findings can be one fault, or have one cause. Folding them comes
// after the comments and the baseline, so that what is silenced hides nothing
// else.
#pragma once

#include "model/Finding.h"

namespace launchlint {

/// Takes out the findings that only show what another of \p Findings leads to.
/// They are that same fault, and share its fate.
std::vector<Finding> takeConsequences(std::vector<Finding> &Findings);

/// Several launches may show one fault of their kernel. Keeps the most certain,
/// and each further error that other values or another launch's own cause.
void keepOnePerFault(std::vector<Finding> &Findings);

/// For the report. Keeps the most certain.
void keepOnePerPlace(std::vector<Finding> &Findings);

/// Turns consequences, and findings with one cause, into notes.
void fold(std::vector<Finding> &Findings, llvm::ArrayRef<Finding> Consequences);

} // namespace launchlint
