// Reads inline PTX, and says which operation each instruction is.
#pragma once

#include "ir/Operation.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

namespace launchlint::ptx {

/// "%2", "tmp", "%laneid" or "0x1f". A list has several, as "{a, b}" and "d|p"
/// do; so has an address, whose terms are added up.
struct Operand {
  llvm::SmallVector<llvm::StringRef, 1> Terms;
  bool IsAddress = false, IsVector = false;
};

struct Instruction {
  llvm::StringRef Label, Predicate; ///< The latter may start with '!'.
  /// "ld", "global", "v4", "f32". Empty for a lone label.
  llvm::SmallVector<llvm::StringRef> Words;
  std::vector<Operand> Operands;

  llvm::StringRef name() const { return Words.empty() ? "" : Words.front(); }
  bool has(llvm::StringRef Word) const;
  /// The types among its words, in order.
  llvm::SmallVector<ir::Format, 2> formats() const;
  /// None for what lowering writes out itself, such as `mov` and `bra`.
  ir::Operation operation() const;
};

/// The results refer to \p Text, from which comments are blanked.
std::vector<Instruction> parse(std::string &Text);

} // namespace launchlint::ptx
