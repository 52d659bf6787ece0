#include "parse/Frontend.h"

#include "lower/ArchitectureTests.h"
#include "lower/Lower.h"
#include "lower/Names.h"
#include "lower/SourceFacts.h"
#include "lower/UnknownNames.h"
#include "parse/SourceOverlay.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace launchlint {
namespace {

/// Libraries are mostly modelled by name, and their bodies take most of the
/// time.
bool isSkippedInLibrary(const Decl *D) {
  return !D->getAsFunction() || !isFollowedInLibrary(D->getAsFunction());
}

/// The answer of a `__has_include` rests on each place where the header might
/// be, although none is read.
class PresenceTests : public PPCallbacks {
public:
  PresenceTests(Preprocessor &PP, FileHashes &Inputs)
      : PP(PP), Inputs(Inputs) {}

  void HasInclude(SourceLocation At, StringRef Name, bool /*IsAngled*/,
                  OptionalFileEntryRef /*File*/,
                  SrcMgr::CharacteristicKind /*Kind*/) override {
    const SourceManager &SM = PP.getSourceManager();
    auto Note = [&](StringRef Folder) {
      const std::string Path = canonicalPath(Name, Folder);
      Inputs.try_emplace(Path, hashOfFile(Path));
    };
    Note(llvm::sys::path::parent_path(SM.getFilename(SM.getExpansionLoc(At))));
    for (const DirectoryLookup &Folder :
         PP.getHeaderSearchInfo().search_dir_range())
      Note(Folder.getName());
    // Clang drops the folders that do not exist yet.
    for (const HeaderSearchOptions::Entry &Folder :
         PP.getHeaderSearchInfo().getHeaderSearchOpts().UserEntries)
      Note(Folder.Path);
  }

private:
  Preprocessor &PP;
  FileHashes &Inputs;
};

class LoweringConsumer : public SemaConsumer {
public:
  LoweringConsumer(const SourceManager &SM, StringRef Root, SourceFacts &Facts,
                   std::function<void(Sema &)> Finish)
      : SM(SM), Root(Root), Facts(Facts), Finish(std::move(Finish)) {}

  void InitializeSema(Sema &S) override {
    Semantics = &S;
    const auto StandIns = llvm::makeIntrusiveRefCnt<UnknownNames>(
        S, [this](SourceLocation At, StringRef Name) {
          Facts.noteStandIn(At, Name);
        });
    Facts.NoteMember = [Names = StandIns.get()](IdentifierInfo &Name) {
      Names->noteMember(Name);
    };
    S.addExternalSource(StandIns);
  }
  void HandleTranslationUnit(ASTContext & /*Context*/) override {
    Finish(*Semantics);
  }

  /// Free functions of other projects stay: many are arithmetic.
  bool shouldSkipFunctionBody(Decl *D) override {
    const SourceLocation At = SM.getExpansionLoc(D->getLocation());
    if (SM.isInSystemHeader(At))
      return isSkippedInLibrary(D);
    OptionalFileEntryRef File = SM.getFileEntryRefForID(SM.getFileID(At));
    return isa_and_present<CXXMethodDecl>(D->getAsFunction()) && File &&
           !isWithin(File->getFileEntry().tryGetRealPathName(), Root);
  }

private:
  const SourceManager &SM;
  StringRef Root;
  SourceFacts &Facts;
  std::function<void(Sema &)> Finish;
  Sema *Semantics = nullptr;
};

class LoweringAction : public ASTFrontendAction {
public:
  LoweringAction(const Job &Unit, Side Pass, SourceFacts &Facts, Parse &Result)
      : Unit(Unit), Pass(Pass), Facts(Facts), Result(Result) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef /*File*/) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    for (const std::string &Folder : Unit.Flags.LateFolders)
      if (auto Found = PP.getFileManager().getOptionalDirectoryRef(Folder))
        PP.getHeaderSearchInfo().AddSystemSearchPath(
            DirectoryLookup(*Found, SrcMgr::C_User, /*isFramework=*/false));
    Facts.watch(PP, Unit.Config->AssertMacros);
    PP.addPPCallbacks(std::make_unique<PresenceTests>(PP, Result.Inputs));
    watchArchitectureTests(PP, Facts);
    watchInactiveCode(PP, Result.Inactive);
    return std::make_unique<LoweringConsumer>(PP.getSourceManager(), Unit.Root,
                                              Facts,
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
    if (Unit.SeeksHostCode)
      Result.HostCode = findHostCode(S.Context, Facts);
    Lowering Done = lower(S, Facts);
    Result.Module = std::move(Done.Module);
    Result.HostCodeDiffers = Done.HostCodeDiffers && !Unit.IsHostOnly;
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    PP.setPredefines(PP.getPredefines() + filePreamble(Unit, Pass));
    ASTFrontendAction::ExecuteAction();
  }

