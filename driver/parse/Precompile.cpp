#include "parse/Precompile.h"

#include "lower/Lower.h"
#include "parse/ClangSetup.h"
#include "parse/SourceOverlay.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace launchlint {
namespace {

/// Keeps out of a precompiled header what no file that uses it needs.
class LibraryTrimmer : public SemaConsumer {
  void InitializeSema(Sema &S) override { Semantics = &S; }
  bool shouldSkipFunctionBody(Decl *D) override {
    return isSkippedInLibrary(D);
  }
  // Each parse would load every function on this list, used or not.
  void HandleTranslationUnit(ASTContext & /*Context*/) override {
    Semantics->DeclsToCheckForDeferredDiags.clear();
  }

  Sema *Semantics = nullptr;
};

/// \p Writer is null if its file cannot be opened.
std::unique_ptr<ASTConsumer> before(std::unique_ptr<ASTConsumer> Writer,
                                    std::unique_ptr<ASTConsumer> First) {
  if (!Writer)
    return nullptr;
  std::vector<std::unique_ptr<ASTConsumer>> Both;
  Both.push_back(std::move(First));
  Both.push_back(std::move(Writer));
  return std::make_unique<MultiplexConsumer>(std::move(Both));
}

class PrecompilingAction : public GeneratePCHAction {
public:
  explicit PrecompilingAction(SourceFacts &Facts) : Facts(Facts) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Facts.watch(Compiler.getPreprocessor(), {});
    return before(GeneratePCHAction::CreateASTConsumer(Compiler, File),
                  std::make_unique<LibraryTrimmer>());
  }

  SourceFacts &Facts;
};

class PreambleAction : public GeneratePCHAction {
public:
  PreambleAction(const Job &Unit, SourceFacts &Facts, Parse &Result)
      : Unit(Unit), Facts(Facts), Result(Result) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    return before(GeneratePCHAction::CreateASTConsumer(Compiler, File),
                  watchProject(Compiler.getPreprocessor(), Unit, Facts, Result,
                               [this](Sema &S) { finish(S); }));
  }

  void finish(Sema &S) {
    S.DeclsToCheckForDeferredDiags.clear();
    Result.Notes = PreambleNotes::take(Facts, Result.Inactive);
    if (!Result.Notes)
      return;
    HeaderSurvey Headers = surveyHeaders(S.Context, Facts);
    Result.Notes->Sources = std::move(Headers.Paths);
    Result.Notes->HostCodeDiffers = Headers.HostCodeDiffers;
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    PP.setPredefines(PP.getPredefines() + filePreamble(Unit, Side::Device));
    GeneratePCHAction::ExecuteAction();
  }

  const Job &Unit;
  SourceFacts &Facts;
  Parse &Result;
};

void writeTo(StringRef Output, CompilerInvocation &Invocation) {
  Invocation.getFrontendOpts().ProgramAction = frontend::GeneratePCH;
  Invocation.getFrontendOpts().OutputFile = Output.str();
}

} // namespace

Parse precompile(ArrayRef<Layer> Layers, Precompiled Ready, StringRef Output) {
  std::vector<std::string> Arguments = argumentsOf(Layers);
  // Clang would not take the main file for a system header.
  Arguments.push_back(resourcePath("cuda/preludes/empty.h"));
  Parse Result;
  SourceFacts Facts;
  PrecompilingAction Action(Facts);
  const Overrides NoneUnsaved;
  execute(Arguments, Action, Facts,
          makeSourceOverlay(NoneUnsaved, Result.Inputs, Result.Failure,
                            usesBuiltIns(Arguments)),
          [&](CompilerInvocation &Invocation) {
            readFirst(Layers, Ready, Invocation);
            writeTo(Output, Invocation);
            // Or every file would do it again.
            Invocation.getLangOpts().PCHInstantiateTemplates = true;
          });
  Result.Failure = Facts.FatalError;
  return Result;
}

Parse precompilePreamble(const Job &Unit, const Toolkit &Cuda,
                         ArrayRef<Layer> Layers, Precompiled Ready,
                         StringRef Directives, StringRef Output) {
  // Quoted headers are sought beside it.
  const std::string Stub = Unit.File + ".preamble";
  std::vector<std::string> Arguments = argumentsFor(Unit, Cuda, Layers);
  Arguments.push_back(Stub);
  Parse Result;
  SourceFacts Facts;
  PreambleAction Action(Unit, Facts, Result);
  const Overrides NoneUnsaved;
  execute(Arguments, Action, Facts,
          makeSourceOverlay(NoneUnsaved, Result.Inputs, Result.Failure,
                            usesBuiltIns(Arguments)),
          [&](CompilerInvocation &Invocation) {
            readFirst(Layers, Ready, Invocation);
            writeTo(Output, Invocation);
            Invocation.getPreprocessorOpts().addRemappedFile(
                Stub,
                llvm::MemoryBuffer::getMemBufferCopy(Directives).release());
          });
  return Result;
}

} // namespace launchlint
