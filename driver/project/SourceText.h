// What can be told from a file's text without parsing it.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace launchlint {

struct IncludeLine {
  std::string Name;
  bool Angled = false;
};

/// Errs towards too much: code under `#if 0` counts.
struct TextFacts {
  std::vector<IncludeLine> Includes;
  /// It has an `#include MACRO`, or is not text: only a parse can tell more.
  bool Opaque = false;
  bool MayLaunch = false;
  bool MayDefineKernel = false;
  bool MayDefineMain = false;
  bool TestsArchitecture = false;
};

TextFacts scanText(llvm::StringRef Text);

/// nvcc accepts `k<< <g, b>> >()` and Clang does not. Returns the text with
/// such brackets joined and all offsets kept, or nothing if it has none.
std::optional<std::string> joinLaunchBrackets(llvm::StringRef Text);

} // namespace launchlint
