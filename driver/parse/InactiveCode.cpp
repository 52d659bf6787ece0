#include "parse/InactiveCode.h"

#include "model/Finding.h"
#include "model/LaunchApi.h"
#include "project/SourceText.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace launchlint {
namespace {

StringRef lineFrom(StringRef Text, size_t Offset) {
  return Text.substr(Offset)
      .take_until([](char C) { return C == '\n' || C == '\r' || C == '/'; })
      .rtrim(" \t\\");
}

/// The name before `<<<`, and before any template arguments.
StringRef kernelBefore(ArrayRef<Token> Tokens) {
  int Depth = 0;
  for (const Token &T : llvm::reverse(Tokens)) {
    Depth +=
        T.is(tok::greater) + 2 * T.is(tok::greatergreater) - T.is(tok::less);
    if (Depth == 0 && T.is(tok::raw_identifier))
      return T.getRawIdentifier();
  }
  return "";
}

class Recorder : public PPCallbacks {
public:
  Recorder(Preprocessor &PP, InactiveCode &Out)
      : PP(PP), SM(PP.getSourceManager()), Out(Out) {}

  void Else(SourceLocation /*At*/, SourceLocation If) override { LastIf = If; }

  void Ifndef(SourceLocation /*At*/, const Token &Name,
              const MacroDefinition &Known) override {
    if (!Known)
      defineIfDemanded(Name);
  }
  void Defined(const Token &Name, const MacroDefinition &Known,
               SourceRange /*Range*/) override {
    if (!Known)
      defineIfDemanded(Name);
  }

  void MacroDefined(const Token &Name, const MacroDirective *Defined) override {
    if (llvm::any_of(Defined->getMacroInfo()->tokens(),
                     [&](const Token &T) {
                       return T.is(tok::lesslessless) ||
                              (T.is(tok::identifier) &&
                               launches(T.getIdentifierInfo()->getName()));
                     }) &&
        !SM.isInSystemHeader(Name.getLocation()))
      Out.LaunchMacros.insert(Name.getIdentifierInfo()->getName());
  }

  void MacroUndefined(const Token &Name, const MacroDefinition & /*Known*/,
                      const MacroDirective * /*Undefined*/) override {
    Undefined.insert(Name.getIdentifierInfo()->getName());
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation /*End*/) override {
    if (SM.isInSystemHeader(Range.getBegin()))
      return;
    const auto [File, Begin] = SM.getDecomposedLoc(Range.getBegin());
    const StringRef Text = SM.getBufferData(File);
    const unsigned End = SM.getFileOffset(Range.getEnd());
    const StringRef Directive = lineFrom(Text, Begin).ltrim("# \t");
    Open = {Directive.starts_with("else")
                ? Branch{lineFrom(Text, SM.getFileOffset(LastIf)), true}
                : Branch{Directive}};
    if (const std::vector<std::string> Macros = macrosFor(Open.front());
        !Macros.empty())
      Out.Blocks.push_back({Macros.front(), Text.slice(Begin, End).str(),
                            File != SM.getMainFileID()});

    Lexer Raw(SM.getLocForStartOfFile(File), PP.getLangOpts(), Text.begin(),
              Text.begin() + Begin, Text.end());
    std::vector<Token> Line;
    bool IsFirst = true;
    for (Token T; Raw.LexFromRawLexer(T),
                  !T.is(tok::eof) && SM.getFileOffset(T.getLocation()) < End;) {
      // The kernel's name may be on the line before its `<<<`.
      if (T.isAtStartOfLine() && !Line.empty() &&
          (T.is(tok::hash) || Line.front().is(tok::hash))) {
        if (!std::exchange(IsFirst, false))
          read(Line, Text);
        Line.clear();
      }
      Line.push_back(T);
    }
  }

private:
  struct Branch {
    StringRef Test;
    bool IsElse = false;
  };

  /// An `#error` right under `#ifndef NAME` says that the build defines it. Its
  /// value is not known, so it stands for itself.
  void defineIfDemanded(const Token &Name) {
    const SourceLocation At = Name.getLocation();
    if (!At.isFileID() || SM.isInSystemHeader(At))
      return;
    const auto [File, Offset] = SM.getDecomposedLoc(At);
    const StringRef Text = SM.getBufferData(File);
    const StringRef Directive =
        lineFrom(Text, Text.rfind('#', Offset)).ltrim("# \t");
    StringRef Next = Text.substr(Text.find('\n', Offset)).ltrim();
    if (!Next.consume_front("#") || !Next.ltrim().starts_with("error") ||
        macrosFor({Directive, /*IsElse=*/true}) !=
            std::vector{Name.getIdentifierInfo()->getName().str()})
      return;
    MacroInfo *Macro = PP.AllocateMacroInfo(At);
    Macro->setTokens(Name, PP.getPreprocessorAllocator());
    Macro->setDefinitionEndLoc(At);
    Out.DemandedMacros.insert(Name.getIdentifierInfo()->getName());
    PP.appendDefMacroDirective(Name.getIdentifierInfo(), Macro);
  }

