// Does a thread reach outside the array that it indexes?
#pragma once

#include "analysis/LaunchAnalysis.h"

namespace launchlint {

struct Overrun {
  const Access *Use = nullptr;
  Witness Found;
  Expr Fault;
  /// The bytes that exist: the allocation, or what the grid's extents imply.
  Expr Extent;
  /// The offset that is compared with the extent.
  Expr Offset;
  bool Allocated = false;
  bool BeforeStart = false;
  /// A thread inside the extents reaches for a neighbour outside them.
  bool Neighbour = false;
  /// An index that leaves its own dimension but stays within the whole array.
  std::optional<Subscript> Dimension;
};

std::optional<Overrun> findOverrun(const Access &Use, LaunchAnalysis &A);

/// The kernel's accesses without repeats, writes first.
std::vector<const Access *> distinctAccesses(const Kernel &K);

} // namespace launchlint
