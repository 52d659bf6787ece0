// For the other tables' calls that exchange values within a warp.
#pragma once

#include "library/Table.h"
#include "model/Architecture.h"

namespace launchlint::library {

/// Which lane a thread takes a value from.
enum class Exchange : uint8_t { Vote, Direct, Up, Down, Xor, Last };

/// \p Mask speaks of the \p Lanes of the thread's own tile.
void exchangeInWarp(Machine &M, const Call &C, Exchange How, Expr Mask,
                    Expr Width, Expr Operand, Int Lanes = WarpSize);

/// For a collective of a warp that is not modelled. It is no block barrier.
Expr mayWaitInWarp(Machine &M, const Call &C);

} // namespace launchlint::library
