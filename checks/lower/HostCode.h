// The parts of a parsed file that no kernel needs, so that the probe can
// compile a kernel whose host code does not compile.
#pragma once

#include <string>
#include <vector>

namespace clang {
class ASTContext;
} // namespace clang

namespace launchlint {

class SourceFacts;

struct Stretch {
  std::string File;
  unsigned Begin = 0, End = 0;
};

/// The insides of host functions, and other declarations that have an error.
std::vector<Stretch> findHostCode(const clang::ASTContext &Context,
                                  const SourceFacts &Facts);

} // namespace launchlint
