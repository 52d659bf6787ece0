// Keeps the project's own headers precompiled, in the cache. Files of one
// folder that begin with the same directives share them.
#pragma once

#include "parse/Preamble.h"
#include "run/Preludes.h"

namespace launchlint {

class Preambles {
public:
  Preambles(const Toolkit &Cuda, const Overrides &Unsaved, Cache &Stored,
            Preludes &Libraries)
      : Cuda(Cuda), Unsaved(Unsaved), Stored(Stored), Libraries(Libraries) {}

  /// One job for each preamble that is missing and worth building.
  std::vector<const Job *> nextToBuild(llvm::ArrayRef<const Job *> Jobs);
  /// Runs Clang, so it belongs in a worker.
  void build(const Job &Unit);
  /// Adds the headers in it to \p Inputs.
  std::optional<Preamble> find(const Job &Unit, FileHashes &Inputs);

private:
  struct Place {
    std::string Entry; ///< Empty if the unit can have no preamble.
    std::string Directives;
  };
  Place placeOf(const Job &Unit);
  /// It is built, or known to be of no use.
  bool isSettled(llvm::StringRef Entry);

  const Toolkit &Cuda;
  const Overrides &Unsaved;
  Cache &Stored;
  Preludes &Libraries;
};

} // namespace launchlint
