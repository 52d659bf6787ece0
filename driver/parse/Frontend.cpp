#include "parse/Frontend.h"

#include "lower/Lower.h"
#include "parse/ClangSetup.h"
#include "parse/SourceOverlay.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTReader.h"

using namespace clang;

namespace launchlint {
namespace {

bool isReachedByTemplate(const Decl *D) {
  const auto *F = dyn_cast<FunctionDecl>(D);
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D);
  return D->getDescribedTemplate() || (F && F->isTemplateInstantiation()) ||
         (Class && !Class->isExplicitInstantiationOrSpecialization());
}

/// Those of the last precompiled file. Listing all would load every library.
std::vector<const Decl *> precompiledProjectDecls(ASTReader &Reader) {
  const SourceManager &SM = Reader.getSourceManager();
  std::vector<const Decl *> Found;
  for (const Decl *D : Reader.getModuleFileLevelDecls(
           Reader.getModuleManager().getPrimaryModule()))
    if (D->getLexicalDeclContext()->isTranslationUnit() &&
        !isReachedByTemplate(D) &&
        !SM.isInSystemHeader(SM.getExpansionLoc(D->getLocation())))
      Found.push_back(D);
  llvm::sort(Found, [&](const Decl *A, const Decl *B) {
    return SM.isBeforeInTranslationUnit(A->getLocation(), B->getLocation());
  });
  return Found;
}

class LoweringAction : public ASTFrontendAction {
public:
  LoweringAction(const Job &Unit, Side Pass, const Preamble *Start,
                 SourceFacts &Facts, Parse &Result)
      : Unit(Unit), Pass(Pass), Start(Start), Facts(Facts), Result(Result) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef /*File*/) override {
    return watchProject(Compiler.getPreprocessor(), Unit, Facts, Result,
                        [this](Sema &S) { finish(S); });
  }

  void finish(Sema &S) {
    for (const SourceError &Error : Facts.Errors) {
      Result.Errors.push_back(asUtf8(
          Error.At.printToString(S.getSourceManager()) + ": " + Error.Message));
      if (!Error.Undeclared.empty())
        Result.Undeclared.insert(Error.Undeclared);
    }
    for (const Decl *Each : S.Context.getTranslationUnitDecl()->noload_decls())
      if (const auto *F = dyn_cast<FunctionDecl>(Each);
          F && F->getIdentifier() && F->isFirstDecl() &&
          F->doesThisDeclarationHaveABody() && F->isExternallyVisible() &&
          !F->isMain() && !F->isInlined() && !F->hasAttr<CUDAGlobalAttr>() &&
          S.getSourceManager().isInMainFile(F->getLocation()))
        Result.Unannounced.insert(F->getName().str());
    if (Start)
      Facts.PrecompiledDecls =
          precompiledProjectDecls(*getCompilerInstance().getASTReader());
    if (Unit.SeeksHostCode)
      Result.HostCode = findHostCode(S.Context, Facts);
    Lowering Done = lower(S, Facts);
    Result.Module = std::move(Done.Module);
    Result.HostCodeDiffers =
        (Done.HostCodeDiffers || (Start && Start->Notes.HostCodeDiffers)) &&
        !Unit.IsHostOnly;
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    if (!Start)
      PP.setPredefines(PP.getPredefines() + filePreamble(Unit, Pass));
    ASTFrontendAction::ExecuteAction();
  }

  const Job &Unit;
  Side Pass;
  const Preamble *Start;
  SourceFacts &Facts;
  Parse &Result;
};

} // namespace

Parse runFrontend(const Job &Unit, const Toolkit &Cuda, Side Pass,
                  ArrayRef<Layer> Layers, Precompiled Ready,
                  const Overrides &Unsaved, const Preamble *Start) {
  std::vector<std::string> Arguments = argumentsFor(Unit, Cuda, Layers);
  Arguments.push_back(Unit.File);
  Parse Result;
  SourceFacts Facts;
  Facts.Remedies = Unit.Remedies;
  Facts.HeaderTemplates = Unit.HeaderTemplates;
  if (Start)
    Start->Notes.restore(Facts, Result.Inactive);
  LoweringAction Action(Unit, Pass, Start, Facts, Result);
  execute(Arguments, Action, Facts,
          makeSourceOverlay(Unsaved, Result.Inputs, Result.Failure,
                            usesBuiltIns(Arguments)),
          [&](CompilerInvocation &Invocation) {
            readFirst(Layers, Ready, Invocation);
            if (!Start)
              return;
            PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
            Options.ImplicitPCHInclude = Start->File;
            Options.PrecompiledPreambleBytes = {Start->SourceBytes,
                                                /*AtStartOfLine=*/true};
          });
  for (const MissingHeader &Each : Facts.MissingHeaders)
    if (!llvm::is_contained(Result.MissingHeaders, Each.Name))
      Result.MissingHeaders.push_back(Each.Name);
  Result.LibraryErrorCount = Facts.LibraryErrorCount;
  Result.Launches = Facts.Launches.size();
  Result.ClashesWithLibrary = Facts.ClashesWithLibrary;
  // Clang would say only that it could not read the file.
  if (Result.Failure.empty())
    Result.Failure = Facts.FatalError;
  if (Result.Module.empty() && Result.Failure.empty())
    Result.Failure = "Clang could not start on it";
  return Result;
}

} // namespace launchlint
