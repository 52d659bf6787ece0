// The files of a project, and which includes which.
#pragma once

#include "project/Packages.h"
#include "project/SourceText.h"
#include "project/Toolkit.h"
#include "support/CompileFlags.h"
#include "support/Files.h"

#include "llvm/ADT/StringMap.h"

#include <set>

namespace launchlint {

enum class FileKind : uint8_t { Cuda, HostSource, Header, Other };
FileKind kindOf(llvm::StringRef Path);

/// The top of the checkout or source archive that holds \p File.
std::string projectRoot(llvm::StringRef File);
/// Those of files and folders, as the user names them.
std::set<std::string> projectRoots(llvm::ArrayRef<std::string> Paths);

/// What a file reads, going by its text.
struct IncludeClosure {
  /// The file itself and the headers found for it, but no system header.
  std::set<std::string> Files;
  /// As spelled: the system's or toolkit's headers, and those found nowhere.
  std::set<std::string> SystemHeaders, Unresolved;
  /// For a header that several folders of the project have, with no flag to
  /// choose among them: the one that was taken.
  std::map<std::string, std::string> Guessed;
  /// The quote folders after these were guessed.
  size_t GivenQuoteFolders = 0;
  bool MayLaunch = false, MayDefineKernel = false, TestsArchitecture = false;
};

class SourceTree {
public:
  SourceTree(const Toolkit &Cuda, const Overrides &Unsaved,
             bool SeeksPyTorch = true);

  /// The files below \p Folder, sorted. Hidden folders, build folders and
  /// virtual environments are left out.
  const std::vector<std::string> &filesBelow(llvm::StringRef Folder);
  /// The folders that filesBelow could not open.
  const std::set<std::string> &unreadable() const { return Unreadable; }

  /// On disk, or as unsaved text.
  bool exists(llvm::StringRef Path) const;
  bool isFile(llvm::StringRef Path) const {
    return launchlint::isFile(Path, Unsaved);
  }
  /// The files directly in \p Folder.
  std::vector<std::string> filesIn(llvm::StringRef Folder) const;
  const TextFacts &facts(llvm::StringRef File);

  /// The project's file that `#include "Name"` most likely means; empty if
  /// none.
  std::string nearestFile(llvm::StringRef Name, llvm::StringRef Root,
                          llvm::StringRef Includer);

  /// Follows the includes of \p File. Where \p Flags do not lead to a header,
  /// adds to them the nearest folder of the project that has it, or else those
  /// of an installed package.
  IncludeClosure followIncludes(llvm::StringRef File, CompileFlags &Flags);

private:
  void walk(const std::string &Folder, std::vector<std::string> &Files);
  const std::string &fileIn(llvm::StringRef Folder, llvm::StringRef Name);
  std::string search(llvm::ArrayRef<std::string> Folders, llvm::StringRef Name);
  std::string guessFolder(llvm::StringRef Name, llvm::StringRef Root,
                          llvm::StringRef Includer);
  bool hasRival(llvm::StringRef Name, llvm::StringRef Root,
                llvm::StringRef Taken);
  bool addInstalled(llvm::StringRef Header, llvm::StringRef Root,
                    CompileFlags &Flags);
  std::string resolve(const IncludeLine &Line, llvm::StringRef Includer,
                      llvm::StringRef Root, CompileFlags &Flags,
                      IncludeClosure &Closure);

  const Overrides &Unsaved;
  std::vector<std::string> SystemFolders;
  bool HasToolkit, SeeksPyTorch;
  Packages Installed;
  /// For each root, its files by their names without a folder.
  llvm::StringMap<llvm::StringMap<std::vector<llvm::StringRef>>> ByName;
  llvm::StringMap<std::vector<std::string>> Listings;
  llvm::StringMap<TextFacts> Scanned;
  llvm::StringMap<bool> Rivalled;
  /// A path as composed, to the canonical path; empty if there is no such file.
  llvm::StringMap<std::string> Lookups;
  std::set<std::string> Unreadable;
};

} // namespace launchlint
