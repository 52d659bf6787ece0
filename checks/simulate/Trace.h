// Where the accesses of a run have gone, for comparing one run with another.
#pragma once

#include "model/Span.h"

#include <map>
#include <optional>

namespace launchlint::simulate {

/// Of one access in the code, within one buffer.
struct Trace {
  struct Visit {
    int64_t Offset = 0;
    unsigned Thread = 0;
    auto operator<=>(const Visit &) const = default;
  };

  Span Where;
  bool Writes = false;
  int64_t Bytes = 0;
  uint32_t Object = 0;
  std::optional<size_t> Region; ///< Among those of the launch.
  std::vector<Visit> Visits;    ///< By offset, and never empty.

  int64_t first() const { return Visits.front().Offset; }
  int64_t last() const { return Visits.back().Offset; }
  /// The first visit to a place that \p Other does not go to; null if none.
  const Visit *firstBeyond(const Trace &Other) const;
};

/// By site, object and whether it writes. The keys are the same in all runs of
/// one kernel that follow each other.
using Traces = std::map<std::tuple<uint32_t, uint32_t, bool>, Trace>;

} // namespace launchlint::simulate
