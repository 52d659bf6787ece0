// What CUDA's streams, events and synchronizes make one piece of work wait for.
#pragma once

#include "model/Launch.h"

namespace launchlint {

class Ordering {
public:
  Ordering(const Program &P, bool HasPerThreadStreams)
      : P(P), HasPerThreadStreams(HasPerThreadStreams) {}

  /// Whether anything between the two events may make the second wait for the
  /// first. In doubt it may, so that a "no" is evidence.
  /// With \p BeyondSeen, a wait whose condition `hostWaits` gives exactly does
  /// not count.
  bool mayOrder(size_t Earlier, size_t Later, bool BeyondSeen = false) const;
  /// Holds where the host is seen to wait for the first event before the
  /// second.
  Expr hostWaits(size_t Earlier, size_t Later) const;
  /// Whether the two wait for each other with nothing between: one is the
  /// legacy default stream, and the other is known to be a blocking one.
  bool areCoupled(Expr Stream, Expr Other) const;
  /// The stream that work gets which names none.
  bool isDefault(Expr Stream) const { return meant(Stream) == meant(0); }

private:
  Expr meant(Expr Stream) const;
  std::optional<bool> isBlocking(Expr Stream) const;

  const Program &P;
  const bool HasPerThreadStreams;
};

} // namespace launchlint
