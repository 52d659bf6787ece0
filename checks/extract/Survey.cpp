#include "extract/Survey.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

#include "llvm/ADT/SmallPtrSet.h"

#include <set>

using namespace clang;

namespace launchlint {
namespace {

/// The variable that an lvalue is part of.
const DeclRefExpr *variableUnder(const clang::Expr *E) {
  E = E->IgnoreParens();
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && !Member->isArrow())
    return variableUnder(Member->getBase());
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return variableUnder(Subscript->getBase()->IgnoreImpCasts());
  return dyn_cast<DeclRefExpr>(E);
}

/// Visits parents before children, without recursion: generated code nests
/// deep.
template <typename Visitor> void forEachNode(const Stmt *Root, Visitor Visit) {
  llvm::SmallVector<std::pair<const Stmt *, const Stmt *>, 32> Stack{
      {Root, nullptr}};
  while (!Stack.empty()) {
    auto [S, Parent] = Stack.pop_back_val();
    if (!S || !Visit(S, Parent))
      continue;
    size_t First = Stack.size();
    for (const Stmt *Child : S->children())
      Stack.emplace_back(Child, S);
    std::reverse(Stack.begin() + First, Stack.end());
  }
}

const FunctionDecl *usedFunction(const Stmt *S) {
  const Decl *Used = nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
    Used = Reference->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(S))
    Used = Member->getMemberDecl();
  else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
    Used = Construct->getConstructor();
  else if (const auto *Lookup = dyn_cast<OverloadExpr>(S);
           Lookup && Lookup->getNumDecls() > 0)
    Used = Lookup->decls_begin()->getUnderlyingDecl();
  const FunctionDecl *F = Used ? Used->getAsFunction() : nullptr;
  return F && F->getDefinition() ? F->getDefinition() : F;
}

/// A parameter, what another object holds or tells, or the 0 of "not set yet".
/// A sum or a fraction of such values can still be anything; a product cannot.
bool isPassedOn(const clang::Expr *Value) {
  Value = Value->IgnoreParenCasts();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Value))
    return isPassedOn(Default->getExpr());
  if (const auto *List = dyn_cast<InitListExpr>(Value))
    return llvm::all_of(List->inits(), isPassedOn);
  if (const auto *Zero = dyn_cast<IntegerLiteral>(Value))
    return Zero->getValue().isZero();
  if (const auto *Asked = dyn_cast<CXXMemberCallExpr>(Value))
    return Asked->getNumArgs() == 0 && isPassedOn(Asked->getCallee());
  if (const auto *Element = dyn_cast<CXXOperatorCallExpr>(Value))
    return Element->getOperator() == OO_Subscript &&
           isPassedOn(Element->getArg(0));
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Value))
    return isPassedOn(Element->getBase());
  if (const auto *Member = dyn_cast<MemberExpr>(Value))
    return !isa<CXXThisExpr>(Member->getBase()->IgnoreImpCasts());
  if (const auto *Sum = dyn_cast<BinaryOperator>(Value)) {
    const bool ByNumber = isa<IntegerLiteral>(Sum->getRHS()->IgnoreImpCasts());
    return !isa<IntegerLiteral>(Sum->getLHS()->IgnoreImpCasts()) &&
           isPassedOn(Sum->getLHS()) &&
           (Sum->isAdditiveOp() ? ByNumber || isPassedOn(Sum->getRHS())
                                : ByNumber && Sum->getOpcode() == BO_Div);
  }
  const auto *Reference = dyn_cast<DeclRefExpr>(Value);
  return Reference && isa<ParmVarDecl>(Reference->getDecl());
}

const FunctionDecl *patternOf(const FunctionDecl *F) {
  const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
  return (Pattern ? Pattern : F)->getCanonicalDecl();
}

} // namespace

