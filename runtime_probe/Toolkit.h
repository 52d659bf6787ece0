// The programs and libraries of the CUDA toolkit that the probe uses.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace launchlint::probe {

/// Each path is empty if that part is not installed.
struct Toolkit {
  std::string Nvcc, Sanitizer, Profiler, Cupti;

  /// Looks under \p Root. The optional programs may also be on the PATH.
  static Toolkit at(llvm::StringRef Root);
};

} // namespace launchlint::probe
