// The text behind findings, from disk or from memory.
#pragma once

#include "model/Finding.h"
#include "support/Files.h"

#include "llvm/ADT/StringMap.h"

namespace launchlint {

/// A line and a column, both from 1, the column in UTF-16 code units: how
/// SARIF and editors count.
struct WidePosition {
  int64_t Line = 1, Column = 1;
};

/// Positions outside the text are moved to the nearest one inside it.
class IndexedText {
public:
  explicit IndexedText(std::string Contents);

  llvm::StringRef text() const { return Text; }
  llvm::StringRef text(const Location &Where) const;
  /// Without its line end.
  llvm::StringRef line(int64_t Number) const;
  int64_t lineCount() const { return std::ssize(LineStarts); }

  size_t offset(int64_t Line, int64_t Column) const;
  int64_t lineAt(size_t Offset) const;
  WidePosition widePosition(size_t Offset) const;

private:
  std::string Text;
  std::vector<size_t> LineStarts;
};

/// Reads each file once. One that cannot be read is empty.
class TextCache {
public:
  explicit TextCache(const Overrides &Unsaved = {});

  const IndexedText &operator[](llvm::StringRef Path);

  std::pair<WidePosition, WidePosition> wideRange(const Location &Where);
  std::pair<WidePosition, WidePosition> wideRange(const Edit &Change);

private:
  llvm::StringMap<IndexedText> Files;
};

} // namespace launchlint
