// Findings that a project has accepted for now.
#pragma once

#include "support/IndexedText.h"

#include "llvm/Support/Error.h"

namespace launchlint {

/// Each entry accepts one fault, so a further copy of an old fault is new.
class Baseline {
public:
  struct Entry {
    std::string File; ///< Canonical here; relative to the baseline on disk.
    std::string Check, Kernel, Fault, Context;
    /// Older entries lack the rest. The launch's file is given if it differs.
    std::string Certainty, LaunchFile, Claim, Site, Outline;

    static Entry of(const Finding &F, TextCache &Texts);

    auto operator<=>(const Entry &) const = default;
  };

  static llvm::Expected<Baseline> read(llvm::StringRef Path);
  /// \p Folder is what the paths in \p Json are relative to.
  static llvm::Expected<Baseline> parse(llvm::StringRef Json,
                                        llvm::StringRef Folder);
  /// Replaces the file at \p Path atomically.
  llvm::Error write(llvm::StringRef Path) const;

  void add(const Finding &F, TextCache &Texts);
  void add(const Baseline &Other);
  void forget(llvm::function_ref<bool(const Entry &)> IsOutdated);

  /// For each finding, whether an entry accepts it. \p Unused gets the entries
  /// that accept none.
  std::vector<bool> accepts(llvm::ArrayRef<Finding> Findings, TextCache &Texts,
                            std::vector<Entry> *Unused = nullptr) const;

private:
  std::vector<Entry> Entries;
};

} // namespace launchlint
