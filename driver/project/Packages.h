// Installed libraries whose headers are not on the compiler's default path.
#pragma once

#include "support/CompileFlags.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

namespace launchlint {

class Packages {
public:
  /// The include folders that a build would add for `#include <Header>`; none
  /// if no installed package has it.
  llvm::ArrayRef<std::string> foldersFor(llvm::StringRef Header,
                                         llvm::StringRef Root);

private:
  struct Package {
    /// Its own folders, then those of the packages that its headers include.
    std::vector<std::string> Folders;
    size_t OwnFolders = 1;
  };

  static std::vector<Package> find(llvm::StringRef Root);

  llvm::StringMap<std::vector<Package>> ByRoot;
  llvm::StringMap<llvm::ArrayRef<std::string>> Answers;
};

/// Where PyTorch's installed headers are among these flags; empty if nowhere.
llvm::StringRef pyTorchFolder(const CompileFlags &Flags);
bool isPyTorchHeader(llvm::StringRef Header);

/// Builds name installed packages with -I. They are still not the project.
void moveInstalledToSystem(CompileFlags &Flags);
/// Adds what PyTorch's own build support would, if the file uses it.
void addPyTorchFlags(CompileFlags &Flags);

} // namespace launchlint
