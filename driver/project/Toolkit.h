// Finding the CUDA headers.
#pragma once

#include "llvm/Support/Error.h"

#include <vector>

namespace launchlint {

struct Toolkit {
  /// Empty for the built-in declarations.
  std::string Root;
  std::vector<std::string> IncludeFolders;
  /// As CUDA_VERSION: 12090 for 12.9.
  unsigned Version = 12080;
};

/// \p CudaPath is a folder, "none", or empty to look in the usual places.
llvm::Expected<Toolkit> findToolkit(llvm::StringRef CudaPath);

/// Whether a toolkit has put or linked \p Path among the system's headers. It
/// would clash with the built-in declarations.
bool isToolkitHeaderInSystem(llvm::StringRef Path);

} // namespace launchlint
