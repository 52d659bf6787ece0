// The parts of a parsed file that no kernel needs, so that the probe can
// compile a kernel whose host code does not compile.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
} // namespace clang

namespace launchlint {

class SourceFacts;

struct Stretch {
  enum Kind : uint8_t {
    Host,       ///< Inside a host function, or a declaration with an error.
    DeviceBody, ///< Inside a device function, which a kernel may need.
    MacroUse,   ///< It makes a host function, and perhaps a kernel too.
  };

  std::string File;
  unsigned Begin = 0, End = 0;
  Kind Is = Host;
};

std::vector<Stretch> findHostCode(const clang::ASTContext &Context,
                                  const SourceFacts &Facts);

} // namespace launchlint
