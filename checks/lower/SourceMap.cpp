#include "lower/SourceMap.h"

#include "lower/Blame.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace launchlint {
namespace {

/// A token's way through one expansion of a macro.
struct MacroStep {
  /// In the macro's body: the token, or the parameter that it was passed for.
  SourceLocation InBody;
  bool IsArgument = false;
};

/// Innermost first.
void traceMacros(SourceLocation At, const SourceManager &SM,
                 SmallVectorImpl<MacroStep> &Steps) {
  for (bool IsArgument = false; At.isMacroID();
       At = SM.getImmediateExpansionRange(At).getBegin()) {
    if (!SM.isMacroArgExpansion(At))
      Steps.push_back({At, IsArgument});
    else if (!std::exchange(IsArgument, true))
      traceMacros(SM.getImmediateSpellingLoc(At), SM, Steps);
  }
}

} // namespace

std::vector<Span> SourceMap::macrosSpelling(SourceRange Range) {
  SmallVector<MacroStep> OfBegin, OfEnd;
  traceMacros(Range.getBegin(), SM, OfBegin);
  traceMacros(Range.getEnd(), SM, OfEnd);
  std::vector<Span> Chain;
  for (const MacroStep &First : OfBegin) {
    const SourceLocation Spelled = SM.getSpellingLoc(First.InBody);
    if (SM.isInSystemHeader(Spelled) ||
        !SM.getFileEntryRefForID(SM.getFileID(Spelled)))
      continue;
    const auto *Last = llvm::find_if(OfEnd, [&](const MacroStep &Each) {
      return SM.getFileID(Each.InBody) == SM.getFileID(First.InBody);
    });
    // Code within one argument is only passed through.
    if (Last != OfEnd.end() &&
        !(First.IsArgument && Last->IsArgument && First.InBody == Last->InBody))
      Chain.push_back(measure({Spelled, SM.getSpellingLoc(Last->InBody)}));
  }
  llvm::erase(Chain, Span());
  return Chain;
}

const SourceFile &SourceMap::file(FileID Id) {
  auto [Entry, Added] = Files.try_emplace(Id);
  if (Added) {
    llvm::SmallString<256> Path(SM.getBufferName(SM.getLocForStartOfFile(Id)));
    if (OptionalFileEntryRef File = SM.getFileEntryRefForID(Id))
      Path = SM.getFileManager().getCanonicalName(*File);
    SM.getFileManager().makeAbsolutePath(Path);
    llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    Entry->second = {Path.str().str(), SM.getBufferData(Id)};
  }
  return Entry->second;
}

Span SourceMap::measure(SourceRange Range) {
  CharSourceRange Chars = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), SM, Context.getLangOpts());
  const bool Exact = Chars.isValid();
  if (!Exact) {
    // Nearest to the code is the macro argument that holds its start, if any.
    SourceLocation Start = SM.getFileLoc(Range.getBegin());
    Chars = Start == SM.getExpansionLoc(Range.getBegin())
                ? SM.getExpansionRange(Range)
                : CharSourceRange::getTokenRange(Start);
    Chars = Lexer::getAsCharRange(Chars, SM, Context.getLangOpts());
  }
  if (Chars.isInvalid())
    return {};
  auto [File, Begin] = SM.getDecomposedLoc(Chars.getBegin());
  auto [EndFile, End] = SM.getDecomposedLoc(Chars.getEnd());
  return {&file(File), Begin, File == EndFile ? std::max(Begin, End) : Begin,
          Exact};
}

Span SourceMap::span(SourceRange Range) {
  if (Range.isInvalid())
    return {};
  auto [Entry, Added] = Spans.try_emplace({Range.getBegin(), Range.getEnd()});
  Span &Place = Entry->second;
  if (Added) {
    Place = measure(Range);
    // A macro that is one token is a name for a value, and no place of a fault.
    if (Place.valid() && Range.getBegin().isMacroID() &&
        Range.getEnd().isMacroID() && Range.getBegin() != Range.getEnd())
      Place.setMacros(macrosSpelling(Range));
  }
  return Place;
}

Span SourceMap::span(const Stmt *S) {
  return S ? span(S->getSourceRange()) : Span();
}

Span SourceMap::statement(const Stmt *S) {
  // Text may follow a macro's argument only if the `;` is part of the argument
  // too, as in the lambda that a dispatch macro is given.
  return span(S).withSemicolon();
}

bool SourceMap::isSystem(const Decl *D) const {
  return D->getLocation().isInvalid() ||
         SM.isInSystemHeader(SM.getExpansionLoc(D->getLocation()));
}

std::string SourceMap::describe(const SourceError &Error) const {
  const std::string Text = llvm::formatv(
      "{0}:{1}: {2}", llvm::sys::path::filename(SM.getFilename(Error.At)),
      SM.getSpellingLineNumber(Error.At), Error.Message);
  const std::string Blame = blameFor(Error, Facts, SM);
  return Blame.empty() ? Text : Text + " (" + Blame + ")";
}

std::string SourceMap::errorWithin(SourceRange Range) const {
  if (Facts.Errors.empty() || Range.isInvalid())
    return "";
  // Offsets of file locations are ordered within one file.
  const CharSourceRange Expanded = SM.getExpansionRange(Range);
  for (const SourceError &Error : Facts.Errors)
    if (!(Error.At < Expanded.getBegin()) && !(Expanded.getEnd() < Error.At) &&
        SM.getFileID(Error.At) == SM.getFileID(Expanded.getBegin()))
      return describe(Error);
  return "";
}

std::string SourceMap::errorNear(SourceLocation At) const {
  At = SM.getExpansionLoc(At);
  const SourceError *Nearest = nullptr;
  int64_t Least = INT64_MAX;
  for (const SourceError &Error : Facts.Errors) {
    int64_t Distance = SM.getFileID(Error.At) == SM.getFileID(At)
                           ? std::abs(int64_t{SM.getFileOffset(Error.At)} -
                                      SM.getFileOffset(At))
                           : INT64_MAX - 1;
    if (Distance < Least)
      std::tie(Nearest, Least) = std::pair(&Error, Distance);
  }
  return Nearest ? describe(*Nearest) : "";
}

} // namespace launchlint
