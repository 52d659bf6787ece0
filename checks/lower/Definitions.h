// Finds what the project's own files define in a translation unit.
#pragma once

#include "lower/SourceMap.h"

#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/SetVector.h"

namespace launchlint {

/// Visits parents before children, without recursion: generated code nests
/// deep.
void forEachNode(
    const clang::Stmt *Root,
    llvm::function_ref<void(const clang::Stmt *Node, const clang::Stmt *Parent)>
        Visit);

/// All in an order that does not depend on what was precompiled.
class Definitions {
public:
  Definitions(const clang::ASTContext &Context, const SourceMap &Sources);

  llvm::SetVector<const clang::FunctionDecl *> Functions;
  /// Templates as written, before instantiation.
  llvm::SetVector<const clang::FunctionDecl *> Patterns;
  std::vector<const clang::VarDecl *> Variables;

private:
  void visit(const clang::Decl *D);
  void add(const clang::FunctionDecl *F);

  const SourceMap &Sources;
};

/// What the file most often wraps CUDA calls in; empty if nothing.
std::string findErrorHandler(const Definitions &Defined,
                             const clang::ASTContext &Context,
                             SourceMap &Sources);

/// The macro of the project's own that the file most often states a condition
/// with; empty if there is none.
std::string findAssertionMacro(const Definitions &Defined,
                               const clang::ASTContext &Context,
                               SourceMap &Sources);

} // namespace launchlint
