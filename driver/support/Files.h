// Paths and file contents.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace launchlint {

/// Text that stands in for files on disk, by canonical path.
struct Overrides : std::map<std::string, std::string, std::less<>> {
  using map::map;

  /// Files on disk that are to count as absent.
  std::set<std::string, std::less<>> Removed;
  /// Those of the texts that a script holds, each with its compiler options.
  /// They are no files of the project.
  std::map<std::string, std::vector<std::string>, std::less<>> Embedded;
  /// The same text is likely to be linted again, which an editor's is not.
  bool IsLasting = false;

  bool changes(llvm::StringRef File) const {
    return contains(File) || Removed.contains(File);
  }
  bool changesAny() const { return !empty() || !Removed.empty(); }
  /// Whether one of the texts lies below \p Folder, which need not be on disk.
  bool hasFileBelow(llvm::StringRef Folder) const;
  /// The canonical form of \p Path if that may be one of these; else \p Path.
  std::string keyFor(llvm::StringRef Path) const;
};

/// Files that were read, each with the hash of its contents; 0 for a path that
/// was looked for in vain.
using FileHashes = std::map<std::string, uint64_t>;

/// Absolute, with links resolved if the file exists. A relative \p Path starts
/// at \p Base, or else at the working directory.
std::string canonicalPath(llvm::StringRef Path, llvm::StringRef Base = "");
/// Relative to the working directory if it lies there.
std::string displayPath(llvm::StringRef Path);
std::string joinPath(llvm::StringRef Folder, llvm::StringRef Name);
/// Whether \p Path is \p Folder or lies below it.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);
/// The folders directly in \p Folder, sorted; none if it cannot be listed.
std::vector<std::string> foldersIn(llvm::StringRef Folder);

/// A plain file, on disk or as text. \p Path is canonical.
bool isFile(llvm::StringRef Path, const Overrides &Unsaved);

/// Refuses what is not a plain file, since a pipe or a device may never end.
llvm::Expected<std::string> readFile(llvm::StringRef Path,
                                     const Overrides &Unsaved = {},
                                     uint64_t MaxMiB = 1024);
/// Text that a person wrote. A CR that ends a line alone becomes an LF, so all
/// offsets stay. \p Hash is that of the bytes as they are saved.
llvm::Expected<std::string> readSource(llvm::StringRef Path,
                                       const Overrides &Unsaved = {},
                                       uint64_t *Hash = nullptr);
/// The same for Python. A notebook may be larger, as it holds its pictures.
llvm::Expected<std::string> readScript(llvm::StringRef Path,
                                       const Overrides &Unsaved);
/// As FileHashes records it; 0 if the file cannot be read, and 1 for a folder.
uint64_t hashOfFile(llvm::StringRef Path, const Overrides &Unsaved = {});

/// Readers see the old contents or the new, never a part. A file that exists
/// keeps its mode, its owner and its other names.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

std::string executablePath();
/// Where the headers and pages that ship with the binary are.
std::string resourcePath(llvm::StringRef Name);
/// The manual's page for a check.
std::string pageOf(llvm::StringRef Check);

} // namespace launchlint
