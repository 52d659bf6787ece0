#include "lower/Templates.h"

#include "lower/Names.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace launchlint {
namespace {

/// Instantiates a template that nothing uses, so that its launches are seen.
/// Only types are invented: a made-up size would give made-up findings.
const FunctionDecl *instantiateForTrial(Sema &S,
                                        FunctionTemplateDecl *Template) {
  ASTContext &Context = S.getASTContext();
  llvm::SmallVector<TemplateArgument> Arguments;
  for (const NamedDecl *Parameter : *Template->getTemplateParameters()) {
    if (!isa<TemplateTypeParmDecl>(Parameter) || Parameter->isParameterPack())
      return nullptr;
    // One that is only ever a parameter's whole type is likely an index.
    const FunctionDecl *Pattern = Template->getTemplatedDecl();
    auto Uses = [&](bool Pointer) {
      return llvm::any_of(Pattern->parameters(), [&](const ParmVarDecl *V) {
        const QualType Type = V->getType();
        const auto *Named =
            (Pointer && Type->isPointerType() ? Type->getPointeeType() : Type)
                ->getAs<TemplateTypeParmType>();
        return Named && Type->isPointerType() == Pointer &&
               Named->getIndex() == Arguments.size();
      });
    };
    const bool IsForwarded =
        llvm::any_of(Pattern->parameters(), [&](const ParmVarDecl *V) {
          const auto *Named =
              V->getType().getNonReferenceType()->getAs<TemplateTypeParmType>();
          return V->getType()->isRValueReferenceType() && Named &&
                 Named->getIndex() == Arguments.size();
        });
    // As in `F &&body`, that is likely to be called.
    if (const auto *StandIn =
            Context.getTranslationUnitDecl()
                ->lookup(&Context.Idents.get("__launchlint_type_0"))
                .find_first<TypedefNameDecl>();
        IsForwarded && StandIn)
      Arguments.emplace_back(StandIn->getUnderlyingType().getCanonicalType());
    else
      Arguments.emplace_back(Uses(false) && !Uses(true) ? Context.IntTy
                                                        : Context.FloatTy);
  }
  const SourceLocation At = Template->getLocation();
  FunctionDecl *Instance = S.InstantiateFunctionDeclaration(
      Template, TemplateArgumentList::CreateCopy(Context, Arguments), At);
  if (Instance) {
    S.InstantiateFunctionDefinition(At, Instance, /*Recursive=*/true);
    S.PerformPendingInstantiations();
  }
  return Instance;
}

llvm::StringRef calledName(const Stmt *S) {
  DeclarationName Name;
  if (const auto *Lookup = dyn_cast<OverloadExpr>(S))
    Name = Lookup->getName();
  else if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(S))
    Name = Member->getMember();
  else if (const auto *Scoped = dyn_cast<DependentScopeDeclRefExpr>(S))
    Name = Scoped->getDeclName();
  else
    return plainName(functionNamedBy(S));
  return Name.isIdentifier() && Name ? Name.getAsIdentifierInfo()->getName()
                                     : "";
}

llvm::DenseSet<const FunctionDecl *>
instantiatedPatterns(const Definitions &Defined) {
  llvm::DenseSet<const FunctionDecl *> Instantiated;
  for (const FunctionDecl *F : Defined.Functions)
    if (const FunctionDecl *From = F->getTemplateInstantiationPattern())
      Instantiated.insert(From);
  return Instantiated;
}

} // namespace

Templates::Templates(const Definitions &Defined) {
  const auto Instantiated = instantiatedPatterns(Defined);
  for (const FunctionDecl *F : Defined.Patterns) {
    Pattern &Own = Patterns[F];
    forEachNode(F->getBody(), [&](const Stmt *Node, const Stmt * /*Parent*/) {
      if (const FunctionDecl *Used = functionNamedBy(Node);
          Used && Used != F && !Used->hasAttr<CUDAGlobalAttr>())
        Own.Uses.insert(Used);
      if (const llvm::StringRef Name = calledName(Node); !Name.empty())
        Own.Names.insert(Name);
      if (const auto *Call = dyn_cast<CallExpr>(Node))
        if (const SourceLocation At = launchLocation(Call); At.isValid())
          Own.Launches.push_back(At);
    });
    Own.ReachesLaunch = !Own.Launches.empty();
    Own.ReachesUnseenLaunch = Own.ReachesLaunch && !Instantiated.contains(F);
  }
  for (bool Grew = true; Grew;) {
    Grew = false;
    for (Pattern &Caller : llvm::make_second_range(Patterns))
      for (const FunctionDecl *Used : Caller.Uses)
        if (auto *Callee = Patterns.find(Used); Callee != Patterns.end()) {
          Callee->second.HasCaller = true;
          for (const auto Reaches :
               {&Pattern::ReachesLaunch, &Pattern::ReachesUnseenLaunch})
            Grew |= Callee->second.*Reaches &&
                    !std::exchange(Caller.*Reaches, true);
        }
  }
}

std::vector<const FunctionDecl *> Templates::instantiateUnused(Sema &S) const {
  std::vector<FunctionTemplateDecl *> Unused;
  for (const auto &[F, Info] : Patterns)
    if (FunctionTemplateDecl *Template = F->getDescribedFunctionTemplate();
        Template && Info.ReachesLaunch && !Info.HasCaller &&
        (Info.ReachesUnseenLaunch ||
         S.getSourceManager().isInMainFile(F->getLocation())) &&
        Template->specializations().empty() &&
        !F->getDeclContext()->isDependentContext())
      Unused.push_back(Template);
  std::vector<const FunctionDecl *> Instances;
  for (FunctionTemplateDecl *Template : Unused)
    if (const FunctionDecl *Instance = instantiateForTrial(S, Template))
      Instances.push_back(Instance);
  return Instances;
}

bool Templates::holdsLaunch(SourceLocation At) const {
  return llvm::any_of(llvm::make_second_range(Patterns), [&](const Pattern &P) {
    return llvm::is_contained(P.Launches, At);
  });
}

std::vector<ir::Template>
Templates::withoutInstances(const Definitions &Defined,
                            SourceMap &Sources) const {
  const auto Instantiated = instantiatedPatterns(Defined);
  std::vector<ir::Template> Left;
  for (const auto &[F, Info] : Patterns)
    if (!Instantiated.contains(F) && !Info.Names.empty())
      Left.push_back({ownName(F),
                      Sources.span(F->getSourceRange()),
                      {Info.Names.begin(), Info.Names.end()}});
  return Left;
}

} // namespace launchlint