llvm::StringRef plainName(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

bool isKernel(const FunctionDecl *F) { return F->hasAttr<CUDAGlobalAttr>(); }

std::string exportedName(const FunctionDecl *F) {
  return patternOf(F)->getQualifiedNameAsString();
}

SourceLocation launchLocation(const CallExpr *Call) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Call))
    return Launch->getConfig() ? Launch->getConfig()->getCallee()->getBeginLoc()
                               : SourceLocation();
  const clang::Expr *Callee = Call->getCallee()->IgnoreParenImpCasts();
  return isLaunchFunction(plainName(usedFunction(Callee)))
             ? Callee->getExprLoc()
             : SourceLocation();
}

llvm::SmallSetVector<const VarDecl *, 8> modifiedVariables(const Stmt *S) {
  llvm::SmallSetVector<const VarDecl *, 8> Found;
  llvm::SmallPtrSet<const DeclRefExpr *, 32> OnlyRead;
  forEachNode(S, [&](const Stmt *Node, const Stmt * /*Parent*/) {
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Node);
        Cast && (Cast->getCastKind() == CK_LValueToRValue ||
                 (Cast->isGLValue() && Cast->getType().isConstQualified())))
      OnlyRead.insert(variableUnder(Cast->getSubExpr()));
    const auto *Reference = dyn_cast<DeclRefExpr>(Node);
    if (Reference && !OnlyRead.contains(Reference))
      if (const auto *V = dyn_cast<VarDecl>(Reference->getDecl());
          V && !Reference->getType().isConstant(V->getASTContext()))
        Found.insert(V->getCanonicalDecl());
    return !isa<UnaryExprOrTypeTraitExpr>(Node);
  });
  return Found;
}

Survey::Survey(ASTContext &Context, SourceMap &Sources,
               llvm::ArrayRef<std::string> ErrorHandlers)
    : Context(Context), Sources(Sources), ErrorHandlers(ErrorHandlers) {
  for (Decl *D : Context.getTranslationUnitDecl()->noload_decls())
    visit(D);
  propagate();
}

void Survey::visit(Decl *D) {
  if (!D || Sources.isSystem(D))
    return;
  if (auto *Friend = dyn_cast<FriendDecl>(D)) {
    visit(Friend->getFriendDecl());
  } else if (auto *Template = dyn_cast<FunctionTemplateDecl>(D)) {
    addFunction(Template->getTemplatedDecl());
    for (FunctionDecl *Instance : Template->specializations())
      addFunction(Instance->getDefinition());
  } else if (auto *Class = dyn_cast<ClassTemplateDecl>(D)) {
    visit(Class->getTemplatedDecl());
    if (Class->isCanonicalDecl())
      for (Decl *Instance : Class->specializations())
        visit(Instance);
  } else if (auto *F = dyn_cast<FunctionDecl>(D)) {
    addFunction(F);
  } else if (auto *V = dyn_cast<VarDecl>(D); V && V->getInit()) {
    Function Initializer;
    scan(V->getInit(), Initializer);
  } else if (auto *Scope = dyn_cast<DeclContext>(D)) {
    for (Decl *Member : Scope->noload_decls())
      visit(Member);
  }
}

void Survey::addFunction(const FunctionDecl *F) {
  if (!F || !F->doesThisDeclarationHaveABody() || !F->getBody())
    return;
  auto &Table = F->isDependentContext() ? Patterns : Functions;
  if (!Table.insert({F, {}}).second)
    return;
  Function Found;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    for (const CXXCtorInitializer *Init : Constructor->inits()) {
      if (!Constructor->isDefaulted())
        noteAssignment(Init->getMember(), Init->getInit());
      scan(Init->getInit(), Found);
    }
  scan(F->getBody(), Found);
  if (!F->isDependentContext())
    Modified.insert_range(modifiedVariables(F->getBody()));
  Table[F] = std::move(Found);
}

void Survey::noteAssignment(const FieldDecl *Member, const clang::Expr *Value) {
  if (Member && Value && !isPassedOn(Value))
    Computed.insert(Member);
}

