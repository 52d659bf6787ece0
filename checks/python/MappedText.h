// Text that knows where each of its bytes is written, through strings, escapes
// and a notebook's JSON.
#pragma once

#include "model/Span.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace launchlint::python {

/// What stands between a byte of CUDA and the file that holds it.
namespace quoting {
inline constexpr uint8_t String = 1, Escapes = 2, OneLine = 4, Braces = 8,
                         Percent = 16, Json = 32;
} // namespace quoting

struct Origin {
  const SourceFile *File = nullptr;
  unsigned Begin = 0, End = 0;
  uint8_t Quoting = 0;
  /// Otherwise it only stands in for what is written there.
  bool IsVerbatim = false;
};

class MappedText {
public:
  MappedText() = default;
  explicit MappedText(const SourceFile &File);
  /// Text that stands in for what is written at \p For.
  MappedText(llvm::StringRef Text, Origin For);

  llvm::StringRef text() const { return Text; }
  size_t size() const { return Text.size(); }
  llvm::ArrayRef<Origin> origins() const { return Origins; }
  /// The files that it is written in, each once, in order.
  std::vector<const SourceFile *> files() const;
  /// Where a stretch is written; only its start, if it is not all in one place.
  Origin originOf(size_t Begin, size_t End) const;

  MappedText slice(size_t Begin, size_t End = llvm::StringRef::npos) const;
  void append(llvm::StringRef Bytes, Origin From);
  MappedText &operator+=(const MappedText &More);
  /// It has gone through a further layer, such as `str.format`.
  void addQuoting(uint8_t More);

private:
  std::string Text;
  std::vector<Origin> Origins;
};

inline MappedText operator+(MappedText Left, const MappedText &Right) {
  return Left += Right;
}

/// What the inside of a Python or JSON string stands for.
MappedText unquote(const MappedText &Written, uint8_t Quoting);
/// How \p Text must be written there; none if it cannot be.
std::optional<std::string> quote(llvm::StringRef Text, uint8_t Quoting);

} // namespace launchlint::python
