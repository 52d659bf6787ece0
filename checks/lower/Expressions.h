// Lowers expressions other than calls.
#pragma once

#include "lower/Scope.h"

#include "clang/AST/ExprCXX.h"

namespace launchlint {

class ExpressionLowering {
public:
  explicit ExpressionLowering(Scope &In) : In(In) {}

  /// A null expression gives Nothing.
  ir::Node lower(const clang::Expr *E);
  /// Also reads an lvalue, which after an error the AST may not do.
  ir::Node value(const clang::Expr *E);

private:
  ir::Node lowerValid(const clang::Expr *E);
  ir::Node transparent(const clang::Expr *Outer, const clang::Expr *Inner);
  ir::Node defaulted(const clang::Expr *Inner);
  ir::Node constantOrUnknown(const clang::Expr *E);
  ir::Node reference(const clang::DeclRefExpr *E);
  ir::Node member(const clang::MemberExpr *E);
  ir::Node builtinIndex(const clang::VarDecl *V, unsigned Axis);
  ir::Node subscript(const clang::ArraySubscriptExpr *E);
  ir::Node cast(const clang::CastExpr *E);
  ir::Node toBase(const clang::CastExpr *E, ir::Node Object);
  ir::Node unary(const clang::UnaryOperator *E);
  ir::Node binary(const clang::BinaryOperator *E);
  ir::Node temporary(const clang::MaterializeTemporaryExpr *E);
  ir::Node choiceOfFirst(const clang::BinaryConditionalOperator *E);
  ir::Node array(const clang::Expr *E, llvm::ArrayRef<clang::Expr *> Inits);
  ir::Node part(const clang::FieldDecl *Member, const clang::Expr *Init);
  ir::Node list(const clang::Expr *E, llvm::ArrayRef<clang::Expr *> Inits);
  ir::Node part(int64_t Offset, clang::QualType Type, const clang::Expr *Init);
  ir::Node lambda(const clang::LambdaExpr *E);
  ir::Node allocation(const clang::CXXNewExpr *E);

  Scope &In;
};

} // namespace launchlint
