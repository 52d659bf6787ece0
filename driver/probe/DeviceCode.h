// A file cut down to its device code, for nvcc to compile where the rest fails.
#pragma once

#include "project/Settings.h"
#include "support/Files.h"
#include "support/Results.h"

namespace launchlint {

/// The unit's files with host code blanked out. Offsets and lines are kept.
/// Forks, so no other thread may be running.
llvm::Expected<Overrides> withoutHostCode(const LintedFile &Unit,
                                          const Settings &Lint);

/// Code that has nvcc emit these kernels although nothing launches them.
std::string referencesTo(llvm::ArrayRef<std::string> MangledKernels);

} // namespace launchlint
