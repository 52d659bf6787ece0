#include "lower/Lower.h"

#include "ir/Encoding.h"
#include "lower/ArchitectureTests.h"
#include "lower/Statements.h"
#include "lower/Templates.h"

#include "lower/LostCalls.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Scope.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {
namespace {

using ir::Code;
using ir::Node;

template <typename T> void addOnce(std::vector<T> &All, const T &Item) {
  if (!llvm::is_contained(All, Item))
    All.push_back(Item);
}

/// Lists what the linker needs to know without decoding the body.
void listUses(const ir::Body &Lowered, ir::Function &F) {
  ir::walk(Lowered.Root, [&](const Node &N) {
    if (N.Site)
      addOnce(F.Sites, *N.Site);
    if (N.Callee)
      addOnce(F.Uses,
              {N.Callee, N.Is == Code::FunctionAddress ? ir::Use::TakesAddress
                         : N.has(ir::IsVirtual)        ? ir::Use::CallsVirtually
                                                       : ir::Use::Calls});
    // Whoever reads a table may call what it holds.
    if (N.Named && N.Named->Initializer && !N.Of->isInteger())
      addOnce(F.Uses, {N.Named->Initializer, ir::Use::TakesAddress});
    if (const ir::Class *Class =
            N.Is == Code::Declare ? N[0].Of->Definition : nullptr;
        Class && Class->Destructor)
      addOnce(F.Uses, {Class->Destructor});
    return true;
  });
}

void listWrites(ir::Body &Lowered, ir::Function &F, ir::Module &Out) {
  ir::forEachWritten(Lowered.Root, [&](const Node &N, bool Accumulates) {
    if (N.Is == Code::Local)
      Lowered.Locals[N.Value].IsModified = true;
    else if (N.Is == Code::Global)
      Out.Globals[N.Named->Number].IsModified = true;
    else if (N.Other->Definition && !N.Other->Definition->IsLibrary)
      addOnce(F.Writes, {N.Other->Definition, N.Value,
                         N[0].bare().Is == Code::This, Accumulates});
  });
}

/// Only the model's operations are what the user's text says, so no fix edits
/// anything else.
void relocate(Node &N, const Span &Place, const std::string &Name) {
  if (N.Does.Is != ir::Operation::None)
    N.Name = Name;
  N.Where = Place;
  N.Where.Exact &= N.Does.Is != ir::Operation::None;
  for (Node &Operand : N.Operands)
    relocate(Operand, Place, Name);
}

void lowerBody(const Declarations::Due &Next, Declarations &Named) {
  Scope In(Named, dyn_cast<FunctionDecl>(Next.From));
  In.Place = Next.Place;
  if (In.Function)
    In.Lowered.Root = In.Statements->functionBody();
  else if (const auto *V = dyn_cast<VarDecl>(Next.From))
    In.Lowered.Root = In.Statements->initializerOf(V);
  else
    In.Lowered.Root =
        In.Statements->memberDefaultsOf(cast<CXXRecordDecl>(Next.From));
  if (Next.Place.valid())
    relocate(In.Lowered.Root, Next.Place, "'" + Next.Lowered->Name + "'");
  listUses(In.Lowered, *Next.Lowered);
  listWrites(In.Lowered, *Next.Lowered, Named.Out);
  Next.Lowered->Encoded = ir::encode(In.Lowered, Named.Out);
}

std::string whyAbsent(bool InTemplate, const std::string &Error) {
  if (InTemplate)
    return Error.empty()
               ? ir::Site::NotInstantiated
               : "it is in a template that was not instantiated; the nearest "
                 "error is " +
                     Error;
  return Error.empty() ? "it is not in a function's body"
                       : "a parse error removed it: " + Error;
}

void listSites(const Templates &Patterns, Declarations &Named) {
  const SourceManager &SM = Named.Context.getSourceManager();
  // A dispatch macro repeats its argument, but the launch was written once.
  std::map<std::pair<SourceLocation, SourceLocation>, unsigned> Written;
  for (const LexedLaunch &Lexed : Named.Sources.facts().Launches) {
    const auto [Entry, Added] = Written.try_emplace(
        {SM.getFileLoc(Lexed.At), SM.getSpellingLoc(Lexed.At)},
        Named.Out.Sites.size());
    Named.Sites[Lexed.At] = Entry->second;
    if (!Added)
      continue;
    const std::string Error = Named.Sources.errorNear(Lexed.At);
    Named.Out.Sites.push_back(
        {.Where = Named.Sources.span(SourceRange(SM.getFileLoc(Lexed.At))),
         .Kernel = Lexed.Kernel,
         .WhyAbsent = whyAbsent(Patterns.holdsLaunch(Lexed.At), Error),
         .NearestError = Error});
  }
}

std::vector<std::string> sourcesOf(const SourceManager &SM,
                                   SourceMap &Sources) {
  std::vector<std::string> Paths = Sources.facts().PrecompiledSources;
  for (unsigned I = 0; I < SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (Entry.isFile() &&
        !SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()) &&
        Entry.getFile().getContentCache().OrigEntry)
      Paths.push_back(Sources
                          .file(SM.getFileID(SourceLocation::getFromRawEncoding(
                              Entry.getOffset())))
                          .Path);
  }
  llvm::sort(Paths);
  Paths.erase(llvm::unique(Paths), Paths.end());
  return Paths;
}

} // namespace

