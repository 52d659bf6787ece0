// From Clang's AST to the IR. Nothing after this step uses Clang.
#pragma once

#include <string>

namespace clang {
class Sema;
} // namespace clang

namespace launchlint {

class SourceFacts;

struct Lowering {
  std::string Module; ///< Encoded.
  /// Its host code may read differently without __CUDA_ARCH__.
  bool HostCodeDiffers = false;
};

/// For a parsed file that \p Facts has watched.
Lowering lower(clang::Sema &Sema, const SourceFacts &Facts);

} // namespace launchlint
