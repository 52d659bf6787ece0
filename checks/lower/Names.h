// What declarations are called: by people, by library tables and by the linker.
#pragma once

#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"

namespace launchlint {

/// Empty for what has no identifier, such as an operator.
llvm::StringRef plainName(const clang::NamedDecl *D);
/// Without its scope and template arguments.
std::string ownName(const clang::NamedDecl *D);
/// Without template arguments and the namespaces that only carry a version.
std::string qualifiedName(const clang::NamedDecl *D);
/// Clang's USR; empty if it has none.
std::string symbolOf(const clang::Decl *D);
/// The lambdas of one function all have one symbol, and so have the instances
/// of a template for them.
bool isAmbiguous(llvm::StringRef Symbol);

bool hasAnnotation(const clang::Decl *D, llvm::StringRef Name);

/// The function that \p S names, or the first of those that it might.
const clang::FunctionDecl *functionNamedBy(const clang::Stmt *S);
/// Where the lexer saw this launch; invalid if the call is none.
clang::SourceLocation launchLocation(const clang::CallExpr *Call);

/// Whether it is, or belongs to, what stands in for an undeclared name.
bool isStandIn(const clang::Decl *D);
/// Whether the body of this function of an installed library is worth reading.
/// Libraries with a table in checks/library are known by name instead.
bool isFollowedInLibrary(const clang::FunctionDecl *F);

} // namespace launchlint
