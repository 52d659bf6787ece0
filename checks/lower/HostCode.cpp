#include "lower/HostCode.h"

#include "lower/SourceMap.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace launchlint {
namespace {

bool mayRunOnDevice(const FunctionDecl *F) {
  return F->isConstexpr() || F->hasAttr<CUDAGlobalAttr>() ||
         llvm::any_of(F->specific_attrs<AnnotateAttr>(),
                      [](const AnnotateAttr *Side) {
                        return Side->getAnnotation() == "device";
                      });
}

class Finder {
public:
  Finder(const ASTContext &Context, const SourceFacts &Facts)
      : Sources(Context, Facts) {}

  void visit(const Decl *D) {
    if (Sources.isSystem(D) || D->isImplicit())
      return;
    const auto *Template = dyn_cast<TemplateDecl>(D);
    const Decl *Pattern = Template && Template->getTemplatedDecl()
                              ? Template->getTemplatedDecl()
                              : D;
    if (const auto *F = dyn_cast<FunctionDecl>(Pattern))
      visitFunction(F, D->getSourceRange());
    else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(Pattern))
      for (const Decl *Member : cast<DeclContext>(Pattern)->noload_decls())
        visit(Member);
    else if (!Sources.errorWithin(D->getSourceRange()).empty())
      add(Sources.span(D->getSourceRange()));
  }

  std::vector<Stretch> Found;

private:
  void visitFunction(const FunctionDecl *F, SourceRange Whole) {
    const Stmt *Body =
        F->doesThisDeclarationHaveABody() ? F->getBody() : nullptr;
    // A kernel that does not compile would take the others with it.
    if (mayRunOnDevice(F) &&
        (!F->hasAttr<CUDAGlobalAttr>() || Sources.errorWithin(Whole).empty())) {
      if (!F->isConstexpr())
        add(insideOf(F, Body), Stretch::DeviceBody);
      return;
    }
    const SourceRange Head(Whole.getBegin(),
                           Body ? Body->getBeginLoc() : Whole.getEnd());
    if (!Sources.errorWithin(Head).empty())
      add(Sources.span(Whole));
    else if (const Span Inside = insideOf(F, Body); Inside.valid())
      add(Inside);
    else if (Body && Body->getBeginLoc().isMacroID())
      add(Sources.span(Whole), Stretch::MacroUse);
  }

  /// None if the function cannot do without it.
  Span insideOf(const FunctionDecl *F, const Stmt *Body) {
    const Span Braces = Sources.span(Body);
    return Braces.text().starts_with("{") && Braces.text().ends_with("}") &&
                   !F->getReturnType()->getContainedDeducedType()
               ? Span{Braces.File, Braces.Begin + 1, Braces.End - 1}
               : Span();
  }

  void add(const Span &Where, Stretch::Kind Is = Stretch::Host) {
    if (Where.valid())
      Found.push_back({Where.File->Path, Where.Begin, Where.End, Is});
  }

  SourceMap Sources;
};

} // namespace

std::vector<Stretch> findHostCode(const ASTContext &Context,
                                  const SourceFacts &Facts) {
  Finder Search(Context, Facts);
  for (const Decl *D : Context.getTranslationUnitDecl()->noload_decls())
    Search.visit(D);
  return std::move(Search.Found);
}

} // namespace launchlint
