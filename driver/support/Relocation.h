// Carries cached work to another checkout path or machine.
#pragma once

#include "llvm/Support/JSON.h"

namespace launchlint {

/// Folders as they were named, and as they are now.
struct Relocation {
  std::vector<std::string> From, To;

  /// \p Text with each path in it moved.
  std::string operator()(llvm::StringRef Text) const;
  /// Parses \p Text, and moves the paths in its strings and keys.
  llvm::Expected<llvm::json::Value> parse(llvm::StringRef Text) const;
};

} // namespace launchlint
