// Paths and file contents.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <string>
#include <vector>

namespace launchlint {

/// Text that stands in for files on disk, by canonical path.
using Overrides = std::map<std::string, std::string, std::less<>>;

/// Files that were read, each with the hash of its contents.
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

llvm::Expected<std::string> readFile(llvm::StringRef Path,
                                     const Overrides &Unsaved = {});
/// Readers see the old contents or the new, never a part.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

std::string executablePath();
/// Where the headers and pages that ship with the binary are.
std::string resourcePath(llvm::StringRef Name);

} // namespace launchlint
