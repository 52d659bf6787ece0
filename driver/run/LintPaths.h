// The whole pipeline, from paths to merged findings.
#pragma once

#include "project/Settings.h"
#include "support/Files.h"
#include "support/Results.h"

namespace launchlint {

/// Lints files and folders. Fails on a missing path or a bad setting; a file
/// that cannot be read is only marked in the results. Forks, so no other thread
/// may be holding a lock.
llvm::Expected<Results> lintPaths(llvm::ArrayRef<std::string> Paths,
                                  const Settings &Given,
                                  const Overrides &Unsaved = {});

/// Lints these files as units, and follows them to no others.
llvm::Expected<Results> lintUnits(llvm::ArrayRef<std::string> Files,
                                  const Settings &Given,
                                  const Overrides &Unsaved);

/// Whether linting \p File would first precompile PyTorch, which takes seconds.
bool awaitsPyTorch(llvm::StringRef File, const Settings &Given,
                   const Overrides &Unsaved);

/// The IR of one file, as text.
llvm::Expected<std::string> moduleText(llvm::StringRef File,
                                       const Settings &Given);

} // namespace launchlint
