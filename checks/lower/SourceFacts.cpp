#include "lower/SourceFacts.h"

#include "lower/NvccSyntax.h"
#include "model/LaunchApi.h"

#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Regex.h"

#include <deque>

using namespace clang;

namespace launchlint {
namespace {

constexpr size_t MaxErrors = 5000;

/// Finds launches in the token stream, after macro expansion.
class LaunchLexer {
public:
  LaunchLexer(SourceFacts &Facts, Preprocessor &PP)
      : Facts(&Facts), Syntax(PP), SM(&PP.getSourceManager()) {}

  void operator()(const Token &Next) {
    if (Next.isAnnotation())
      return;
    if (Next.is(tok::lesslessless) && !Recent.empty() &&
        !Recent.back().is(tok::kw_operator))
      record(Next.getLocation(), kernelName());
    if (Next.isOneOf(tok::l_paren, tok::less) && Recent.size() > 1 &&
        Recent.back().is(tok::identifier) &&
        !Recent[Recent.size() - 2].is(tok::identifier) &&
        isLaunchFunction(Recent.back().getIdentifierInfo()->getName()))
      record(Recent.back().getLocation(), "");
    if (Next.is(tok::identifier) && !Recent.empty() && Facts->NoteMember &&
        Recent.back().isOneOf(tok::period, tok::arrow))
      Facts->NoteMember(*Next.getIdentifierInfo());
    Recent.push_back(Next);
    Syntax.mendAfter(Recent);
    if (Recent.size() > 96)
      Recent.pop_front();
  }

private:
  void record(SourceLocation At, llvm::StringRef Kernel) {
    if (!SM->isInSystemHeader(SM->getExpansionLoc(At)))
      Facts->Launches.push_back({At, Kernel.str()});
  }

  llvm::StringRef kernelName() const {
    int Depth = 0;
    for (const Token &T : llvm::reverse(Recent)) {
      Depth +=
          T.is(tok::greater) + 2 * T.is(tok::greatergreater) - T.is(tok::less);
      if (Depth == 0 && T.is(tok::identifier))
        return T.getIdentifierInfo()->getName();
    }
    return "";
  }

  SourceFacts *Facts;
  NvccSyntax Syntax;
  const SourceManager *SM;
  std::deque<Token> Recent;
};

/// `(__FILE__, __LINE__)`: all that a checker in another file would be given.
bool passesOnlyItsPlace(llvm::StringRef Arguments) {
  return llvm::all_of(std::array{"(", "__FILE__", ",", "__LINE__", ")"},
                      [&](llvm::StringRef Part) {
                        Arguments = Arguments.ltrim();
                        return Arguments.consume_front(Part);
                      });
}

class Recorder : public PPCallbacks {
public:
  Recorder(SourceFacts &Facts, Preprocessor &PP,
           llvm::ArrayRef<std::string> AssertMacros)
      : Facts(Facts), PP(PP), SM(PP.getSourceManager()) {
    this->AssertMacros.insert_range(AssertMacros);
  }

  /// Skips the directive: a fatal error would end the file.
  bool FileNotFound(llvm::StringRef /*Name*/) override { return true; }

  void InclusionDirective(SourceLocation Hash, const Token & /*Keyword*/,
                          llvm::StringRef Name, bool /*IsAngled*/,
                          CharSourceRange /*Range*/, OptionalFileEntryRef File,
                          llvm::StringRef /*Folder*/, llvm::StringRef /*Rest*/,
                          const Module * /*Suggested*/, bool /*IsImported*/,
                          SrcMgr::CharacteristicKind /*Kind*/) override {
    if (File || isInPrelude(Hash))
      return;
    Facts.MissingHeaders.push_back({Hash, Name.str()});
    // Each is taken out, and so read once.
    if (const auto Template = Facts.HeaderTemplates.extract(Name.str()))
      if (const OptionalFileEntryRef Source =
              PP.getFileManager().getOptionalFileRef(Template.mapped())) {
        // Its own includes are looked up through this record.
        PP.getHeaderSearchInfo().getFileInfo(*Source);
        PP.EnterSourceFile(
            PP.getSourceManager().createFileID(*Source, Hash, SrcMgr::C_User),
            nullptr, Hash);
      }
  }

