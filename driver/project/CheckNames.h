// Choosing checks by name.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <set>

namespace launchlint {

using CheckSet = std::set<std::string, std::less<>>;

CheckSet defaultChecks();
/// Applies clang-tidy's globs, such as `-*,cuda-block-limit`, to \p Checks.
llvm::Error applyGlobs(llvm::StringRef Globs, CheckSet &Checks);

llvm::Error unknownCheck(llvm::StringRef Name);
/// "unknown KIND 'NAME'; did you mean '...'?"
llvm::Error unknownName(llvm::StringRef Kind, llvm::StringRef Name,
                        llvm::ArrayRef<llvm::StringRef> Known);

} // namespace launchlint
