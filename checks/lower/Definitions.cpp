#include "lower/Definitions.h"

#include "lower/Names.h"

#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace launchlint {
namespace {

/// The name of the macro whose own text has \p Node, if that is a variable or a
/// member of the function around it. Such a macro fits in no other function.
std::string macroNeedingLocal(const Stmt *Node, const SourceManager &SM,
                              SourceMap &Sources) {
  const SourceLocation At = Node->getBeginLoc(), Use = SM.getExpansionLoc(At);
  if (At.isFileID() || SM.getFileLoc(At) != Use)
    return "";
  const auto *Reference = dyn_cast<DeclRefExpr>(Node);
  const auto *V = Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
  const bool IsOuter = V && V->isLocalVarDeclOrParm() &&
                       SM.getExpansionLoc(V->getLocation()) != Use;
  return IsOuter || isa<CXXThisExpr>(Node)
             ? Sources.span(SourceRange(Use)).text().str()
             : "";
}

/// The macro or function that takes this call's status as its one argument.
std::string handlerOf(const CallExpr *Call, const Stmt *Parent,
                      const SourceManager &SM, SourceMap &Sources) {
  const SourceLocation At = Call->getBeginLoc();
  if (SM.isMacroArgExpansion(At) &&
      SM.getFileLoc(At) != SM.getExpansionLoc(At)) {
    const Span Use = Sources.span(SM.getExpansionRange(At).getAsRange());
    auto [Name, Argument] = Use.text().split('(');
    const bool Fits = Argument.drop_back(Argument.empty() ? 0 : 1).trim() ==
                          Sources.span(Call).text() &&
                      !Sources.facts().JumpingMacros.contains(Name.trim());
    return Fits ? Name.trim().str() : "";
  }
  const auto *Outer = dyn_cast_or_null<CallExpr>(Parent);
  if (Outer && At.isFileID() && Outer->getNumArgs() == 1 &&
      Outer->getType()->isVoidType() &&
      !plainName(Outer->getDirectCallee()).empty())
    return Outer->getDirectCallee()->getQualifiedNameAsString();
  return "";
}

/// The macro that this is all of, as in `if (!(condition)) abort();`.
std::string assertionOf(const IfStmt *Test, const SourceManager &SM,
                        SourceMap &Sources) {
  const clang::Expr *Condition =
      Test->getCond() ? Test->getCond()->IgnoreParenImpCasts() : nullptr;
  if (const auto *Hint = dyn_cast_or_null<CallExpr>(Condition);
      Hint && Hint->getBuiltinCallee() != 0 && Hint->getNumArgs() > 0)
    Condition = Hint->getArg(0)->IgnoreParenImpCasts();
  const auto *Not = dyn_cast_or_null<UnaryOperator>(Condition);
  if (Test->getIfLoc().isFileID() || !Not || Not->getOpcode() != UO_LNot)
    return "";
  bool Stops = false;
  forEachNode(Test->getThen(), [&](const Stmt *Node, const Stmt * /*Parent*/) {
    const auto *Call = dyn_cast<CallExpr>(Node);
    Stops |= isa<CXXThrowExpr>(Node) || (Call && Call->getDirectCallee() &&
                                         Call->getDirectCallee()->isNoReturn());
  });
  const auto [Name, Argument] =
      Sources.span(SM.getExpansionRange(Test->getIfLoc()).getAsRange())
          .text()
          .split('(');
  const clang::Expr *Stated = Not->getSubExpr()->IgnoreParenImpCasts();
  return Stops && !Argument.empty() && Stated->getType()->isBooleanType() &&
                 Argument.drop_back().trim() == Sources.span(Stated).text()
             ? Name.trim().str()
             : "";
}

/// The name that \p NameAt gives most often, of those that fit in any function.
std::string
mostUsed(const Definitions &Defined, const SourceManager &SM,
         SourceMap &Sources,
         llvm::function_ref<std::string(const Stmt *, const Stmt *)> NameAt) {
  std::map<std::string, int> Uses;

  for (const auto *All : {&Defined.Functions, &Defined.Patterns})
    for (const FunctionDecl *F : *All)
      forEachNode(F->getBody(), [&](const Stmt *Node, const Stmt *Parent) {
        if (const std::string Name = NameAt(Node, Parent); !Name.empty())
          ++Uses[Name];
      });
  llvm::StringSet<> Unfit;
  for (const auto *All : {&Defined.Functions, &Defined.Patterns})
    for (const FunctionDecl *F : Uses.empty()
                                     ? llvm::ArrayRef<const FunctionDecl *>()
                                     : All->getArrayRef())
      forEachNode(F->getBody(), [&](const Stmt *Node, const Stmt * /*Parent*/) {
        if (isa<DeclRefExpr, CXXThisExpr>(Node))
          Unfit.insert(macroNeedingLocal(Node, SM, Sources));
      });
  std::erase_if(Uses,
                [&](const auto &Entry) { return Unfit.contains(Entry.first); });
  const auto Most = llvm::max_element(Uses, llvm::less_second());
  return Most == Uses.end() ? "" : Most->first;
}

/// A header without launches may have been precompiled, which loses the order
/// in which its templates were instantiated. Those go by name either way.
auto instancesOf(const auto &Template, const SourceFacts &Facts) {
  auto Instances = llvm::to_vector(Template.specializations());
  const ASTContext &Context = Template.getASTContext();
  const SourceManager &SM = Context.getSourceManager();
  auto FileOf = [&](SourceLocation At) {
    return SM.getFileID(SM.getExpansionLoc(At));
  };
  const FileID Home = FileOf(Template.getCanonicalDecl()->getLocation());
  if (Instances.size() < 2 || Home == SM.getMainFileID() ||
      llvm::any_of(Facts.Launches, [&](const LexedLaunch &Each) {
        return FileOf(Each.At) == Home;
      }))
    return Instances;
  llvm::DenseMap<const Decl *, std::string> Names;
  for (const NamedDecl *Each : Instances)
    Names[Each] = symbolOf(Each);
  llvm::sort(Instances,
             [&](const Decl *A, const Decl *B) { return Names[A] < Names[B]; });
  return Instances;
}

} // namespace

