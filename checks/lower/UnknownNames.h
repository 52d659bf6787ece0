// Clang drops a declaration whose type is undeclared, and then every statement
// that uses it. This gives it a stand-in for each such name instead.
#pragma once

#include "clang/Sema/ExternalSemaSource.h"
#include "llvm/ADT/SetVector.h"

namespace clang {
class Token;
} // namespace clang

namespace launchlint {

class UnknownNames : public clang::ExternalSemaSource {
public:
  /// Is told of each name that gets a stand-in.
  using Listener = std::function<void(clang::SourceLocation, llvm::StringRef)>;

  UnknownNames(clang::Sema &S, Listener Tell) : S(S), Tell(std::move(Tell)) {}

  clang::TypoCorrection
  CorrectTypo(const clang::DeclarationNameInfo &Typo, int LookupKind,
              clang::Scope *Within, clang::CXXScopeSpec *Qualifier,
              clang::CorrectionCandidateCallback &Wanted,
              clang::DeclContext *MemberOf, bool EntersContext,
              const clang::ObjCObjectPointerType *ObjC) override;

  /// An unknown type has every member that the code goes on to name.
  void noteMember(clang::IdentifierInfo &Name);

private:
  clang::NamedDecl *global(const llvm::Twine &Name) const;
  clang::NamedDecl *typeFor(llvm::StringRef Name);
  clang::NamedDecl *valueFor(const clang::DeclarationNameInfo &Name) const;
  bool namesValue(llvm::ArrayRef<clang::Token> Argument,
                  clang::Scope *Within) const;
  clang::NamedDecl *templateFor(llvm::ArrayRef<clang::Token> Arguments,
                                clang::Scope *Within) const;
  void declareIn(clang::NamespaceDecl &Outer, llvm::ArrayRef<clang::Token> Path,
                 clang::Scope *Within);

  clang::Sema &S;
  Listener Tell;
  llvm::SetVector<llvm::StringRef> Types;
  /// The base of every stand-in; null until one is used.
  clang::CXXRecordDecl *Base = nullptr;
};

} // namespace launchlint
