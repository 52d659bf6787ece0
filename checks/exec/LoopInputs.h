// Host loops that gather an input: one over a program's options, or one that
// multiplies the sizes of a shape.
#pragma once

#include "exec/Recurrence.h"

namespace launchlint {

struct Machine;

/// What \p C holds after such a loop; none for a variable of another kind.
Expr inputAfterLoop(Machine &M, const Recurrence &Steps, const Carried &C,
                    const State &Backedge);

} // namespace launchlint
