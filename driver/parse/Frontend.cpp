#include "parse/Frontend.h"

#include "lower/Lower.h"
#include "lower/SourceFacts.h"
#include "parse/SourceOverlay.h"

#include "clang/AST/DeclCXX.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace launchlint {
namespace {

class DisabledBlockRecorder : public PPCallbacks {
public:
  DisabledBlockRecorder(Preprocessor &PP, std::vector<DisabledBlock> &Out)
      : PP(PP), SM(PP.getSourceManager()), Out(Out) {}

  void Else(SourceLocation /*At*/, SourceLocation If) override { LastIf = If; }

  void SourceRangeSkipped(SourceRange Range, SourceLocation /*End*/) override {
    if (SM.isInSystemHeader(Range.getBegin()))
      return;
    const auto [File, Begin] = SM.getDecomposedLoc(Range.getBegin());
    const StringRef Text = SM.getBufferData(File);
    const StringRef Directive = Text.substr(Begin).ltrim("# \t");
    const bool IsElse = Directive.starts_with("else");
    std::string Macro = macroToEnable(
        IsElse ? Text.substr(SM.getFileOffset(LastIf)) : Directive, IsElse,
        [&](StringRef Name) { return PP.isMacroDefined(Name); });
    if (!Macro.empty())
      Out.push_back(
          {std::move(Macro),
           Text.slice(Begin, SM.getFileOffset(Range.getEnd())).str()});
  }

private:
  Preprocessor &PP;
  const SourceManager &SM;
  std::vector<DisabledBlock> &Out;
  SourceLocation LastIf;
};

class LoweringConsumer : public SemaConsumer {
public:
  LoweringConsumer(const SourceManager &SM, StringRef Root,
                   std::function<void(Sema &)> Finish)
      : SM(SM), Root(Root), Finish(std::move(Finish)) {}

  void InitializeSema(Sema &S) override { Semantics = &S; }
  void HandleTranslationUnit(ASTContext & /*Context*/) override {
    Finish(*Semantics);
  }

  /// Libraries are modelled by name or not at all, and their bodies take most
  /// of the time. Free functions of other projects stay: many are arithmetic.
  bool shouldSkipFunctionBody(Decl *D) override {
    const SourceLocation At = SM.getExpansionLoc(D->getLocation());
    if (SM.isInSystemHeader(At))
      return true;
    OptionalFileEntryRef File = SM.getFileEntryRefForID(SM.getFileID(At));
    return isa_and_present<CXXMethodDecl>(D->getAsFunction()) && File &&
           !isWithin(File->getFileEntry().tryGetRealPathName(), Root);
  }

private:
  const SourceManager &SM;
  StringRef Root;
  std::function<void(Sema &)> Finish;
  Sema *Semantics = nullptr;
};

class LoweringAction : public ASTFrontendAction {
public:
  LoweringAction(const Job &Unit, SourceFacts &Facts, Parse &Result)
      : Unit(Unit), Facts(Facts), Result(Result) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef /*File*/) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    for (const std::string &Folder : Unit.Flags.LateFolders)
      if (auto Found = PP.getFileManager().getOptionalDirectoryRef(Folder))
        PP.getHeaderSearchInfo().AddSystemSearchPath(
            DirectoryLookup(*Found, SrcMgr::C_User, /*isFramework=*/false));
    Facts.watch(PP, Unit.Config->AssertMacros);
    PP.addPPCallbacks(
        std::make_unique<DisabledBlockRecorder>(PP, Result.Disabled));
    return std::make_unique<LoweringConsumer>(
        PP.getSourceManager(), Unit.Root, [this](Sema &S) {
          for (const SourceError &Error : Facts.Errors)
            Result.Errors.push_back(
                asUtf8(Error.At.printToString(S.getSourceManager()) + ": " +
                       Error.Message));
          Result.Module = lower(S, Facts);
        });
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    PP.setPredefines(PP.getPredefines() + filePreamble(Unit));
    ASTFrontendAction::ExecuteAction();
  }

  const Job &Unit;
  SourceFacts &Facts;
  Parse &Result;
};

void execute(ArrayRef<std::string> Arguments, FrontendAction &Action,
             SourceFacts &Facts,
             const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Disk,
             llvm::function_ref<void(CompilerInvocation &)> Adjust) {
  DiagnosticOptions Quiet;
  std::shared_ptr<CompilerInvocation> Invocation = createInvocation(
      llvm::to_vector(llvm::map_range(
          Arguments, [](const std::string &Arg) { return Arg.c_str(); })),
      {.Diags = CompilerInstance::createDiagnostics(*Disk, Quiet, &Facts,
                                                    /*ShouldOwnClient=*/false),
       .VFS = Disk});
  if (!Invocation)
    return;
  Invocation->getFrontendOpts().SkipFunctionBodies = true;
  PreprocessorOptions &Preprocessing = Invocation->getPreprocessorOpts();
  Preprocessing.AllowPCHWithCompilerErrors = true;
  // The cache has compared contents, which says more than Clang's time stamps.
  Preprocessing.DisablePCHOrModuleValidation =
      DisableValidationForModuleKind::PCH;
  Invocation->getFrontendOpts().IncludeTimestamps = false;
  // The worker's exit frees everything at once.
  Invocation->getFrontendOpts().DisableFree = true;
  Adjust(*Invocation);
  CompilerInstance Compiler(std::move(Invocation));
  Compiler.createVirtualFileSystem(Disk);
  Compiler.createDiagnostics(&Facts, /*ShouldOwnClient=*/false);
  Compiler.ExecuteAction(Action);
}

} // namespace

Parse runFrontend(const Job &Unit, const Toolkit &Cuda, Side Pass,
                  StringRef Precompiled, const Overrides &Unsaved) {
  std::vector<std::string> Arguments = preludeArguments(Unit, Cuda, Pass);
  llvm::append_range(Arguments, folderArguments(Unit.Flags, Cuda));
  Arguments.push_back(Unit.File);
  Parse Result;
  SourceFacts Facts;
  LoweringAction Action(Unit, Facts, Result);
  execute(Arguments, Action, Facts, makeSourceOverlay(Unsaved, Result.Inputs),
          [&](CompilerInvocation &Invocation) {
            if (isC(Unit))
              return;
            PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
            Options.ImplicitPCHInclude = Precompiled.str();
            // Include guards skip whatever of it is precompiled.
            Options.Includes.push_back(preludePath());
          });
  Result.MissingHeaders = Facts.MissingHeaders;
  Result.Launches = Facts.Launches.size();
  Result.HidesLaunchFromDevice = Facts.HidesLaunchFromDevice;
  Result.Failure = Facts.FatalError;
  if (Result.Module.empty() && Facts.FatalError.empty())
    Result.Failure = "Clang could not start on it";
  return Result;
}

Parse precompilePrelude(ArrayRef<std::string> Arguments, StringRef Output) {
  std::vector<std::string> Command = Arguments;
  Command.push_back(preludePath());
  Parse Result;
  SourceFacts Facts;
  GeneratePCHAction Action;
  const Overrides NoneUnsaved;
  execute(Command, Action, Facts, makeSourceOverlay(NoneUnsaved, Result.Inputs),
          [&](CompilerInvocation &Invocation) {
            Invocation.getFrontendOpts().ProgramAction = frontend::GeneratePCH;
            Invocation.getFrontendOpts().OutputFile = Output.str();
          });
  Result.Failure = Facts.FatalError;
  return Result;
}

} // namespace launchlint