void forEachNode(const Stmt *Root,
                 llvm::function_ref<void(const Stmt *, const Stmt *)> Visit) {
  llvm::SmallVector<std::pair<const Stmt *, const Stmt *>, 32> Stack{
      {Root, nullptr}};
  while (!Stack.empty()) {
    auto [S, Parent] = Stack.pop_back_val();
    if (!S)
      continue;
    Visit(S, Parent);
    const size_t First = Stack.size();
    for (const Stmt *Child : S->children())
      Stack.emplace_back(Child, S);
    std::reverse(Stack.begin() + First, Stack.end());
  }
}

Definitions::Definitions(const ASTContext &Context, const SourceMap &Sources)
    : Sources(Sources) {
  for (const Decl *D : Sources.facts().PrecompiledDecls)
    visit(D);
  for (const Decl *D : Context.getTranslationUnitDecl()->noload_decls())
    if (!D->isFromASTFile())
      visit(D);
}

void Definitions::visit(const Decl *D) {
  if (!D || Sources.isSystem(D))
    return;
  if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
    visit(Friend->getFriendDecl());
  } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D)) {
    add(Template->getTemplatedDecl());
    for (const FunctionDecl *Instance : instancesOf(*Template, Sources.facts()))
      add(Instance->getDefinition());
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(D)) {
    visit(Class->getTemplatedDecl());
    if (Class->isCanonicalDecl())
      for (const Decl *Instance : instancesOf(*Class, Sources.facts()))
        visit(Instance);
  } else if (const auto *F = dyn_cast<FunctionDecl>(D)) {
    add(F);
  } else if (const auto *V = dyn_cast<VarDecl>(D)) {
    if (V->getInit() && !V->isInvalidDecl() && !V->isTemplated() &&
        (V->isExternallyVisible() || !V->getType()->isArithmeticType()) &&
        !V->isInline())
      Variables.push_back(V);
  } else if (const auto *Scope = dyn_cast<DeclContext>(D)) {
    for (const Decl *Member : Scope->decls())
      visit(Member);
  }
}

void Definitions::add(const FunctionDecl *F) {
  if (F && F->doesThisDeclarationHaveABody() && F->getBody())
    (F->isDependentContext() ? Patterns : Functions).insert(F);
}

std::string findErrorHandler(const Definitions &Defined,
                             const ASTContext &Context, SourceMap &Sources) {
  const SourceManager &SM = Context.getSourceManager();
  return mostUsed(
      Defined, SM, Sources, [&](const Stmt *Node, const Stmt *Parent) {
        const auto *Call = dyn_cast<CallExpr>(Node);
        return Call && launchLocation(Call).isInvalid() &&
                       plainName(Call->getType()->getAsEnumDecl()) ==
                           "cudaError"
                   ? handlerOf(Call, Parent, SM, Sources)
                   : "";
      });
}

std::string findAssertionMacro(const Definitions &Defined,
                               const ASTContext &Context, SourceMap &Sources) {
  const SourceManager &SM = Context.getSourceManager();
  return mostUsed(Defined, SM, Sources,
                  [&](const Stmt *Node, const Stmt * /*Parent*/) {
                    const auto *Test = dyn_cast<IfStmt>(Node);
                    return Test ? assertionOf(Test, SM, Sources) : "";
                  });
}

} // namespace launchlint
