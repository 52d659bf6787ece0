// Names for findings that outlast moved lines, reformatting and new comments.
// Baselines store them: a change to what is hashed needs a new baseline
// version.
#pragma once

#include "support/IndexedText.h"

namespace launchlint {

/// A hash of the check, the kernel's name and the flagged code. Copies of one
/// fault share it.
std::string faultHash(const Finding &F, TextCache &Texts);

constexpr unsigned ContextLines = 8;
/// A short hash of each line of code around \p F, to tell copies of a fault
/// apart.
std::string contextHash(const Finding &F, TextCache &Texts);
unsigned linesInCommon(llvm::StringRef Context, llvm::StringRef Other);
/// Some line of \p Source is the one that \p Context was taken at.
bool holdsContext(const IndexedText &Source, llvm::StringRef Context);

/// A hash of what the finding says.
std::string claimHash(const Finding &F);
/// The same, with the code of its launch.
std::string siteHash(const Finding &F, TextCache &Texts);
/// A hash of the flagged code and the lines around it, whatever their names.
std::string outlineHash(const Finding &F, TextCache &Texts);

/// Gives each finding a fingerprint of its own, made of its fault, its file's
/// path in the project and its rank among the copies in that file.
void assignFingerprints(llvm::MutableArrayRef<Finding> Findings,
                        TextCache &Texts);

} // namespace launchlint
