// Writing fixes: into the sources, or for clang-apply-replacements.
#pragma once

#include "fix/Edits.h"
#include "support/Results.h"

#include "llvm/Support/Chrono.h"

namespace launchlint {

/// Replaces each file of \p Changed, with its mode and owner.
/// Changes none if one is read-only or was saved after \p LintedAt.
llvm::Error rewriteFiles(const Overrides &Changed,
                         llvm::sys::TimePoint<> LintedAt);

/// A unified diff, which `git apply` and `patch -p1` take in the working
/// directory.
llvm::Error printDiff(const Overrides &Changed, llvm::raw_ostream &Out);

/// Fails if \p Path holds anything but exported fixes.
llvm::Error checkExportTarget(llvm::StringRef Path);

/// In the YAML of clang-tidy's --export-fixes.
llvm::Error exportFixes(const Results &Run, ChosenFixes Chosen,
                        llvm::StringRef Path);

} // namespace launchlint
