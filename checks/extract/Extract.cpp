#include "extract/Extract.h"

#include "extract/Evaluator.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace clang;

namespace launchlint {
namespace {

/// Instantiates a template that nothing uses, so that its launches are seen.
/// Only types are invented: a made-up size would give made-up findings.
void instantiateForTrial(Sema &S, FunctionTemplateDecl *Template) {
  ASTContext &Context = S.getASTContext();
  llvm::SmallVector<TemplateArgument> Arguments;
  for (const NamedDecl *Parameter : *Template->getTemplateParameters()) {
    if (!isa<TemplateTypeParmDecl>(Parameter) || Parameter->isParameterPack())
      return;
    // One that is only ever a parameter's whole type is likely an index.
    const FunctionDecl *Pattern = Template->getTemplatedDecl();
    auto Uses = [&](bool Pointer) {
      return llvm::any_of(Pattern->parameters(), [&](const ParmVarDecl *V) {
        const QualType Type = V->getType();
        const auto *Named =
            (Pointer && Type->isPointerType() ? Type->getPointeeType() : Type)
                ->getAs<TemplateTypeParmType>();
        return Named && Type->isPointerType() == Pointer &&
               Named->getIndex() == Arguments.size();
      });
    };
    Arguments.emplace_back(Uses(false) && !Uses(true) ? Context.IntTy
                                                      : Context.FloatTy);
  }
  const SourceLocation At = Template->getLocation();
  if (FunctionDecl *Instance = S.InstantiateFunctionDeclaration(
          Template, TemplateArgumentList::CreateCopy(Context, Arguments), At)) {
    S.InstantiateFunctionDefinition(At, Instance, /*Recursive=*/true);
    S.PerformPendingInstantiations();
  }
}

class Extractor {
public:
  using Inspector = llvm::function_ref<void(const Program &, FileReport &)>;

  Extractor(Unit &U, const SourceFacts &Facts, Inspector Inspect)
      : U(U), Facts(Facts), Inspect(Inspect) {}

  FileReport run() {
    listSites();
    HasMain = llvm::any_of(U.Code.functions(), [](const auto &Entry) {
      return Entry.first->isMain();
    });
    for (const auto &[F, Info] : U.Code.functions())
      if (Info.ReachesLaunch && !Info.HasCaller)
        runEntry(F, /*SecondLook=*/false);
    // To rule a fault out, callbacks must be heard too.
    if (U.Options.UnknownsAreInputs)
      for (const auto &[F, Info] : U.Code.functions())
        if (Info.ReachesLaunch && !U.Inlined.contains(F))
          runEntry(F, /*SecondLook=*/false);
    // What no caller reached: virtual calls, callbacks, arms that never run.
    for (const auto &[F, Info] : U.Code.functions())
      if (Info.HasCaller && llvm::any_of(Info.Launches, [&](SourceLocation At) {
            return U.Sites.contains(At) &&
                   needsAnotherLook(U.Sites.lookup(At), F);
          }))
        runEntry(F, /*SecondLook=*/true);
    explainSites();
    listSources();
    Report.Calls = U.Code.calls();
    for (const auto &[F, Info] : U.Code.functions())
      if (!HasMain && Info.ReachesLaunch && Info.CallerChecks &&
          !Info.ChecksErrors && F->isExternallyVisible() && !F->isInlined() &&
          !F->isTemplateInstantiation() && U.Inlined.contains(F))
        followStatusOut(F);
    return std::move(Report);
  }

private:
  struct SiteFacts {
    SourceLocation At;
    unsigned Contexts = 0, Sampled = 0;
    /// Unseen code computes its sizes, and may round or limit them.
    bool SizesComputed = false;
    bool InLiveFunction = false, CutShort = false;
  };

  void listSites() {
    const SourceManager &SM = U.Context.getSourceManager();
    // A dispatch macro repeats its argument, but the launch was written once.
    std::map<std::pair<SourceLocation, SourceLocation>, unsigned> Written;
    for (const LexedLaunch &Lexed : Facts.Launches) {
      auto [Entry, Added] = Written.try_emplace(
          {SM.getFileLoc(Lexed.At), SM.getSpellingLoc(Lexed.At)}, Seen.size());
      U.Sites[Lexed.At] = Entry->second;
      if (!Added)
        continue;
      Seen.push_back({Lexed.At});
      LaunchRow &Row = Report.Launches.emplace_back();
      Row.Where = locate(U.Sources.span(SourceRange(SM.getFileLoc(Lexed.At))));
      Row.Kernel = Lexed.Kernel;
    }
  }

  /// Where callers pass sizes that cannot be known, a function that other files
  /// may call is examined as they would see it.
  bool needsAnotherLook(unsigned Site, const FunctionDecl *F) const {
    return Seen[Site].Contexts == 0 ||
           (Report.Launches[Site].SizesUnknown && !Seen[Site].SizesComputed &&
            !isLambdaCallOperator(F));
  }

