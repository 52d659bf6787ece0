// From the paths that the user named to translation units.
#pragma once

#include "project/Project.h"

namespace launchlint {

struct Selection {
  std::vector<Job> Jobs;
  /// Files with launches that a job includes. They are linted on their own
  /// only if the preprocessor turns out to pass them by.
  std::vector<Job> Included;
  /// The files and linked folders below the paths that are not taken for CUDA
  /// C++, and hold kernels all the same.
  std::vector<std::string> Unread;
  /// Python files and notebooks.
  std::vector<std::string> Scripts = {};
  /// The configuration that has excluded all there was to lint, if one has.
  const Configuration *ExcludesAll = nullptr;
};

llvm::Expected<Selection> selectJobs(llvm::ArrayRef<std::string> Paths,
                                     const Settings &Given, Project &Sources);
/// Those of \p Files that may launch, and no others.
llvm::Expected<Selection> selectUnits(llvm::ArrayRef<std::string> Files,
                                      const Settings &Given, Project &Sources);

} // namespace launchlint