void Survey::noteHandler(const CallExpr *Call, const Stmt *Parent) {
  const SourceManager &SM = Context.getSourceManager();
  SourceLocation At = Call->getBeginLoc();
  if (SM.isMacroArgExpansion(At) &&
      SM.getFileLoc(At) != SM.getExpansionLoc(At)) {
    // Only a macro whose one argument is this call will take ours.
    Span Use = Sources.span(SourceRange(SM.getExpansionRange(At).getAsRange()));
    auto [Name, Argument] = Use.text().split('(');
    if (Argument.drop_back(Argument.empty() ? 0 : 1).trim() ==
            Sources.span(Call).text() &&
        !Sources.facts().JumpingMacros.contains(Name.trim()))
      ++HandlerUses[Name.trim().str()];
  } else if (const auto *Outer = dyn_cast_or_null<CallExpr>(Parent);
             Outer && At.isFileID() && Outer->getNumArgs() == 1 &&
             Outer->getType()->isVoidType() &&
             !plainName(Outer->getDirectCallee()).empty()) {
    ++HandlerUses[Outer->getDirectCallee()->getQualifiedNameAsString()];
  }
}

void Survey::scan(const Stmt *S, Function &Into) {
  forEachNode(S, [&](const Stmt *Node, const Stmt *Parent) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(Node)) {
      addFunction(Lambda->getCallOperator());
      Into.Uses[Lambda->getCallOperator()] = Lambda->getBeginLoc();
      if (FunctionTemplateDecl *Generic = Lambda->getDependentCallOperator())
        for (const FunctionDecl *Instance : Generic->specializations()) {
          addFunction(Instance);
          Into.Uses[Instance] = Lambda->getBeginLoc();
        }
      return false;
    }
    if (const auto *Declarations = dyn_cast<DeclStmt>(Node))
      for (Decl *D : Declarations->decls())
        if (isa<CXXRecordDecl>(D))
          visit(D);
    if (const FunctionDecl *Used = usedFunction(Node)) {
      Into.Uses.try_emplace(Used, Node->getBeginLoc())
          .first->second.setEnd(Node->getBeginLoc());
      Into.RaisesSharedLimit |= plainName(Used) == "cudaFuncSetAttribute";
    }
    if (const auto *Assign = dyn_cast<BinaryOperator>(Node);
        Assign && Assign->isAssignmentOp())
      if (const auto *Member = dyn_cast<MemberExpr>(Assign->getLHS());
          Member && isa<CXXThisExpr>(Member->getBase()->IgnoreImpCasts()))
        noteAssignment(dyn_cast<FieldDecl>(Member->getMemberDecl()),
                       Assign->getRHS());
    if (const auto *Call = dyn_cast<CallExpr>(Node)) {
      if (SourceLocation At = launchLocation(Call); At.isValid())
        Into.Launches.push_back(At);
      else if (plainName(Call->getType()->getAsEnumDecl()) == "cudaError")
        noteHandler(Call, Parent);
    }
    return true;
  });
}

void Survey::propagate() {
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (auto *Table : {&Functions, &Patterns})
      for (auto &[F, Info] : *Table) {
        bool Reaches = !Info.Launches.empty(), Checks = false;
        for (const FunctionDecl *Used : llvm::make_first_range(Info.Uses)) {
          if (isKernel(Used) || Used == F)
            continue;
          Reaches |= reachesLaunch(Used);
          Checks |= checksErrors(Used);
          if (auto Callee = Table->find(Used); Callee != Table->end()) {
            Function &Called = Callee->second;
            const bool Checked = Info.ChecksErrors || Info.CallerChecks;
            Changed |= Checked && !Called.CallerChecks;
            Called.HasCaller = true;
            Called.CallerChecks |= Checked;
          }
        }
        Changed |= Reaches != Info.ReachesLaunch || Checks != Info.ChecksErrors;
        Info.ReachesLaunch = Reaches;
        Info.ChecksErrors = Checks;
      }
  }
}

