// From Clang's AST to the IR. Nothing after this step uses Clang.
#pragma once

#include <string>
#include <vector>

namespace clang {
class ASTContext;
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

struct HeaderSurvey {
  std::vector<std::string> Paths; ///< Of the project's own.
  bool HostCodeDiffers = false;
};

/// What `lower` cannot tell of headers once they are precompiled.
HeaderSurvey surveyHeaders(const clang::ASTContext &Context,
                           const SourceFacts &Facts);

} // namespace launchlint
