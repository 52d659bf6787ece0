// A compile_commands.json file.
#pragma once

#include "support/CompileFlags.h"

#include "llvm/Support/Error.h"

#include <map>

namespace launchlint {

class CompileCommands {
public:
  /// The database in or under a folder above \p File; empty if there is none.
  static std::string find(llvm::StringRef File);
  /// \p Path names the database or its folder.
  static llvm::Expected<CompileCommands> load(llvm::StringRef Path);

  /// A file with no command borrows that of the nearest CUDA file.
  llvm::Expected<CompileFlags> flagsFor(llvm::StringRef File) const;

private:
  struct Command {
    std::string Folder;
    std::vector<std::string> Arguments;
  };
  std::map<std::string, Command, std::less<>> Commands;
};

} // namespace launchlint
