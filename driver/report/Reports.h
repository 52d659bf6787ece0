// The plain output formats, one file each.
#pragma once

#include "support/Results.h"

#include "llvm/Support/raw_ostream.h"

namespace launchlint {

/// Compiler-style diagnostics, in colour if \p Out has colours enabled. With
/// \p Folds, many warnings or remarks of one check in one file show as one.
void writeText(const Results &Run, bool Folds, llvm::raw_ostream &Out);
void writeJson(const Results &Run, llvm::raw_ostream &Out);

/// How often something occurs. The commonest come first.
using Counts = std::vector<std::pair<std::string, size_t>>;
Counts countGapsByReason(const Results &Run);
Counts countUnknownsByReason(const Results &Run);
void writeStatistics(const Results &Run, llvm::raw_ostream &Out);

/// What is known of a launch, a line for each thing. The editor shows the same.
std::vector<std::string> describeLaunch(const LaunchRow &Row);
void writeInspection(const Results &Run, llvm::raw_ostream &Out);

/// How many launches were read, and why the others were not. Unless \p Full,
/// only the first few of those are listed.
void writeSummary(const Results &Run, bool Full, llvm::raw_ostream &Out);

} // namespace launchlint
