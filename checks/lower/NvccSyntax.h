// Puts in the words that nvcc lets code leave out and Clang does not.
#pragma once

#include "clang/Lex/Token.h"
#include "llvm/ADT/StringSet.h"

#include <deque>

namespace clang {
class Preprocessor;
} // namespace clang

namespace launchlint {

class NvccSyntax {
public:
  explicit NvccSyntax(clang::Preprocessor &PP) : PP(&PP) {}

  /// Is shown the latest tokens each time that one more has been lexed.
  void mendAfter(const std::deque<clang::Token> &Recent);

private:
  void noteTemplates(const clang::Token &Previous, const clang::Token &Last);
  bool callsTemplate(llvm::StringRef Text) const;
  const char *textAfter(const clang::Token &Last) const;
  void putAfter(const clang::Token &Last, llvm::StringRef Word);

  clang::Preprocessor *PP;
  llvm::StringSet<> FunctionTemplates;
  bool InTemplateHead = false;
};

} // namespace launchlint
