#include "model/Span.h"

#include "llvm/ADT/STLExtras.h"

namespace launchlint {

std::pair<int64_t, int64_t> SourceFile::position(unsigned Offset) const {
  if (LineStarts.empty()) {
    LineStarts.push_back(firstLine());
    for (size_t At = Text.find('\n'); At != llvm::StringRef::npos;
         At = Text.find('\n', At + 1))
      LineStarts.push_back(At + 1);
  }
  Offset = std::max(Offset, LineStarts.front());
  auto Next = llvm::upper_bound(LineStarts, Offset);
  return {Next - LineStarts.begin(), Offset - *std::prev(Next) + 1};
}

llvm::ArrayRef<Span> Span::macros() const {
  if (MacroChain == 0)
    return {};
  return File->MacroChains[MacroChain - 1];
}

void Span::setMacros(std::vector<Span> Chain) {
  if (Chain.empty())
    return;
  if (File->MacroChains.empty() || File->MacroChains.back() != Chain)
    File->MacroChains.push_back(std::move(Chain));
  MacroChain = File->MacroChains.size();
}

Span Span::wholeDirective() const {
  const llvm::StringRef Text = File->Text;
  auto GoesOn = [&](size_t LineEnd) {
    return LineEnd != llvm::StringRef::npos &&
           Text.take_front(LineEnd).rtrim('\r').ends_with("\\");
  };
  size_t Before = Text.rfind('\n', Begin), After = Text.find('\n', End);
  while (GoesOn(Before))
    Before = Text.rfind('\n', Before);
  while (GoesOn(After))
    After = Text.find('\n', After + 1);
  return {File, static_cast<unsigned>(Before + 1),
          static_cast<unsigned>(std::min(After, Text.size())), true};
}

Span Span::withSemicolon() const {
  if (!Exact || text().ends_with(";"))
    return Exact ? *this : Span();
  const llvm::StringRef Rest = File->Text.substr(End).ltrim();
  if (!Rest.starts_with(";"))
    return {};
  return {File, Begin,
          static_cast<unsigned>(Rest.begin() - File->Text.begin() + 1), true};
}

} // namespace launchlint
