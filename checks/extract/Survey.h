// One pass over the user's functions, for what evaluation needs to know ahead:
// who calls whom, which functions lead to a launch, and what is ever modified.
#pragma once

#include "extract/SourceMap.h"
#include "model/Finding.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace launchlint {

/// Variables that \p S may modify, by assignment or through an alias.
llvm::SmallSetVector<const clang::VarDecl *, 8>
modifiedVariables(const clang::Stmt *S);

/// Where the lexer saw this launch; invalid if the call is none.
clang::SourceLocation launchLocation(const clang::CallExpr *Call);
llvm::StringRef plainName(const clang::NamedDecl *D);
bool isKernel(const clang::FunctionDecl *F);

class Survey {
public:
  struct Function {
    /// Everything that it refers to, from the first reference to the last.
    llvm::MapVector<const clang::FunctionDecl *, clang::SourceRange> Uses;
    llvm::SmallVector<clang::SourceLocation, 1> Launches;
    bool HasCaller = false, ReachesLaunch = false, ChecksErrors = false;
    bool CallerChecks = false, RaisesSharedLimit = false;
  };

  Survey(clang::ASTContext &Context, SourceMap &Sources,
         llvm::ArrayRef<std::string> ErrorHandlers);

  /// By definition, in source order.
  const llvm::MapVector<const clang::FunctionDecl *, Function> &
  functions() const {
    return Functions;
  }
  /// Function templates that launch or call one that does, and that nothing
  /// instantiates or calls.
  std::vector<clang::FunctionTemplateDecl *> unusedTemplates() const;
  bool isInTemplate(clang::SourceLocation Launch) const;

  bool reachesLaunch(const clang::FunctionDecl *F) const;
  bool checksErrors(const clang::FunctionDecl *F) const;
  /// Checks the last error somewhere and launches nothing.
  bool onlyChecks(const clang::Stmt *S) const;
  bool isModified(const clang::VarDecl *V) const {
    return Modified.contains(V->getCanonicalDecl());
  }
  /// Some code computes the member's value, rather than pass one on.
  bool isComputed(const clang::FieldDecl *F) const {
    return Computed.contains(F);
  }
  /// Code that \p Entry does not call may raise the kernel's shared memory.
  bool mayOptInElsewhere(const clang::FunctionDecl *Entry,
                         const clang::FunctionDecl *Kernel) const;
  /// What the file most often wraps CUDA calls in; empty if nothing.
  std::string errorHandler() const;
  std::vector<CallEdge> calls() const;

private:
  void visit(clang::Decl *D);
  void addFunction(const clang::FunctionDecl *F);
  void scan(const clang::Stmt *S, Function &Into);
  void noteHandler(const clang::CallExpr *Call, const clang::Stmt *Parent);
  void noteAssignment(const clang::FieldDecl *Member, const clang::Expr *Value);
  void propagate();
  const Function *find(const clang::FunctionDecl *F) const;

  clang::ASTContext &Context;
  SourceMap &Sources;
  llvm::ArrayRef<std::string> ErrorHandlers;
  llvm::MapVector<const clang::FunctionDecl *, Function> Functions;
  /// Templates as written, before instantiation.
  llvm::MapVector<const clang::FunctionDecl *, Function> Patterns;
  llvm::DenseSet<const clang::VarDecl *> Modified;
  llvm::DenseSet<const clang::FieldDecl *> Computed;
  std::map<std::string, int> HandlerUses;
};

/// The name by which other files know a function.
std::string exportedName(const clang::FunctionDecl *F);

} // namespace launchlint
