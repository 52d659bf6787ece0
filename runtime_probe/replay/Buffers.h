// The regions of a replay, allocated. They last as long as the process.
#pragma once

#include "runtime_probe/Data.h"
#include "runtime_probe/replay/Cuda.h"

namespace launchlint::probe {

class Buffers {
public:
  explicit Buffers(llvm::ArrayRef<Region> Regions);

  llvm::ArrayRef<Region> regions() const { return Regions; }
  cuda::Address base(size_t Position) const { return Bases[Position]; }

  /// Repeats \p Pattern over one region.
  void fill(size_t Position, const Bytes &Pattern) const;
  /// Gives each region a pattern: noise of its own, or positions if the
  /// kernel reads it.
  void fillAll(bool Noise) const;
  Bytes read(size_t Position, int64_t Count) const;

private:
  llvm::ArrayRef<Region> Regions;
  std::vector<cuda::Address> Bases;
  std::vector<Bytes> HostMemory;
};

} // namespace launchlint::probe
