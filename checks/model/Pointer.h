// A pointer is an expression too: a buffer's address plus a byte offset, or a
// choice among such.
#pragma once

#include "model/Kernel.h"

namespace launchlint {

struct PointerTarget {
  const Buffer *Target = nullptr; ///< None for null or a plain number.
  Expr Offset;
  Expr When;
};

llvm::SmallVector<PointerTarget, 1> targetsOf(Expr Pointer);

/// The buffer, if there is just one that it can point into.
const Buffer *soleTarget(Expr Pointer);

} // namespace launchlint
