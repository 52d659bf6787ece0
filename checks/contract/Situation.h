// A launch with a value for everything that the host decides, from which a
// replay can be read off.
#pragma once

#include "contract/Contract.h"
#include "model/Pointer.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace launchlint {

/// New values for sizes, which may be inputs or constants of the source.
using Resized = llvm::SmallVector<std::pair<Expr, Int>>;

class Situation {
public:
  /// Takes the host's values from \p Chosen, and makes up those that it lacks.
  Situation(const Contract &A, const Assignment &Chosen,
            const Resized &Sizes = {});

  const Launch &launch() const { return A.launch(); }
  const Assignment &values() const { return Values; }
  std::optional<int64_t> valueOf(Expr E);
  bool isLegal() { return Values.holds(Rewrite(A.legal())); }
  /// False if part of the grid or block had to be made up.
  bool knowsShape() const { return KnowsShape; }

  /// The launch as written, with the lengths that the project states.
  Replay describe();
  /// The same, with every buffer large enough for every thread.
  Replay replay();
  /// The position of \p Target among the regions of a replay.
  std::optional<int64_t> regionOf(const Buffer *Target) const;
  const Buffer *bufferAt(size_t Region) const {
    return Region < Buffers.size() ? Buffers[Region] : nullptr;
  }
  /// The bytes of \p Target that threads touch, as far as they can be bounded.
  /// `Hi` is one past the last.
  Range reach(const Buffer &Target);
  /// About how often the kernel's busiest access is made.
  Int work();

private:
  void renewCounters(const Resized &Sizes);
  std::optional<Range> offsetsOf(const Access &Use);
  std::optional<PointerTarget> targetOf(const Field &Pointer);
  Provenance provenanceOf(Expr Value) const;
  Region regionFor(const Buffer &Target);
  Scalar scalarFor(const Field &Part, int64_t Parameter, Replay &Run);

  const Contract &A;
  Assignment Values;
  Substitution Rewrite;
  Budget Work{200'000};
  llvm::SmallSetVector<const Buffer *, 8> Buffers;
  /// Those that several arguments point into.
  llvm::SmallVector<const Buffer *, 2> Divided;
  /// Buffers with an access that could not be bounded.
  llvm::SmallPtrSet<const Buffer *, 8> Unbounded;
  bool KnowsShape = true;
};

} // namespace launchlint
