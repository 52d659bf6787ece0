// Keeps the layers of preludes precompiled, in the cache.
#pragma once

#include "parse/Prelude.h"
#include "run/Cache.h"

namespace launchlint {

/// Clang finds the layers below by their paths, so a path must never come to
/// mean other bytes.
std::string nameByContents(llvm::StringRef Entry, llvm::StringRef File);

class Preludes {
public:
  /// A prelude's first layers, as far as they are precompiled.
  struct Ready {
    std::vector<std::string> Files;
    /// Stands for all the headers in them.
    FileHashes Inputs;
  };

  explicit Preludes(Cache &Stored) : Stored(Stored) {}

  /// The beginnings of \p Wanted that are worth building next. Each lacks only
  /// its last layer.
  std::vector<Prelude> nextToBuild(llvm::ArrayRef<Prelude> Wanted);
  /// Adds one layer to what is ready. Runs Clang, so it belongs in a worker.
  void extend(const Prelude &Layers);
  /// Builds all that is missing, each layer in a child.
  void complete(const Prelude &Layers);
  Ready find(const Prelude &Layers);

private:
  std::string entryFor(const Layer &Next, const Ready &Before) const;

  Cache &Stored;
  /// By cache entry, the file that has been checked for damage.
  llvm::StringMap<std::string> Checked;
  std::set<Prelude> Tried;
};

} // namespace launchlint
