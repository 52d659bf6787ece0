// Builds define macros such as GPU or HAVE_CUDA=1, without which part of the
// code is not there. This finds them from the `#if` lines themselves.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace launchlint {

/// Code of the project's that the preprocessor skipped.
struct DisabledBlock {
  std::string Macro; ///< "NAME" or "NAME=VALUE", which would enable it.
  std::string Text;
  bool IsInHeader = false;

  static void fields(auto &Self, auto Field) {
    Field("macro", Self.Macro);
    Field("text", Self.Text);
    Field("inHeader", Self.IsInHeader);
  }
};

/// The definitions that make the test of \p Directive ("ifdef GPU ...") hold,
/// or with \p ForElse fail. None if none are evident.
std::vector<std::string>
macrosToEnable(llvm::StringRef Directive, bool ForElse,
               llvm::function_ref<bool(llvm::StringRef)> IsDefined);

/// The macro that hides most of the \p Undeclared names; empty if there is
/// none.
std::string missingMacro(const std::set<std::string> &Undeclared,
                         llvm::ArrayRef<DisabledBlock> Disabled);

/// For each macro, the identifiers in the code that it hides, each between
/// blanks.
std::map<std::string, std::string>
hiddenWords(llvm::ArrayRef<DisabledBlock> Disabled);

/// The macro of the first block that has a launch; empty if none has.
std::string macroForLaunches(llvm::ArrayRef<DisabledBlock> Disabled);

} // namespace launchlint