  void MacroDefined(const Token &Name, const MacroDirective *Defined) override {
    IdentifierInfo *Macro = Name.getIdentifierInfo();
    if (SM.isInSystemHeader(Name.getLocation()))
      return;
    // CUB and Thrust can be put in a namespace, but not once they are read.
    Facts.ClashesWithLibrary |=
        Macro->getName().ends_with("_WRAPPED_NAMESPACE") ||
        Macro->getName() == "CUB_NS_PREFIX";
    if (AssertMacros.contains(Macro->getName()))
      if (MacroInfo *Assertion =
              PP.getMacroInfo(PP.getIdentifierInfo("__launchlint_assert")))
        PP.appendDefMacroDirective(Macro, Assertion, Name.getLocation());
    if (llvm::any_of(Defined->getMacroInfo()->tokens(), [&](const Token &T) {
          return T.is(tok::identifier) &&
                 isCheck(T.getIdentifierInfo()->getName());
        }))
      Facts.CheckMacros.insert(Macro->getName());
    if (llvm::any_of(Defined->getMacroInfo()->tokens(), [](const Token &T) {
          return T.isOneOf(tok::kw_return, tok::kw_goto);
        }))
      Facts.JumpingMacros.insert(Macro->getName());
  }

  void MacroExpands(const Token &Name, const MacroDefinition & /*Definition*/,
                    SourceRange /*Range*/,
                    const MacroArgs * /*Args*/) override {
    if (!Facts.DisabledMacros.empty() &&
        Facts.DisabledMacros.contains(Name.getIdentifierInfo()->getName()))
      Facts.DisabledChecks.push_back(SM.getExpansionLoc(Name.getLocation()));
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation /*End*/) override {
    if (SM.isInSystemHeader(Range.getBegin()))
      return;
    auto [File, Begin] = SM.getDecomposedLoc(Range.getBegin());
    llvm::StringRef Text = SM.getBufferData(File);
    const unsigned End = SM.getFileOffset(Range.getEnd());
    llvm::StringRef Skipped = Text.slice(Begin, End);
    // "#if 0" is code that was taken out, not a debug build.
    const bool Abandoned = Skipped.ltrim("# \t").starts_with("if 0");
    Lexer Raw(SM.getLocForStartOfFile(File), PP.getLangOpts(), Text.begin(),
              Text.begin() + Begin, Text.end());
    llvm::StringRef Previous, Defining;
    for (Token T;
         !Raw.LexFromRawLexer(T) && SM.getFileOffset(T.getLocation()) < End;) {
      if (T.isAtStartOfLine())
        Defining = "";
      if (!T.is(tok::raw_identifier))
        continue;
      llvm::StringRef Word = T.getRawIdentifier();
      if (Previous == "define")
        Defining = Word;
      else if (!Abandoned && !Defining.empty() &&
               (isCheck(Word) || passesOnlyItsPlace(Text.substr(
                                     SM.getFileOffset(T.getEndLoc())))))
        Facts.DisabledMacros.insert(Defining);
      else if (!Abandoned && isCheck(Word))
        Facts.DisabledChecks.push_back(T.getLocation());
      Previous = Word;
    }
  }

private:
  /// What the prelude lacks would be seen only when it is not precompiled.
  bool isInPrelude(SourceLocation At) const {
    if (!SM.isInSystemHeader(At))
      return false;
    while (SM.isInSystemHeader(At) &&
           SM.getIncludeLoc(SM.getFileID(At)).isValid())
      At = SM.getIncludeLoc(SM.getFileID(At));
    return SM.getFileID(At) == PP.getPredefinesFileID();
  }

  bool isCheck(llvm::StringRef Word) const {
    return fetchesLastError(Word) || Facts.CheckMacros.contains(Word) ||
           Facts.DisabledMacros.contains(Word);
  }

