// NOLINT comments, with the syntax that clang-tidy gives them.
#pragma once

#include "project/CheckNames.h"
#include "support/IndexedText.h"

namespace launchlint {

/// What findings about the comments themselves carry in place of a check.
constexpr llvm::StringLiteral NoLintCheck = "launchlint-nolint";

/// A NOLINT, a NOLINTNEXTLINE, or a NOLINTBEGIN with its NOLINTEND.
struct Directive {
  struct Pattern {
    std::string Glob;
    bool Used = false;
  };

  Location Where;
  std::vector<Pattern> Patterns; ///< A bare directive has `*`.
  size_t Begin = 0, End = 0;     ///< The bytes that it covers.
  bool Unmatched = false;        ///< Half of a pair; it covers nothing.
};

std::vector<Directive> parseDirectives(llvm::StringRef File,
                                       const IndexedText &Source);

class Suppressions {
public:
  explicit Suppressions(TextCache &Texts) : Texts(Texts) {}

  /// Whether a comment at the finding, its launch or its kernel silences it.
  bool silences(const Finding &F);

  /// Errors for the halves of pairs in \p File that concern our checks.
  std::vector<Finding> unmatched(llvm::StringRef File);

  /// Warnings for the `cuda-` names in \p File that have silenced nothing so
  /// far, except those that only match checks which are off.
  std::vector<Finding> unused(llvm::StringRef File, const CheckSet &Enabled);

private:
  std::vector<Directive> &directivesIn(llvm::StringRef File);
  bool use(const Location &Where, llvm::StringRef Check, bool MustBeNamed);

  TextCache &Texts;
  llvm::StringMap<std::vector<Directive>> Files;
};

} // namespace launchlint
