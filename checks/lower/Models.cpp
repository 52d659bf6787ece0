#include "lower/Models.h"

#include "lower/Names.h"

#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/ScopeExit.h"

using namespace clang;

namespace launchlint {
namespace {

NamespaceDecl *namespaceIn(const DeclContext *Outer, StringRef Name) {
  return Outer ? Outer->lookup(&Outer->getParentASTContext().Idents.get(Name))
                     .find_first<NamespaceDecl>()
               : nullptr;
}

/// A project may wrap its copy of CUB in a namespace.
StringRef withoutWrapper(StringRef Name) {
  const size_t At = Name.find("::cub::");
  return At == StringRef::npos || Name.starts_with("__models")
             ? Name
             : Name.drop_front(At + 2);
}

TemplateArgumentListInfo argumentsFor(Sema &S, const clang::Expr *E,
                                      const TemplateArgumentList *Own) {
  const SourceLocation At = E->getExprLoc();
  TemplateArgumentListInfo Given(At, At);
  Given.addArgument(
      S.getTrivialTemplateArgumentLoc(TemplateArgument(E->getType()), {}, At));
  for (const TemplateArgument &Each :
       Own ? Own->asArray() : ArrayRef<TemplateArgument>())
    if (Each.getKind() == TemplateArgument::Integral)
      Given.addArgument(S.getTrivialTemplateArgumentLoc(
          TemplateArgument(
              S.Context,
              llvm::APSInt::get(Each.getAsIntegral().tryExtValue().value_or(0)),
              S.Context.LongTy),
          {}, At));
  return Given;
}

clang::Expr *callIn(Sema &S, NamespaceDecl *Home, StringRef Name,
                    const TemplateArgumentListInfo &Given,
                    MutableArrayRef<clang::Expr *> Arguments) {
  const SourceLocation At = Given.getLAngleLoc();
  LookupResult Found(S, &S.Context.Idents.get(Name), At,
                     Sema::LookupOrdinaryName);
  if (!Home || !S.LookupQualifiedName(Found, Home) ||
      !isa<FunctionTemplateDecl>(Found.getRepresentativeDecl()))
    return nullptr;
  const ExprResult Callee = S.BuildTemplateIdExpr(
      CXXScopeSpec(), {}, Found, /*RequiresADL=*/false, &Given);
  const ExprResult Call =
      Callee.isUsable()
          ? S.BuildCallExpr(nullptr, Callee.get(), At, Arguments, At)
          : ExprError();
  auto *Made = dyn_cast_or_null<CallExpr>(
      Call.isUsable() ? Call.get()->IgnoreImplicit() : nullptr);
  if (!Made || Made->containsErrors() || !Made->getDirectCallee())
    return nullptr;
  S.InstantiateFunctionDefinition(At, Made->getDirectCallee(),
                                  /*Recursive=*/true);
  S.PerformPendingInstantiations();
  const Stmt *Body = Made->getDirectCallee()->getBody();
  return Body && !Made->getDirectCallee()->isInvalidDecl() ? Made : nullptr;
}

/// `thread_block::sync()` has no object, but its model is chosen by one.
clang::Expr *absentObject(Sema &S, const CXXRecordDecl *Class,
                          SourceLocation At) {
  ASTContext &Context = S.Context;
  return S
      .CreateBuiltinUnaryOp(At, UO_Deref,
                            new (Context)
                                ImplicitValueInitExpr(Context.getPointerType(
                                    Context.getCanonicalTagType(Class))))
      .get();
}

} // namespace

bool isModel(const FunctionDecl *F) {
  for (const DeclContext *In = F->getDeclContext(); In; In = In->getParent())
    if (plainName(dyn_cast<NamespaceDecl>(In)) == "__models")
      return true;
  return false;
}

const clang::Expr *objectOf(const CallExpr *Call) {
  const auto *Member =
      dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParenImpCasts());
  const clang::Expr *Object = nullptr;
  if (!isa_and_present<CXXMethodDecl>(Call->getDirectCallee()))
    return nullptr;
  if (Member)
    Object = Member->getBase();
  else if (isa<CXXOperatorCallExpr>(Call) && Call->getNumArgs() > 0)
    Object = Call->getArg(0);
  while (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Object)) {
    if (!llvm::is_contained(
            {CK_NoOp, CK_DerivedToBase, CK_UncheckedDerivedToBase},
            Cast->getCastKind()))
      break;
    Object = Cast->getSubExpr();
  }
  return Object;
}

std::string intrinsicName(const FunctionDecl *F, const CXXRecordDecl *Class) {
  return withoutWrapper(Class ? qualifiedName(Class) + "::" + ownName(F)
                              : qualifiedName(F))
      .str();
}

const clang::Expr *modelOf(Sema &S, const clang::Expr *E) {
  const auto *Call = dyn_cast<CallExpr>(E);
  const auto *Built = dyn_cast<CXXConstructExpr>(E);
  const FunctionDecl *F =
      Call ? Call->getDirectCallee() : Built->getConstructor();
  if (!F ||
      !F->getDeclContext()->getEnclosingNamespaceContext()->isNamespace() ||
      F->isTrivial() || !E->isPRValue() || E->containsErrors())
    return nullptr;
  const std::string Name = intrinsicName(F, nullptr);
  NamespaceDecl *Library =
      namespaceIn(namespaceIn(S.Context.getTranslationUnitDecl(), "__models"),
                  StringRef(Name).split("::").first);
  if (!Library)
    return nullptr;

  // An error in this made-up call is none of the user's.
  S.getDiagnostics().setSuppressAllDiagnostics(true);
  const llvm::scope_exit Restore(
      [&] { S.getDiagnostics().setSuppressAllDiagnostics(false); });
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  const CXXRecordDecl *Class = Method ? Method->getParent() : nullptr;
  llvm::SmallVector<clang::Expr *> Arguments;
  if (Call && Method) {
    auto *Object = const_cast<clang::Expr *>(objectOf(Call));
    if (!Object)
      Object = absentObject(S, Class, E->getExprLoc());
    else if (Object->getType()->isPointerType())
      Object = S.CreateBuiltinUnaryOp(E->getExprLoc(), UO_Deref, Object).get();
    if (!Object || isa<CXXOperatorCallExpr>(Call))
      return nullptr;
    Class = Object->getType()->getAsCXXRecordDecl();
    Arguments.push_back(Object);
  }
  for (const clang::Expr *Each :
       Call ? ArrayRef(Call->getArgs(), Call->getNumArgs())
            : ArrayRef(Built->getArgs(), Built->getNumArgs()))
    if (!Each->isDefaultArgument())
      Arguments.push_back(const_cast<clang::Expr *>(Each));

  const auto *Instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  const TemplateArgumentListInfo Given =
      argumentsFor(S, E,
                   Instance ? &Instance->getTemplateArgs()
                            : F->getTemplateSpecializationArgs());
  const StringRef Own =
      Built || isa<CXXConversionDecl>(F) ? "construct" : plainName(F);
  if (const clang::Expr *Made =
          Class ? callIn(S, namespaceIn(Library, plainName(Class)), Own, Given,
                         Arguments)
                : nullptr)
    return Made;
  return callIn(S, Library, Own, Given, Arguments);
}

} // namespace launchlint
