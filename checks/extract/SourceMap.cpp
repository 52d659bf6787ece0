#include "extract/SourceMap.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace launchlint {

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

Span SourceMap::span(SourceRange Range) {
  if (Range.isInvalid())
    return {};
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

Span SourceMap::span(const Stmt *S) {
  if (!S)
    return {};
  auto [Entry, Added] = Spans.try_emplace(S);
  if (Added)
    Entry->second = span(S->getSourceRange());
  return Entry->second;
}

Span SourceMap::statement(const Stmt *S) {
  Span Whole = span(S);
  // Text added after a macro's argument would land inside the macro's use.
  if (!Whole.Exact || SM.isMacroArgExpansion(S->getEndLoc()))
    return {};
  if (Whole.text().ends_with(";"))
    return Whole;
  llvm::StringRef Rest = Whole.File->Text.substr(Whole.End).ltrim();
  if (!Rest.starts_with(";"))
    return {};
  Whole.End = Rest.begin() - Whole.File->Text.begin() + 1;
  return Whole;
}

std::string SourceMap::shortText(const Stmt *S) {
  Span Where = span(S);
  llvm::StringRef Text = Where.text();
  return Where.Exact && Text.size() <= 60 && !Text.contains('\n') ? Text.str()
                                                                  : "";
}

bool SourceMap::isSystem(const Decl *D) const {
  return D->getLocation().isInvalid() ||
         SM.isInSystemHeader(SM.getExpansionLoc(D->getLocation()));
}

bool SourceMap::within(SourceLocation At, SourceRange Range) const {
  // Offsets of file locations are ordered within one file.
  CharSourceRange Expanded = SM.getExpansionRange(Range);
  return Range.isValid() && !(At < Expanded.getBegin()) &&
         !(Expanded.getEnd() < At) &&
         SM.getFileID(At) == SM.getFileID(Expanded.getBegin());
}

std::string SourceMap::describe(const SourceError &Error) const {
  std::string Text = llvm::formatv(
      "{0}:{1}: {2}", llvm::sys::path::filename(SM.getFilename(Error.At)),
      SM.getSpellingLineNumber(Error.At), Error.Message);
  if (Facts.MissingHeaders.empty())
    return Text;
  return llvm::formatv("{0} (header '{1}' was not found; add its folder with "
                       "--extra-arg=-I<folder>)",
                       Text, Facts.MissingHeaders.front());
}

std::string SourceMap::errorWithin(SourceRange Range) const {
  for (const SourceError &Error : Facts.Errors)
    if (within(Error.At, Range))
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

bool SourceMap::hasDisabledCheck(SourceLocation From, SourceLocation To) const {
  return llvm::any_of(Facts.DisabledChecks, [&](SourceLocation At) {
    return within(At, {From, To});
  });
}

} // namespace launchlint
