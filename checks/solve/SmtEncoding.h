// A tape in Z3's terms. Values are integers, not bit-vectors: a product of two
// sizes is then an inequality to reason about, not a circuit.
#pragma once

#include "solve/Tape.h"

#include <z3.h>

namespace launchlint {

/// Asserts the tape's conditions, and returns Z3's term for each variable.
/// Every solution of the tape is one of Z3's; the converse need not hold.
std::vector<Z3_ast> encode(const Tape &Narrowed, Z3_context Context,
                           Z3_solver Solver);

} // namespace launchlint