  bool launches(StringRef Word) const {
    return isLaunchFunction(Word) || Out.LaunchMacros.contains(Word);
  }

  std::vector<std::string> macrosFor(const Branch &Wanted) const {
    return macrosToEnable(Wanted.Test, Wanted.IsElse, [&](StringRef Name) {
      // The test that demanded it has failed already, and skips its #else.
      return Undefined.contains(Name) ||
             (PP.isMacroDefined(Name) && !Out.DemandedMacros.contains(Name));
    });
  }

  /// One directive, or all the code between two.
  void read(ArrayRef<Token> Tokens, StringRef Text) {
    auto IsLaunch = [&](const Token &T) {
      return T.is(tok::lesslessless) ||
             (T.is(tok::raw_identifier) && launches(T.getRawIdentifier()));
    };
    if (!Tokens.front().is(tok::hash)) {
      for (const auto [I, T] : llvm::enumerate(Tokens))
        if (IsLaunch(T) && !(I > 0 && isDeclaredAfter(Tokens[I - 1], T)))
          add(T, T.is(tok::lesslessless) ? kernelBefore(Tokens.take_front(I))
                                         : "");
      return;
    }
    const StringRef Directive =
        lineFrom(Text, SM.getFileOffset(Tokens.front().getLocation()))
            .ltrim("# \t");
    if (Directive.starts_with("if"))
      Open.push_back({Directive});
    else if (Directive.starts_with("elif"))
      Open.back() = {Directive};
    else if (Directive.starts_with("else"))
      Open.back().IsElse = true;
    else if (Directive.starts_with("endif") && Open.size() > 1)
      Open.pop_back();
    else if (Directive.starts_with("include"))
      addHeader(Tokens.front().getLocation(), Text);
    else if (Directive.starts_with("define") && Tokens.size() > 2 &&
             Tokens[2].is(tok::raw_identifier) &&
             llvm::any_of(Tokens.drop_front(3), IsLaunch))
      Out.LaunchMacros.insert(Tokens[2].getRawIdentifier());
  }

  /// As in `operator<<<T>` and `CUresult cuLaunchKernel(`.
  static bool isDeclaredAfter(const Token &Before, const Token &Launch) {
    if (!Before.is(tok::raw_identifier))
      return Before.is(tok::star);
    const StringRef Word = Before.getRawIdentifier();
    return Launch.is(tok::lesslessless)
               ? Word == "operator"
               : !llvm::is_contained({"return", "else", "do"}, Word);
  }

  void addHeader(SourceLocation Hash, StringRef Text) {
    const TextFacts Line =
        scanText(Text.substr(SM.getFileOffset(Hash)).take_until([](char C) {
          return C == '\n' || C == '\r';
        }));
    if (Line.Includes.empty() || macrosFor(Open.front()).empty())
      return;
    const OptionalFileEntryRef File = PP.LookupFile(
        Hash, Line.Includes.front().Name, Line.Includes.front().Angled, nullptr,
        nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
    if (!File ||
        PP.getHeaderSearchInfo().getFileDirFlavor(*File) != SrcMgr::C_User)
      return;
    if (const auto Contents =
            PP.getSourceManager().getMemoryBufferForFileOrNone(*File);
        Contents && scanText(Contents->getBuffer()).MayLaunch)
      add({asUtf8(SM.getFileManager().getCanonicalName(*File))});
  }

  void add(const Token &At, StringRef Kernel) {
    if (const OptionalFileEntryRef File =
            SM.getFileEntryRefForID(SM.getFileID(At.getLocation())))
      add({asUtf8(SM.getFileManager().getCanonicalName(*File)),
           SM.getSpellingLineNumber(At.getLocation()),
           SM.getSpellingColumnNumber(At.getLocation()), asUtf8(Kernel)});
  }

  void add(InactiveLaunch Found) {
    const Branch &Outer = Open.front();
    Found.Condition =
        asUtf8((Outer.IsElse ? "the #else of #" : "#") + Outer.Test.str());
    if (!macrosFor(Outer).empty())
      for (const Branch &Each : Open)
        for (const std::string &Macro : macrosFor(Each))
          Found.Macros.push_back("-D" + Macro);
    Out.Launches.push_back(std::move(Found));
  }

  Preprocessor &PP;
  const SourceManager &SM;
  InactiveCode &Out;
  SourceLocation LastIf;
  /// By the source, so that no option could define them.
  llvm::StringSet<> Undefined;
  /// The branches around the skipped code that is being read, outermost first.
  std::vector<Branch> Open;
};

} // namespace

void watchInactiveCode(Preprocessor &PP, InactiveCode &Out) {
  PP.addPPCallbacks(std::make_unique<Recorder>(PP, Out));
}

} // namespace launchlint
