// A kernel's arguments as the launch APIs take them: an array of addresses.
#pragma once

#include "library/Table.h"

namespace launchlint::library {

/// The values that \p Kernel will read. Notes in \p L where the array's entries
/// are not what it expects.
ExprList readArgumentArray(Machine &M, Expr Addresses,
                           const ir::Function &Kernel, Launch &L);

} // namespace launchlint::library
