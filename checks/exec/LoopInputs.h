// Host loops that prepare a launch's input: one over a program's options, one
// that multiplies the sizes of a shape, or one that fills an array.
#pragma once

#include "exec/Recurrence.h"

namespace launchlint {

struct Machine;

/// What \p C holds after such a loop; none for a variable of another kind.
Expr inputAfterLoop(Machine &M, const Recurrence &Steps, const Carried &C,
                    const State &Backedge);

/// The arrays that one store of integers alone has changed since those points
/// in the logs. \p Before are the conditions outside the loop.
std::vector<std::pair<const Buffer *, Filled>>
soleStores(Machine &M, size_t FirstAccess, size_t FirstChange,
           llvm::ArrayRef<Expr> Before);

} // namespace launchlint
