// Gets a unit's lowered form, from the cache or from Clang.
#pragma once

#include "parse/LowerUnit.h"
#include "run/Preambles.h"

namespace launchlint {

class Modules {
public:
  Modules(const Toolkit &Cuda, const Overrides &Unsaved, Cache &Stored)
      : Shared(Stored), OwnHeaders(Cuda, Unsaved, Stored, Shared), Cuda(Cuda),
        Unsaved(Unsaved), Stored(Stored) {}

  /// All that decides the module but for the contents of files.
  std::vector<std::string> keyOf(const Job &Unit) const;
  /// Clang runs in a child, so that its memory is given back and a crash in a
  /// linked file costs only what that file would have told.
  LoweredUnit get(const Job &Unit, bool IsLinked);

  Cache &cache() const { return Stored; }

  Preludes Shared;
  Preambles OwnHeaders;

private:
  llvm::Expected<CacheEntry> lower(const Job &Unit, bool IsLinked);

  const Toolkit &Cuda;
  const Overrides &Unsaved;
  Cache &Stored;
};

} // namespace launchlint
