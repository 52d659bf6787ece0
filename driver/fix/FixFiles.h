// Writing fixes: into the sources, or for clang-apply-replacements.
#pragma once

#include "fix/Edits.h"
#include "support/Results.h"

#include "llvm/Support/Chrono.h"

namespace launchlint {

/// Replaces each file that \p Edits change, with its mode and owner.
/// Changes none if one is read-only or was saved after \p LintedAt.
llvm::Error rewriteFiles(const std::set<Edit> &Edits,
                         llvm::sys::TimePoint<> LintedAt);

/// Fails if \p Path holds anything but exported fixes.
llvm::Error checkExportTarget(llvm::StringRef Path);

/// In the YAML of clang-tidy's --export-fixes.
llvm::Error exportFixes(const Results &Run, bool AllowUnsafe,
                        llvm::StringRef Path);

} // namespace launchlint
