// The identifiers of a source text, outside its comments and literals, and the
// comments.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace launchlint {

struct Word {
  llvm::StringRef Text;
  /// Outside all braces but those of namespaces and `extern "C"`.
  bool AtTopLevel = false;
  /// The macro whose definition it is part of, if any.
  llvm::StringRef InMacro;
  /// It follows `void`, and not in an explicit instantiation.
  bool IsDeclared = false;
};

void forEachWord(llvm::StringRef Text,
                 llvm::function_ref<void(const Word &)> Visit);
/// Each as a part of \p Text.
std::vector<llvm::StringRef> commentsIn(llvm::StringRef Text);

} // namespace launchlint
