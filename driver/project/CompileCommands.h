// A compile_commands.json file.
#pragma once

#include "support/CompileFlags.h"

#include "llvm/Support/Error.h"

#include "support/Files.h"
#include <map>

namespace launchlint {

class CompileCommands {
public:
  /// The database in or under a folder above \p File; empty if there is none.
  static std::string find(llvm::StringRef File, const Overrides &Unsaved);
  /// \p Path names the database or its folder.
  static llvm::Expected<CompileCommands> load(llvm::StringRef Path,
                                              const Overrides &Unsaved);

  /// A file with no command borrows that of the nearest CUDA file.
  llvm::Expected<CompileFlags> flagsFor(llvm::StringRef File,
                                        size_t Build = 0) const;
  /// A file may be built several times, with other flags.
  size_t countFor(llvm::StringRef File) const { return Commands.count(File); }

private:
  struct Command {
    std::string Folder;
    std::vector<std::string> Arguments;
  };
  std::multimap<std::string, Command, std::less<>> Commands;
};

} // namespace launchlint
