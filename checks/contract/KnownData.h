// The integers that a program itself puts into a buffer, with a memset, a copy
// of what it has filled, or an earlier launch. Each is worked out when a run
// reads it, so a large buffer costs no more than a small one.
#pragma once

#include "model/Launch.h"
#include "model/Linear.h"

namespace launchlint {

class KnownData {
public:
  /// None if nothing is known of the buffer.
  static std::optional<KnownData> of(const Program &P, const Launch &L,
                                     const Buffer &Target,
                                     const Assignment &Values);

  /// The integer of this size at this offset, if it is known.
  std::optional<int64_t> operator()(int64_t Offset, int64_t Bytes);

private:
  struct Store {
    Filled Made;
    Int First = 0;
    /// The counters and indices in its offset, by falling stride.
    llvm::SmallVector<std::pair<Int, Expr>, 3> Steps = {};
  };

  explicit KnownData(const Assignment &Values)
      : Values(Values.fork(kind::Varying)) {}
  /// False if its offset cannot be traced back to its counters.
  bool add(const Filled &Made);
  std::optional<int64_t> compute(int64_t Offset, int64_t Bytes) const;

  Assignment Values;
  std::vector<Store> Stores;
  Range Covered;
  Int Shift = 0; ///< From an offset in the buffer to one in the stores.
  std::optional<Int> FillByte;
  llvm::DenseMap<std::pair<int64_t, int64_t>, std::optional<int64_t>> Known;
};

} // namespace launchlint
