#include "parse/ClangSetup.h"

#include "lower/ArchitectureTests.h"
#include "lower/Names.h"
#include "lower/UnknownNames.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace launchlint {
namespace {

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

/// Counts down the template arguments in \p Arguments, at any depth. False once
/// there are more than \p Left.
bool fitsIn(ArrayRef<TemplateArgument> Arguments, int &Left) {
  return llvm::all_of(Arguments, [&](const TemplateArgument &Each) {
    if (Each.getKind() == TemplateArgument::Pack)
      return fitsIn(Each.getPackAsArray(), Left);
    const auto *Instance =
        Each.getKind() == TemplateArgument::Type
            ? dyn_cast_or_null<ClassTemplateSpecializationDecl>(
                  Each.getAsType().getNonReferenceType()->getAsCXXRecordDecl())
            : nullptr;
    --Left;
    return Left >= 0 &&
           (!Instance || fitsIn(Instance->getTemplateArgs().asArray(), Left));
  });
}

/// As are the methods of a neural network that is one type, layer within layer.
bool isOfHugeType(const FunctionDecl *F) {
  int Left = 60;
  const auto *Owner =
      dyn_cast<ClassTemplateSpecializationDecl>(F->getDeclContext());
  const TemplateArgumentList *Own = F->getTemplateSpecializationArgs();
  return (Owner && !fitsIn(Owner->getTemplateArgs().asArray(), Left)) ||
         (Own && !fitsIn(Own->asArray(), Left));
}

class LoweringConsumer : public SemaConsumer {
public:
  LoweringConsumer(const SourceManager &SM, const Job &Unit, SourceFacts &Facts,
                   std::function<void(Sema &)> Finish)
      : SM(SM), Unit(Unit), Facts(Facts), Finish(std::move(Finish)) {}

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

  /// A file of callers is not worth the minutes that such instances take.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *F) override {
    auto &Pending = Semantics->PendingInstantiations;
    if (Unit.IsHostOnly && !Pending.empty() && Pending.back().first == F &&
        isOfHugeType(F))
      Pending.pop_back();
  }

  /// Free functions of other projects stay: many are arithmetic.
  bool shouldSkipFunctionBody(Decl *D) override {
    const SourceLocation At = SM.getExpansionLoc(D->getLocation());
    if (SM.isInSystemHeader(At))
      return isSkippedInLibrary(D);
    OptionalFileEntryRef File = SM.getFileEntryRefForID(SM.getFileID(At));
    return isa_and_present<CXXMethodDecl>(D->getAsFunction()) && File &&
           !isWithin(File->getFileEntry().tryGetRealPathName(), Unit.Root);
  }

private:
  const SourceManager &SM;
  const Job &Unit;
  SourceFacts &Facts;
  std::function<void(Sema &)> Finish;
  Sema *Semantics = nullptr;
};

} // namespace

bool isSkippedInLibrary(const Decl *D) {
  return !D->getAsFunction() || !isFollowedInLibrary(D->getAsFunction());
}

std::unique_ptr<ASTConsumer> watchProject(Preprocessor &PP, const Job &Unit,
                                          SourceFacts &Facts, Parse &Result,
                                          std::function<void(Sema &)> Finish) {
  for (const std::string &Folder : Unit.Flags.LateFolders)
    if (auto Found = PP.getFileManager().getOptionalDirectoryRef(Folder))
      PP.getHeaderSearchInfo().AddSystemSearchPath(
          DirectoryLookup(*Found, SrcMgr::C_User, /*isFramework=*/false));
  Facts.watch(PP, Unit.Config->AssertMacros);
  PP.addPPCallbacks(std::make_unique<PresenceTests>(PP, Result.Inputs));
  watchArchitectureTests(PP, Facts);
  watchInactiveCode(PP, Result.Inactive);
  return std::make_unique<LoweringConsumer>(PP.getSourceManager(), Unit, Facts,
                                            std::move(Finish));
}

std::vector<std::string> argumentsFor(const Job &Unit, const Toolkit &Cuda,
                                      ArrayRef<Layer> Layers) {
  std::vector<std::string> Arguments = argumentsOf(Layers);
  llvm::append_range(Arguments, folderArguments(Unit.Flags, Cuda));
  llvm::append_range(Arguments, standInArguments(Unit.Flags));
  return Arguments;
}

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

} // namespace launchlint
