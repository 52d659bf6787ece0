#include "support/IndexedText.h"

#include "llvm/Support/ConvertUTF.h"

namespace launchlint {

IndexedText::IndexedText(std::string Contents) : Text(std::move(Contents)) {
  // A byte order mark is no part of the first line.
  LineStarts.push_back(Text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  for (size_t At = Text.find('\n'); At != std::string::npos;
       At = Text.find('\n', At + 1))
    LineStarts.push_back(At + 1);
}

llvm::StringRef IndexedText::text(const Location &Where) const {
  return text().slice(offset(Where.Line, Where.Column),
                      offset(Where.EndLine, Where.EndColumn));
}

llvm::StringRef IndexedText::line(int64_t Number) const {
  return text().substr(offset(Number, 1)).split('\n').first.rtrim('\r');
}

size_t IndexedText::offset(int64_t Line, int64_t Column) const {
  if (Line > lineCount())
    return Text.size();
  const size_t Start = LineStarts[std::max<int64_t>(Line, 1) - 1];
  return std::min(Start + std::max<int64_t>(Column, 1) - 1, Text.size());
}

int64_t IndexedText::lineAt(size_t Offset) const {
  return std::max<int64_t>(
      llvm::upper_bound(LineStarts, Offset) - LineStarts.begin(), 1);
}

WidePosition IndexedText::widePosition(size_t Offset) const {
  const int64_t Line = lineAt(Offset);
  llvm::SmallVector<llvm::UTF16, 128> Before;
  llvm::convertUTF8ToUTF16String(asUtf8(text().slice(offset(Line, 1), Offset)),
                                 Before);
  return {Line, std::ssize(Before) + 1};
}

TextCache::TextCache(const Overrides &Unsaved) {
  for (const std::string &Path : llvm::make_first_range(Unsaved))
    Files.try_emplace(
        Path, llvm::expectedToOptional(readSource(Path, Unsaved)).value_or(""));
}

const IndexedText &TextCache::operator[](llvm::StringRef Path) {
  if (auto Known = Files.find(Path); Known != Files.end())
    return Known->second;
  return Files
      .try_emplace(Path,
                   llvm::expectedToOptional(readSource(Path)).value_or(""))
      .first->second;
}

std::pair<WidePosition, WidePosition>
TextCache::wideRange(const Location &Where) {
  const IndexedText &Source = (*this)[Where.File];
  const size_t Begin = Source.offset(Where.Line, Where.Column);
  const size_t End = Source.offset(Where.EndLine, Where.EndColumn);
  return {Source.widePosition(Begin),
          Source.widePosition(std::max(Begin, End))};
}

std::pair<WidePosition, WidePosition> TextCache::wideRange(const Edit &Change) {
  const IndexedText &Source = (*this)[Change.File];
  return {Source.widePosition(Change.Offset),
          Source.widePosition(Change.Offset + Change.Length)};
}

} // namespace launchlint
