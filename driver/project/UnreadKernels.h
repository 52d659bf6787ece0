// Kernels in places that are not linted: HIP, strings in Python, files with
// other suffixes, and folders behind links. A run must not pass as if there
// were none.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace launchlint {

/// For a file that is not taken for CUDA C++, or a link, below \p Linted.
bool holdsUnreadKernels(llvm::StringRef Path, llvm::StringRef Linted);

} // namespace launchlint
