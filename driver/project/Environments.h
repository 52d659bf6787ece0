// The Python and conda environments that a project would be built in. Only
// their files are looked at: no package is imported.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace launchlint {

struct PythonEnvironment {
  /// Its own folder, then that of the Python it was made from.
  std::vector<std::string> Prefixes;
  std::vector<std::string> SitePackages;
  /// Where Python.h is; empty if it is not installed.
  std::string PythonHeaders;

  /// The include folders of NVIDIA's pip packages.
  std::vector<std::string> nvidiaFolders() const;
};

/// The active ones, the project's `.venv`, then that of the PATH's Python.
std::vector<PythonEnvironment> findEnvironments(llvm::StringRef Root);

} // namespace launchlint
