// Keeps work between runs. Whatever is wrong with an entry makes it a miss.
#pragma once

#include "support/Files.h"
#include "support/Relocation.h"
#include "support/TemporaryFolder.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

namespace launchlint {

/// Some work's result, and the files that it depends on.
struct CacheEntry {
  FileHashes Inputs;
  std::string Contents;
  /// The contents name files where they were when it was stored.
  Relocation Moved = {};

  std::string pack() const;
  static llvm::Expected<CacheEntry> unpack(llvm::StringRef Bytes);
};

/// Waits until no other process is making the entry at \p Path.
class EntryLock {
public:
  explicit EntryLock(llvm::StringRef Path);
  EntryLock(const EntryLock &) = delete;
  ~EntryLock();

  bool isHeld() const { return IsHeld; }

private:
  int Descriptor = -1;
  bool IsHeld = false;
};

class Cache {
public:
  /// In $LAUNCHLINT_CACHE, or else the user's cache folder. If that is not
  /// \p Wanted or not writable, a temporary folder serves for this run.
  Cache(bool Wanted, const Overrides &Unsaved);

  // An entry that is given its project's \p Root is also found from another
  // checkout or installation. One that names a precompiled file cannot be.

  /// Where the entry for \p Key is kept; empty if there is no place at all.
  std::string pathFor(llvm::ArrayRef<std::string> Key,
                      llvm::StringRef Root = "") const;
  /// A hash of \p Text that is the same wherever the project lies.
  uint64_t hashAnywhere(llvm::StringRef Text, llvm::StringRef Root) const;

  /// Nothing unless the entry is whole and all its inputs are as they were.
  std::optional<CacheEntry> load(llvm::StringRef Path,
                                 llvm::StringRef Root = "");
  /// What rests on text that is not on disk has a place of its own, if that
  /// text lasts.
  void store(llvm::StringRef Path, const CacheEntry &Entry,
             llvm::StringRef Root = "") const;

  /// As FileHashes records it. An entry as an input stands for its own inputs.
  uint64_t hashOf(llvm::StringRef Input, const Relocation &Moved = {});
  bool isTemporary() const { return Temporary != nullptr; }

private:
  std::vector<std::string> movableFolders(llvm::StringRef Root) const;
  bool isCurrent(CacheEntry &Entry);

  const Overrides &Unsaved;
  std::string Folder, Build, Installation = resourcePath("");
  std::unique_ptr<TemporaryFolder> Temporary;
  llvm::StringMap<uint64_t> Hashes;
};

} // namespace launchlint
