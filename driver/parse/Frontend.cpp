#include "parse/Frontend.h"

#include "Lint.h"
#include "extract/SourceFacts.h"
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
  DisabledBlockRecorder(const SourceManager &SM,
                        std::vector<DisabledBlock> &Out)
      : SM(SM), Out(Out) {}

  void SourceRangeSkipped(SourceRange Range, SourceLocation /*End*/) override {
    if (SM.isInSystemHeader(Range.getBegin()))
      return;
    auto [File, Begin] = SM.getDecomposedLoc(Range.getBegin());
    StringRef Text =
        SM.getBufferData(File).slice(Begin, SM.getFileOffset(Range.getEnd()));
    StringRef Test = Text.ltrim("# \t");
    if (Test.consume_front("ifdef") || Test.consume_front("if defined"))
      Out.push_back(
          {Test.ltrim("( \t")
               .take_while([](char C) { return llvm::isAlnum(C) || C == '_'; })
               .str(),
           Text.str()});
  }

private:
  const SourceManager &SM;
  std::vector<DisabledBlock> &Out;
};

class LintConsumer : public SemaConsumer {
public:
  LintConsumer(const SourceManager &SM, StringRef Root,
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

class LintAction : public ASTFrontendAction {
public:
  LintAction(const Job &Unit, LintOptions Options, SourceFacts &Facts,
             Parse &Result)
      : Unit(Unit), Options(std::move(Options)), Facts(Facts), Result(Result) {}

  bool finished() const { return Finished; }

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef /*File*/) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    for (const std::string &Folder : Unit.Flags.LateFolders)
      if (auto Found = PP.getFileManager().getOptionalDirectoryRef(Folder))
        PP.getHeaderSearchInfo().AddSystemSearchPath(
            DirectoryLookup(*Found, SrcMgr::C_User, /*isFramework=*/false));
    Facts.watch(PP, Unit.Config->AssertMacros);
    PP.addPPCallbacks(std::make_unique<DisabledBlockRecorder>(
        PP.getSourceManager(), Result.Disabled));
    return std::make_unique<LintConsumer>(
        PP.getSourceManager(), Unit.Root, [this](Sema &S) {
          for (const SourceError &Error : Facts.Errors)
            Result.Errors.push_back(
                asUtf8(Error.At.printToString(S.getSourceManager()) + ": " +
                       Error.Message));
          // The caller's own launches are examined where it is linted itself.
          llvm::erase_if(Facts.Launches, [&](const LexedLaunch &Lexed) {
            const SourceManager &SM = S.getSourceManager();
            return !Unit.Caller.empty() &&
                   SM.getFilename(SM.getExpansionLoc(Lexed.At)) == Unit.Caller;
          });
          Result.Report = lint(S, Facts, Options);
          Finished = true;
        });
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    PP.setPredefines(PP.getPredefines() + filePreamble(Unit.Flags));
    ASTFrontendAction::ExecuteAction();
  }

  const Job &Unit;
  LintOptions Options;
  SourceFacts &Facts;
  Parse &Result;
  bool Finished = false;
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
                  StringRef Precompiled, const Planning *PlanExperiments,
                  const Overrides &Unsaved) {
  std::vector<std::string> Arguments = preludeArguments(Unit, Cuda, Pass);
  llvm::append_range(Arguments, folderArguments(Unit.Flags, Cuda));
  Arguments.push_back(Unit.File);
  const Configuration &Config = *Unit.Config;
  Parse Result;
  SourceFacts Facts;
  LintAction Action(Unit,
                    {{Config.Checks, Config.Strict,
                      findArchitecture(Unit.Flags.Arch), PlanExperiments},
                     Config.ErrorHandlers,
                     Unit.UnknownsAreInputs},
                    Facts, Result);
  execute(Arguments, Action, Facts, makeSourceOverlay(Unsaved, Result.Inputs),
          [&](CompilerInvocation &Invocation) {
            PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
            Options.ImplicitPCHInclude = Precompiled.str();
            // Include guards skip whatever of it is precompiled.
            Options.Includes.push_back(preludePath());
          });
  Result.MissingHeaders = Facts.MissingHeaders;
  Result.HidesLaunchFromDevice = Facts.HidesLaunchFromDevice;
  Result.Report.Failure = Facts.FatalError;
  if (!Action.finished() && Facts.FatalError.empty())
    Result.Report.Failure = "Clang could not start on it";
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
  Result.Report.Failure = Facts.FatalError;
  return Result;
}

} // namespace launchlint