  const Job &Unit;
  Side Pass;
  SourceFacts &Facts;
  Parse &Result;
};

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

class PrecompilingAction : public GeneratePCHAction {
public:
  explicit PrecompilingAction(SourceFacts &Facts) : Facts(Facts) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Facts.watch(Compiler.getPreprocessor(), {});
    std::vector<std::unique_ptr<ASTConsumer>> Both;
    Both.push_back(std::make_unique<LibraryTrimmer>());
    Both.push_back(GeneratePCHAction::CreateASTConsumer(Compiler, File));
    if (!Both.back())
      return nullptr;
    return std::make_unique<MultiplexConsumer>(std::move(Both));
  }

  SourceFacts &Facts;
};

void readFirst(ArrayRef<Layer> Layers, Precompiled Ready,
               CompilerInvocation &Invocation) {
  PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
  Options.ImplicitPCHInclude = Ready.empty() ? "" : Ready.back();
  for (const Layer &Each : Layers.drop_front(Ready.size()))
    if (!Each.Header.empty())
      Options.Includes.push_back(Each.Header);
}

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
                  ArrayRef<Layer> Layers, Precompiled Ready,
                  const Overrides &Unsaved) {
  std::vector<std::string> Arguments = argumentsOf(Layers);
  llvm::append_range(Arguments, folderArguments(Unit.Flags, Cuda));
  llvm::append_range(Arguments, standInArguments(Unit.Flags));
  Arguments.push_back(Unit.File);
  Parse Result;
  SourceFacts Facts;
  Facts.Remedies = Unit.Remedies;
  LoweringAction Action(Unit, Pass, Facts, Result);
  execute(Arguments, Action, Facts,
          makeSourceOverlay(Unsaved, Result.Inputs, Result.Failure),
          [&](CompilerInvocation &Invocation) {
            readFirst(Layers, Ready, Invocation);
          });
  for (const MissingHeader &Each : Facts.MissingHeaders)
    if (!llvm::is_contained(Result.MissingHeaders, Each.Name))
      Result.MissingHeaders.push_back(Each.Name);
  Result.Launches = Facts.Launches.size();
  Result.ClashesWithLibrary = Facts.ClashesWithLibrary;
  // Clang would say only that it could not read the file.
  if (Result.Failure.empty())
    Result.Failure = Facts.FatalError;
  if (Result.Module.empty() && Result.Failure.empty())
    Result.Failure = "Clang could not start on it";
  return Result;
}

Parse precompile(ArrayRef<Layer> Layers, Precompiled Ready, StringRef Output) {
  std::vector<std::string> Arguments = argumentsOf(Layers);
  // Clang would not take the main file for a system header.
  Arguments.push_back(resourcePath("cuda/preludes/empty.h"));
  Parse Result;
  SourceFacts Facts;
  PrecompilingAction Action(Facts);
  const Overrides NoneUnsaved;
  execute(Arguments, Action, Facts,
          makeSourceOverlay(NoneUnsaved, Result.Inputs, Result.Failure),
          [&](CompilerInvocation &Invocation) {
            readFirst(Layers, Ready, Invocation);
            Invocation.getFrontendOpts().ProgramAction = frontend::GeneratePCH;
            Invocation.getFrontendOpts().OutputFile = Output.str();
            // Or every file would do it again.
            Invocation.getLangOpts().PCHInstantiateTemplates = true;
          });
  Result.Failure = Facts.FatalError;
  return Result;
}

} // namespace launchlint
