// Reports for code hosts, one file each, and the wording that they share.
#pragma once

#include "report/Outline.h"

#include "llvm/Support/raw_ostream.h"

namespace launchlint {

void writeSarif(const Results &Run, llvm::raw_ostream &Out);
void writeGitHub(const Results &Run, const Outline &Order,
                 llvm::raw_ostream &Out);
/// Adds the findings to the page of the GitHub Actions job, if this is one.
llvm::Error appendJobSummary(const Results &Run, const Outline &Order);
void writeGitLab(const Results &Run, llvm::raw_ostream &Out);

/// The top of the project that the working directory is in.
const std::string &checkoutRoot();
/// Relative to that, as code hosts want it, unless it lies elsewhere.
std::string checkoutPath(llvm::StringRef Path);

/// The message with its notes and suggestions, a line each.
std::string describeFully(const Finding &F);
/// Why a launch was not fully analysed.
std::string describeGap(const LaunchRow &Row);

} // namespace launchlint