  void runEntry(const FunctionDecl *F, bool SecondLook) {
    const Survey::Function &Info = U.Code.functions().find(F)->second;
    const bool Called = U.Inlined.contains(F);
    ExprArena Arena;
    Program P;
    P.ExportedAs =
        F->isMain() || (HasMain && Info.HasCaller) ? "" : exportedName(F);
    P.ErrorHandler = U.Code.errorHandler();
    Evaluator E(U, P);
    // The limits on contexts start afresh for a second look.
    if (SecondLook)
      for (SourceLocation At : Info.Launches)
        if (U.Sites.contains(At) && needsAnotherLook(U.Sites.lookup(At), F))
          U.Contexts.erase(U.Sites.lookup(At));
    E.run(F);
    for (SourceLocation At : Info.Launches)
      if (U.Sites.contains(At)) {
        Seen[U.Sites.lookup(At)].InLiveFunction = true;
        Seen[U.Sites.lookup(At)].CutShort |= E.ranOutOfSteps();
      }
    for (Launch &L : P.Launches) {
      L.Bystander = SecondLook && !needsAnotherLook(L.Site, F);
      L.CallersUnknown = Info.HasCaller;
      L.NeverTaken =
          SecondLook && Called && HasMain && Seen[L.Site].Contexts == 0;
      // Its callers have the last word on whether it is checked, and those
      // that call it through a pointer may be in any file of a library.
      if (SecondLook && (Seen[L.Site].Contexts > 0 || Info.CallerChecks ||
                         (!Called && !HasMain)))
        L.Unchecked.clear();
    }

    for (const Launch &L : P.Launches)
      if (!L.Bystander)
        note(L);
    Inspect(P, Report);
  }

  /// A check by a caller in this file does nothing for those in other files.
  void followStatusOut(const FunctionDecl *F) {
    ExprArena Arena;
    Program P;
    P.ExportedAs = exportedName(F);
    P.ErrorHandler = U.Code.errorHandler();
    P.OnlyStatus = true;
    U.Contexts.clear();
    Evaluator(U, P).run(F);
    if (llvm::all_of(P.Launches,
                     [](const Launch &L) { return L.Unchecked.empty(); }))
      return;
    Report.LeftToOthers.push_back(P.ExportedAs);
    Inspect(P, Report);
  }

  void note(const Launch &L) {
    SiteFacts &Site = Seen[L.Site];
    LaunchRow &Row = Report.Launches[L.Site];
    if (Site.Contexts++ == 0 && !L.KernelName.empty())
      Row.Kernel = L.KernelName.substr(0, L.KernelName.find('<'));
    Site.Sampled += L.Sampled ? 1 : 0;
    if (L.Body)
      Row.KernelBody = locate(L.Body->Where);
    for (Expr Unknown :
         symbolsOf(volume(L.Grid) * volume(L.Block), kind::Opaque))
      Site.SizesComputed |= !Unknown.symbol().Sources.empty();
  }

  void explainSites() {
    for (auto [I, Site] : llvm::enumerate(Seen)) {
      LaunchRow &Row = Report.Launches[I];
      const unsigned Total = U.Contexts[I].All;
      if (Row.Status == Coverage::Analysed &&
          (Site.Sampled > 0 || Total > Site.Contexts))
        Row.Reason = llvm::formatv(
            "the kernel was followed in {0} of {1} calling contexts",
            Site.Contexts - Site.Sampled, Total);
      if (Row.Status == Coverage::Analysed && Row.Undecided)
        Row.Reason += std::string(Row.Reason.empty() ? "" : "; ") +
                      "some searches for a fault reached their limit undecided";
      if (Site.Contexts > 0)
        continue;
      const std::string Error = U.Sources.errorNear(Site.At);
      if (Site.CutShort) {
        Row.Reason = "the function is too large or nested too deeply to follow";
      } else if (Site.InLiveFunction) {
        Row.Reason =
            "no path reaches this launch with these macros and constants";
      } else if (U.Code.isInTemplate(Site.At) && Error.empty()) {
        Row.Reason = "it is in a template that this file does not instantiate";
      } else if (U.Code.isInTemplate(Site.At)) {
        Row.Reason = "it is in a template that was not instantiated; the "
                     "nearest error is " +
                     Error;
      } else {
        Row.Reason = Error.empty() ? "it is not in a function's body"
                                   : "a parse error removed it: " + Error;
      }
    }
  }

  void listSources() {
    const SourceManager &SM = U.Context.getSourceManager();
    for (unsigned I = 0; I < SM.local_sloc_entry_size(); ++I) {
      const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
      if (!Entry.isFile() ||
          SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()) ||
          !Entry.getFile().getContentCache().OrigEntry)
        continue;
      FileID File =
          SM.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset()));
      Report.Sources.push_back(U.Sources.file(File).Path);
    }
    llvm::sort(Report.Sources);
    Report.Sources.erase(llvm::unique(Report.Sources), Report.Sources.end());
  }

  Unit &U;
  const SourceFacts &Facts;
  Inspector Inspect;
  FileReport Report;
  std::vector<SiteFacts> Seen;
  bool HasMain = false;
};

} // namespace

FileReport
extract(Sema &Sema, const SourceFacts &Facts, const ExtractOptions &Options,
        llvm::function_ref<void(const Program &, FileReport &)> Inspect) {
  ASTContext &Context = Sema.getASTContext();
  SourceMap Sources(Context, Facts);
  std::optional<Survey> Code(std::in_place, Context, Sources,
                             Options.ErrorHandlers);
  if (std::vector<FunctionTemplateDecl *> Unused = Code->unusedTemplates();
      !Unused.empty()) {
    for (FunctionTemplateDecl *Template : Unused)
      instantiateForTrial(Sema, Template);
    Code.emplace(Context, Sources, Options.ErrorHandlers);
  }
  Unit U{Context, Options, Sources, *Code, TypeLayout(Context, Sources)};
  return Extractor(U, Facts, Inspect).run();
}

} // namespace launchlint
