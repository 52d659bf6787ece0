// A stretch of source text.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace launchlint {

struct Span;

struct SourceFile {
  std::string Path; ///< Absolute.
  llvm::StringRef Text;
  mutable std::vector<unsigned> LineStarts = {};
  /// What Span::macros gives for the spans in this file.
  mutable std::vector<std::vector<Span>> MacroChains = {};

  /// Where the text starts, after any byte order mark.
  unsigned firstLine() const {
    return Text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  }
  /// Line and column, from 1.
  std::pair<int64_t, int64_t> position(unsigned Offset) const;
};

struct Span {
  const SourceFile *File = nullptr;
  unsigned Begin = 0, End = 0;
  /// False for a piece of a macro's expansion: the span then shows the macro's
  /// use, and its text is not the text of the code.
  bool Exact = false;
  /// One more than its position among the file's MacroChains.
  unsigned MacroChain = 0;

  bool valid() const { return File != nullptr; }
  llvm::StringRef text() const {
    return File ? File->Text.slice(Begin, End) : "";
  }
  bool covers(const Span &Inner) const {
    return File == Inner.File && Begin <= Inner.Begin && Inner.End <= End;
  }
  Span front() const { return {File, Begin, Begin, Exact}; }
  Span back() const { return {File, End, End, Exact}; }
  /// Up to the semicolon that ends it; none if a macro hides that.
  Span withSemicolon() const;
  /// The blanks that start the span's first line.
  llvm::StringRef indentation() const {
    llvm::StringRef Line = File->Text.substr(File->Text.rfind('\n', Begin) + 1);
    return Line.take_while([](char C) { return C == ' ' || C == '\t'; });
  }
  llvm::StringRef lineEnd() const { return File->Text.detectEOL(); }
  /// Where the project's macros spell this code, innermost first.
  llvm::ArrayRef<Span> macros() const;
  void setMacros(std::vector<Span> Chain);
  /// Its lines, and those that backslashes join to them.
  Span wholeDirective() const;
  bool operator==(const Span &Other) const {
    return File == Other.File && Begin == Other.Begin && End == Other.End &&
           Exact == Other.Exact;
  }
};

} // namespace launchlint
