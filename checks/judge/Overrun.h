// Does a thread reach outside the array that it indexes?
#pragma once

#include "contract/Contract.h"

namespace launchlint {

struct Overrun {
  const Access *Use = nullptr;
  Assignment Values;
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

/// Holds for a thread that leaves an inner array: a row, or a struct's member.
Expr leavesInnerArray(const Access &Use);

/// Holds for a thread that leaves the buffer's allocation, or a row of it.
Expr leavesAllocation(const Access &Use);
std::optional<Overrun> findInAllocation(const Access &Use, Contract &A,
                                        const Assignment &Scenario);

/// For a buffer that is allocated out of sight: holds for a thread whose
/// element lies beyond a size that the grid was divided from. None if nothing
/// shows how far the index may go.
Expr passesExtents(const Access &Use, Contract &A);
/// One such thread, where padding or a longer table does not explain it.
std::optional<Overrun> findPastExtents(const Access &Use, Contract &A,
                                       const Assignment &Scenario);

/// The kernel's accesses without repeats, writes first.
std::vector<const Access *> distinctAccesses(const Kernel &K);

/// Whether an input makes some part wrap past its largest value. That is
/// another fault, and explains away what follows from it.
bool overflows(llvm::ArrayRef<Expr> Values, const Assignment &Scenario);

} // namespace launchlint
