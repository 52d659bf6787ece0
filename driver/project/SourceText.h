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
  bool MayFetchError = false;
  bool MayDefineMain = false;
};

TextFacts scanText(llvm::StringRef Text);

/// Where \p Name next stands as a word before `(` or `<`; npos if nowhere.
size_t findCall(llvm::StringRef Text, llvm::StringRef Name, size_t From = 0);
/// Whether \p Name stands as a word on an indented line of code: in a call, or
/// where its address is taken, but not in a declaration at the margin.
bool usesName(llvm::StringRef Text, llvm::StringRef Name);
/// The definition of a function that starts at the margin; empty if none does.
llvm::StringRef findDefinition(llvm::StringRef Text, llvm::StringRef Name);

/// nvcc accepts `k<< <g, b>> >()` and Clang does not. Returns the text with
/// such brackets joined and all offsets kept, or nothing if it has none.
std::optional<std::string> joinLaunchBrackets(llvm::StringRef Text);

} // namespace launchlint
