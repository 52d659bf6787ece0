// Turns Clang's locations into the model's spans.
#pragma once

#include "extract/SourceFacts.h"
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
  /// The text if it is short and really the expression's; else empty.
  std::string shortText(const clang::Stmt *S);

  bool isSystem(const clang::Decl *D) const;
  /// The first parse error within \p Range, in words; empty if there is none.
  std::string errorWithin(clang::SourceRange Range) const;
  std::string errorNear(clang::SourceLocation At) const;
  bool hasDisabledCheck(clang::SourceLocation From,
                        clang::SourceLocation To) const;
  const SourceFacts &facts() const { return Facts; }
  const SourceFile &file(clang::FileID Id);

private:
  bool within(clang::SourceLocation At, clang::SourceRange Range) const;
  std::string describe(const SourceError &Error) const;

  const clang::ASTContext &Context;
  const clang::SourceManager &SM;
  const SourceFacts &Facts;
  std::map<clang::FileID, SourceFile> Files;
  llvm::DenseMap<const clang::Stmt *, Span> Spans;
};

} // namespace launchlint
