// Lowers statements, and whole bodies with what the compiler adds to them.
#pragma once

#include "lower/Scope.h"

#include "clang/AST/StmtCXX.h"

namespace launchlint {

class StatementLowering {
public:
  explicit StatementLowering(Scope &In) : In(In) {}

  /// A null statement gives Nothing.
  ir::Node lower(const clang::Stmt *S, bool InBlock = false);

  ir::Node functionBody();
  ir::Node initializerOf(const clang::VarDecl *V);
  ir::Node memberDefaultsOf(const clang::CXXRecordDecl *Record);

private:
  ir::Node statement(ir::Code Is, const clang::Stmt *S,
                     std::vector<ir::Node> Operands = {});
  void append(const clang::Stmt *S, bool InBlock, ir::Node &Block);
  void declare(const clang::VarDecl *V, const clang::Stmt *Declaration,
               ir::Node &Block);
  ir::Node expression(const clang::Expr *E, bool InBlock);
  ir::Node scoped(llvm::ArrayRef<const clang::Stmt *> Setup,
                  llvm::function_ref<ir::Node()> Inner);
  ir::Node choice(const clang::IfStmt *S);
  ir::Node cases(const clang::SwitchStmt *S);
  ir::Node loop(const clang::Stmt *S, const clang::Stmt *BeforeCondition,
                const clang::Expr *Condition, const clang::Stmt *BeforeBody,
                const clang::Stmt *Body, const clang::Expr *Increment);

  ir::Node baseOfSelf(const clang::CXXRecordDecl *Class, clang::QualType Base);
  void initializeMembers(const clang::CXXConstructorDecl *Constructor,
                         ir::Node &Block);
  void destroyMembers(const clang::CXXRecordDecl *Class, ir::Node &Block);

  Scope &In;
};

} // namespace launchlint
