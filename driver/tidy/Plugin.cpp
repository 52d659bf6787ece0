// The clang-tidy module: one check per launchlint check, each showing its share
// of a single run of the tool.
#include "tidy/ToolRun.h"

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace launchlint {
namespace {

/// The user's share of the flags that clang-tidy parses with.
std::vector<std::string> userFlags(const Preprocessor &PP) {
  std::vector<std::string> Flags;
  const LangStandard &Standard =
      LangStandard::getLangStandardForKind(PP.getLangOpts().LangStd);
  if (Standard.isCPlusPlus())
    Flags.push_back(std::string("-std=") + Standard.getName());

  const HeaderSearchOptions &Search =
      PP.getHeaderSearchInfo().getHeaderSearchOpts();
  for (const HeaderSearchOptions::Entry &Folder : Search.UserEntries) {
    // Clang's own folders follow the user's, and start with this one.
    if (Folder.Path.starts_with(Search.ResourceDir))
      break;
    Flags.emplace_back(Folder.Group <= frontend::Angled ? "-I" : "-isystem");
    Flags.push_back(Folder.Path);
  }
  for (const auto &[Macro, IsUndefined] : PP.getPreprocessorOpts().Macros)
    Flags.push_back((IsUndefined ? "-U" : "-D") + Macro);
  for (const std::string &Header : PP.getPreprocessorOpts().Includes)
    if (!Header.starts_with("__clang_"))
      llvm::append_values(Flags, "-include", Header);
  return Flags;
}

SourceLocation startOfFile(SourceManager &SM, StringRef Path) {
  const OptionalFileEntryRef File =
      SM.getFileManager().getOptionalFileRef(Path);
  return File ? SM.getLocForStartOfFile(
                    SM.getOrCreateFileID(*File, SrcMgr::C_User))
              : SourceLocation();
}

SourceLocation toClang(SourceManager &SM, const Location &Where) {
  const SourceLocation Start = startOfFile(SM, Where.File);
  if (Start.isInvalid() || Where.Line < 1)
    return {};
  const FileID File = SM.getFileID(Start);
  // Clang counts a byte order mark among the first line's columns.
  const bool AfterMark =
      Where.Line == 1 && SM.getBufferData(File).starts_with("\xEF\xBB\xBF");
  return SM.translateLineCol(File, Where.Line,
                             Where.Column + (AfterMark ? 3 : 0));
}

std::vector<FixItHint> hintsFor(SourceManager &SM, const Fix &Remedy) {
  std::vector<FixItHint> Hints;
  for (const Edit &E : Remedy.Edits) {
    const SourceLocation Begin =
        startOfFile(SM, E.File).getLocWithOffset(static_cast<int>(E.Offset));
    Hints.push_back(FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(
            Begin, Begin.getLocWithOffset(static_cast<int>(E.Length))),
        E.Replacement));
  }
  return Hints;
}

class ForwardingCheck : public tidy::ClangTidyCheck {
public:
  ForwardingCheck(StringRef Name, tidy::ClangTidyContext *Context,
                  std::shared_ptr<ToolRun> Shared)
      : ClangTidyCheck(Name, Context), Name(Name), Run(std::move(Shared)) {
    Run->Checks.push_back(Name.str());
  }

  bool isLanguageVersionSupported(const LangOptions &Language) const override {
    return Language.CUDA;
  }

  void registerPPCallbacks(const SourceManager &SM, Preprocessor *PP,
                           Preprocessor * /*ModuleExpander*/) override {
    Run->File = SM.getFileEntryRefForID(SM.getMainFileID())->getName();
    Run->Flags = userFlags(*PP);
  }

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Result) override {
    SourceManager &SM = *Result.SourceManager;
    if (!Run->Report) {
      Run->Report = runTool(*Run);
      reportGaps(SM, *Run->Report);
    }
    for (const Finding &F : Run->Report->Findings)
      if (F.Check == Name)
        report(SM, F);
  }

private:
  void reportGaps(SourceManager &SM, const FileReport &Report) {
    if (!Report.Failure.empty())
      diag("launchlint could not lint '%0': %1", DiagnosticIDs::Error)
          << Run->File << Report.Failure;
    for (const LaunchRow &Row : Report.Launches)
      if (Row.Status != Coverage::Analysed)
        diag(toClang(SM, Row.Where),
             "launch %select{skipped|only partly analysed}0: %1",
             DiagnosticIDs::Remark)
            << (Row.Status == Coverage::Partial) << Row.Reason;
  }

  void report(SourceManager &SM, const Finding &F) {
    // clang-tidy's `--fix` applies the hints of a warning, and `--fix-notes`
    // those of a note. It takes an error for a failure to compile.
    const auto Safe = llvm::find_if(F.Fixes, std::mem_fn(&Fix::Safe));
    diag(toClang(SM, F.Where), "%0",
         F.Level == Severity::Remark ? DiagnosticIDs::Remark
                                     : DiagnosticIDs::Warning)
        << F.Message
        << (Safe == F.Fixes.end() ? std::vector<FixItHint>()
                                  : hintsFor(SM, *Safe));
    for (const Note &N : F.Notes)
      note(SM, F, N.Where) << N.Message;
    for (const Fix &Remedy : F.Fixes)
      note(SM, F, Remedy.Where)
          << Remedy.Message
          << (Remedy.Safe ? std::vector<FixItHint>() : hintsFor(SM, Remedy));
  }

  DiagnosticBuilder note(SourceManager &SM, const Finding &F,
                         const Location &Where) {
    return diag(toClang(SM, Where.File.empty() ? F.Where : Where), "%0",
                DiagnosticIDs::Note);
  }

  std::string Name;
  std::shared_ptr<ToolRun> Run;
};

class Module : public tidy::ClangTidyModule {
public:
  void addCheckFactories(tidy::ClangTidyCheckFactories &Factories) override {
    // The checks for one file are made together and die together, and so does
    // the run that they share.
    auto Current = std::make_shared<std::weak_ptr<ToolRun>>();
    // The names alone: the rules would bring a second Z3 into clang-tidy.
    constexpr StringRef Names[] = {
#define CHECK(Function, Name, OnByDefault, Summary) Name,
#include "rules/Checks.def"
    };
    for (const StringRef Each : Names)
      Factories.registerCheckFactory(
          Each, [Current](StringRef Name, tidy::ClangTidyContext *Context) {
            std::shared_ptr<ToolRun> Run = Current->lock();
            if (!Run)
              *Current = Run = std::make_shared<ToolRun>();
            return std::make_unique<ForwardingCheck>(Name, Context, Run);
          });
  }
};

const tidy::ClangTidyModuleRegistry::Add<Module>
    Registration("launchlint-module", "Checks CUDA kernel launches.");

} // namespace
} // namespace launchlint
