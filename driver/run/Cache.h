// Keeps work between runs. Whatever is wrong with an entry makes it a miss.
#pragma once

#include "parse/LintUnit.h"

namespace launchlint {

class Cache {
public:
  /// In $LAUNCHLINT_CACHE, or else the user's cache folder. If that is not
  /// \p Wanted or not writable, a temporary folder serves for this run.
  Cache(bool Wanted, const Overrides &Unsaved);
  Cache(const Cache &) = delete;
  Cache &operator=(const Cache &) = delete;
  ~Cache();

  /// Where the entry for \p Key is kept; empty if there is no place at all.
  std::string pathFor(llvm::ArrayRef<std::string> Key) const;

  /// Nothing unless the entry is whole and all its inputs are as they were.
  std::optional<UnitResult> load(llvm::StringRef Path);
  void store(llvm::StringRef Path, const UnitResult &Result) const;

  bool isTemporary() const { return Temporary; }

private:
  const Overrides &Unsaved;
  std::string Folder, Build;
  bool Temporary = false;
  llvm::StringMap<uint64_t> Hashes;
};

/// As UnitResult::Inputs records it; 0 if the file cannot be read.
uint64_t hashOfFile(llvm::StringRef Path, const Overrides &Unsaved = {});

} // namespace launchlint
