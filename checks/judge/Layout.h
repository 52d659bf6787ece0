// Reads an index as coordinates with strides and extents.
#pragma once

#include "contract/Contract.h"
#include "model/Linear.h"

namespace launchlint {

struct Coordinate {
  Expr Value;
  Expr Stride; ///< In bytes.
  /// What bounds it, the innermost condition first.
  llvm::SmallVector<Expr, 2> Extents;
};

/// The coordinates of an access by rising stride, as \p Scenario has them.
struct Layout {
  std::vector<Coordinate> Coordinates;
  /// Every varying part of the index belongs to one of them.
  bool Complete = false;
};
Layout layoutOf(const Access &Use, const Contract &A,
                const Assignment &Scenario);
Layout hostLayoutOf(const Access &Use, const Assignment &Scenario);

/// A dense two-dimensional use of a buffer.
struct Matrix {
  const Access *Use = nullptr;
  Int Columns = 0, Rows = 0;
};
std::optional<Matrix> asMatrix(const Access &Use, const Layout &Shape,
                               const Assignment &Values);
/// How the code that last wrote \p Data, before event \p End, laid it out.
std::optional<Matrix> lastLayout(const Program &P, const Buffer *Data,
                                 size_t End, const Assignment &Values);

/// Where an access lies along an axis of the grid, in the units of its extent.
struct AxisPosition {
  unsigned Axis = 0;
  Expr Position;  ///< Of the thread's own item.
  Int Stride = 0; ///< Bytes per item.
  Int Shift = 0;  ///< From the thread's own item to the one accessed.
  Int Step = 1;   ///< Items from one thread to the next.
  /// A block's threads and loops get to the end of its share of the axis.
  bool FillsShare = false;
};
/// By falling stride. Axes that the index does not follow linearly are left
/// out.
std::vector<AxisPosition> positionsOf(const Access &Use, const Contract &A,
                                      const Assignment &Scenario);

} // namespace launchlint
