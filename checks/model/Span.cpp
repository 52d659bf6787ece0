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

} // namespace launchlint
