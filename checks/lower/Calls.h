// Lowers calls and launches, also those that a parse error has damaged.
#pragma once

#include "lower/Scope.h"

#include "clang/AST/ExprCXX.h"

namespace launchlint {

class CallLowering {
public:
  explicit CallLowering(Scope &In) : In(In) {}

  ir::Node call(const clang::CallExpr *E);
  ir::Node construct(const clang::CXXConstructExpr *E);
  ir::Node inherited(const clang::CXXInheritedCtorInitExpr *E);
  ir::Node launch(const clang::CUDAKernelCallExpr *E);
  /// What an error left without a type. It is still a call if its callee is
  /// beyond doubt.
  ir::Node broken(const clang::Expr *E);
  ir::Node unknown(const clang::Expr *E);

private:
  /// Nothing if \p E has no model.
  ir::Node model(const clang::Expr *E);
  void attachOperation(ir::Node &Call, const clang::FunctionDecl *F,
                       const clang::CXXRecordDecl *Class);
  ir::Node brokenStore(const clang::Expr *E);
  ir::Node argument(const clang::Expr *E);
  /// Does the conversion to a parameter that an error kept Clang from doing.
  ir::Node coerced(const clang::Expr *E, clang::QualType To);
  void addCoerced(llvm::ArrayRef<const clang::Expr *> Arguments,
                  const clang::FunctionDecl *Callee, ir::Node &Call);
  void markSite(clang::SourceLocation At, ir::Node &Launch) const;

  Scope &In;
};

} // namespace launchlint