  SourceFacts &Facts;
  Preprocessor &PP;
  const SourceManager &SM;
  llvm::StringSet<> AssertMacros;
};

/// Errors that nvcc does not give, and that leave the AST whole: about host and
/// device sides, PTX, or a `template` or `typename` that is left out.
bool isHarmless(unsigned Id) {
  return llvm::is_contained(
      std::initializer_list<unsigned>{
          diag::err_ref_bad_target, diag::err_attributes_are_not_compatible,
          diag::err_asm_invalid_input_constraint,
          diag::err_asm_invalid_output_constraint,
          diag::err_asm_invalid_input_size, diag::err_asm_invalid_output_size,
          diag::err_cuda_ovl_target, diag::err_cuda_device_exceptions,
          diag::err_cuda_vla, diag::err_typecheck_invalid_restrict_not_pointer,
          diag::err_asm_invalid_type_in_input,
          diag::err_missing_dependent_template_keyword,
          diag::err_typename_missing, diag::err_typename_missing_template},
      Id);
}

bool isClash(unsigned Id) {
  return llvm::is_contained(
      std::initializer_list<unsigned>{
          diag::err_redefinition, diag::err_redefinition_different_kind,
          diag::err_redefinition_different_type,
          diag::err_redefinition_different_typedef,
          diag::err_redefinition_of_enumerator, diag::err_conflicting_types,
          diag::err_ambiguous_reference, diag::err_ovl_ambiguous_call,
          diag::err_ovl_diff_return_type, diag::err_static_non_static,
          diag::err_using_decl_conflict},
      Id);
}

std::string undeclaredNameIn(llvm::StringRef Message) {
  static const llvm::Regex Undeclared(
      "^(use of undeclared identifier|unknown type name|no (member|template|"
      "type) named) '([A-Za-z0-9_]+)'");
  llvm::SmallVector<llvm::StringRef> Groups;
  return Undeclared.match(Message, &Groups) ? Groups[3].str() : "";
}

} // namespace

void SourceFacts::noteStandIn(SourceLocation At, llvm::StringRef Name) {
  LastStandIn = {At, Name.str()};
}

void SourceFacts::watch(Preprocessor &PP,
                        llvm::ArrayRef<std::string> AssertMacros) {
  PP.addPPCallbacks(std::make_unique<Recorder>(*this, PP, AssertMacros));
  PP.setTokenWatcher(LaunchLexer(*this, PP));
}

void SourceFacts::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                   const Diagnostic &Info) {
  if (Level != DiagnosticsEngine::Note)
    LastWasInLibrary = false;
  else if (Info.hasSourceManager() && Info.getLocation().isValid() &&
           !Info.getSourceManager().isInSystemHeader(Info.getLocation()))
    LibraryErrorCount += std::exchange(LastWasInLibrary, false) ? 1 : 0;
  if (Level != DiagnosticsEngine::Note)
    LastWasClash =
        isClash(Info.getID()) && Info.hasSourceManager() &&
        !Info.getSourceManager().isInSystemHeader(Info.getLocation());
  else if (LastWasClash && Info.getLocation().isValid())
    ClashesWithLibrary |=
        Info.getSourceManager().isInSystemHeader(Info.getLocation());
  if (Level < DiagnosticsEngine::Error || isHarmless(Info.getID()) ||
      Errors.size() >= MaxErrors)
    return;
  llvm::SmallString<128> Message;
  SourceLocation At = Info.getLocation();
  const bool InSource = At.isValid() && Info.hasSourceManager();
  if (InSource)
    At = Info.getSourceManager().getExpansionLoc(At);
  LastWasInLibrary = InSource && Level != DiagnosticsEngine::Fatal &&
                     Info.getSourceManager().isInSystemHeader(At);
  if (LastWasInLibrary)
    return;
  Info.FormatDiagnostic(Message);
  if (InSource && (Info.getLocation() == LastStandIn.first ||
                   Message.str().contains("'__launchlint_scope'")))
    Message = "use of undeclared identifier '" + LastStandIn.second + "'";
  if (InSource)
    Errors.push_back({At, Message.str().str(), undeclaredNameIn(Message)});
  if ((!InSource || Level == DiagnosticsEngine::Fatal) && FatalError.empty())
    FatalError = Message.str();
}

} // namespace launchlint