HeaderSurvey surveyHeaders(const ASTContext &Context,
                           const SourceFacts &Facts) {
  const SourceManager &SM = Context.getSourceManager();
  SourceMap Sources(Context, Facts);
  std::vector<std::string> Headers = sourcesOf(SM, Sources);
  llvm::erase(Headers, Sources.file(SM.getMainFileID()).Path);
  return {Headers,
          hostCodeTestsArchitecture(Definitions(Context, Sources), Facts, SM)};
}

Lowering lower(Sema &Sema, const SourceFacts &Facts) {
  ASTContext &Context = Sema.getASTContext();
  const SourceManager &SM = Context.getSourceManager();
  SourceMap Sources(Context, Facts);
  std::optional<Definitions> Defined(std::in_place, Context, Sources);
  const Templates Patterns(*Defined);
  // The parser has closed the file's scope, and Sema declares a built-in there
  // when an instance first needs it, as memcpy for a struct's assignment.
  clang::Scope FileScope(nullptr, clang::Scope::DeclScope,
                         Sema.getDiagnostics());
  FileScope.setEntity(Context.getTranslationUnitDecl());
  const llvm::SaveAndRestore Reopened(Sema.TUScope, &FileScope);
  const std::vector<const FunctionDecl *> Trials =
      Patterns.instantiateUnused(Sema);
  if (!Trials.empty())
    Defined.emplace(Context, Sources);

  ir::Module Out;
  Declarations Named(Sema, Context, Sources, Out);
  // A constructor that is instantiated for one factory may call another.
  while (resolveFactories(Sema, *Defined, Named.Made))
    Defined.emplace(Context, Sources);
  Out.Path = Sources.file(SM.getMainFileID()).Path;
  Out.Sources = sourcesOf(SM, Sources);
  Out.Templates = Patterns.withoutInstances(*Defined, Sources);
  for (const SourceLocation At : Facts.DisabledChecks)
    Out.DisabledChecks.push_back(Sources.span(SourceRange(At)));
  listSites(Patterns, Named);
  addLostCalls(*Defined, Context, Sources, Out.Sites);
  if (!Out.Sites.empty()) {
    Out.ErrorHandler = findErrorHandler(*Defined, Context, Sources);
    Out.AssertionMacro = findAssertionMacro(*Defined, Context, Sources);
  }
  for (const FunctionDecl *F : Defined->Functions)
    Named.function(F);
  for (const FunctionDecl *F : Trials)
    Out.Functions[Named.function(F)->Number].Traits |= ir::Function::IsTrial;
  for (const VarDecl *V : Defined->Variables)
    Named.global(V);
  while (const std::optional<Declarations::Due> Next = Named.nextBody())
    lowerBody(*Next, Named);
  return {ir::encode(Out), hostCodeTestsArchitecture(*Defined, Facts, SM)};
}

} // namespace launchlint