const Survey::Function *Survey::find(const FunctionDecl *F) const {
  if (F && F->getDefinition())
    F = F->getDefinition();
  for (const auto *Table : {&Functions, &Patterns})
    if (auto Found = Table->find(F); Found != Table->end())
      return &Found->second;
  return nullptr;
}

bool Survey::reachesLaunch(const FunctionDecl *F) const {
  const Function *Info = find(F);
  return Info && Info->ReachesLaunch;
}

bool Survey::checksErrors(const FunctionDecl *F) const {
  const Function *Info = find(F);
  return (Info && Info->ChecksErrors) || fetchesLastError(plainName(F)) ||
         llvm::is_contained(ErrorHandlers, plainName(F));
}

bool Survey::onlyChecks(const Stmt *S) const {
  bool Checks = false, Launches = false;
  forEachNode(S, [&](const Stmt *Node, const Stmt * /*Parent*/) {
    const FunctionDecl *Used = usedFunction(Node);
    Checks |= Used && checksErrors(Used);
    Launches |= isa<CUDAKernelCallExpr>(Node) || (Used && reachesLaunch(Used));
    return !Launches;
  });
  return Checks && !Launches;
}

std::vector<FunctionTemplateDecl *> Survey::unusedTemplates() const {
  std::vector<FunctionTemplateDecl *> Unused;
  for (const auto &[F, Info] : Patterns)
    if (FunctionTemplateDecl *Template = F->getDescribedFunctionTemplate();
        Template && Info.ReachesLaunch && !Info.HasCaller &&
        Template->specializations().empty() &&
        !F->getDeclContext()->isDependentContext())
      Unused.push_back(Template);
  return Unused;
}

bool Survey::isInTemplate(SourceLocation Launch) const {
  return llvm::any_of(Patterns, [&](const auto &Pattern) {
    return llvm::is_contained(Pattern.second.Launches, Launch);
  });
}

bool Survey::mayOptInElsewhere(const FunctionDecl *Entry,
                               const FunctionDecl *Kernel) const {
  llvm::SetVector<const FunctionDecl *> Called;
  Called.insert(Entry);
  for (size_t Done = 0; Done < Called.size(); ++Done)
    if (const Function *Info = find(Called[Done]))
      Called.insert_range(llvm::make_first_range(Info->Uses));
  return llvm::any_of(Functions, [&](const auto &Other) {
    if (!Other.second.RaisesSharedLimit || Called.contains(Other.first))
      return false;
    auto Used = llvm::make_first_range(Other.second.Uses);
    return !Kernel || llvm::none_of(Used, isKernel) ||
           llvm::any_of(Used, [&](const FunctionDecl *F) {
             return patternOf(F) == patternOf(Kernel);
           });
  });
}

std::string Survey::errorHandler() const {
  auto Most = llvm::max_element(HandlerUses, llvm::less_second());
  return Most == HandlerUses.end() ? "" : Most->first;
}

std::vector<CallEdge> Survey::calls() const {
  const SourceManager &SM = Context.getSourceManager();
  std::set<CallEdge> Edges;
  for (const auto &[F, Info] : Functions) {
    if (!Info.ReachesLaunch && !SM.isInMainFile(F->getLocation()))
      continue;
    SourceLocation LastCheck;
    for (auto [Used, At] : Info.Uses)
      if (checksErrors(Used) && !reachesLaunch(Used))
        LastCheck = std::max(LastCheck, SM.getExpansionLoc(At.getEnd()));
    // One checked call shows a bad launch; repeats for timing need no more.
    for (auto [Used, At] : Info.Uses)
      if (!Sources.isSystem(Used) && !isKernel(Used) &&
          (SM.isInMainFile(Used->getLocation()) || !Used->isInlined()))
        Edges.insert({exportedName(F), exportedName(Used),
                      SM.getExpansionLoc(At.getBegin()) < LastCheck});
  }
  return {Edges.begin(), Edges.end()};
}

} // namespace launchlint
