// Turns Clang's locations into the model's spans, and finds the errors near
// them.
#pragma once

#include "lower/SourceFacts.h"
#include "model/Span.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Stmt.h"

#include <map>

namespace launchlint {

class SourceMap {
public:
  SourceMap(const clang::ASTContext &Context, const SourceFacts &Facts)
      : Context(Context), SM(Context.getSourceManager()), Facts(Facts) {}

  Span span(clang::SourceRange Range);
  Span span(const clang::Stmt *S);
  /// With the semicolon that ends it; none if a macro hides that.
  Span statement(const clang::Stmt *S);

  bool isSystem(const clang::Decl *D) const;
  /// The first parse error within \p Range, in words; empty if there is none.
  std::string errorWithin(clang::SourceRange Range) const;
  std::string errorNear(clang::SourceLocation At) const;
  const SourceFacts &facts() const { return Facts; }
  const SourceFile &file(clang::FileID Id);

private:
  Span measure(clang::SourceRange Range);
  std::vector<Span> macrosSpelling(clang::SourceRange Range);
  std::string describe(const SourceError &Error) const;

  const clang::ASTContext &Context;
  const clang::SourceManager &SM;
  const SourceFacts &Facts;
  std::map<clang::FileID, SourceFile> Files;
  /// Every instance of a template asks for the same ranges.
  llvm::DenseMap<std::pair<clang::SourceLocation, clang::SourceLocation>, Span>
      Spans;
};

} // namespace launchlint
