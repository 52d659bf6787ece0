// For the calls that put work on a stream.
#pragma once

#include "library/Table.h"

namespace launchlint::library {

/// Work on the stream that the call is given, or else on the default one.
HostEvent workOf(Machine &M, const Call &C, HostEvent::Action Does);
/// Logs library work on these buffers, if the call is given a stream.
void enqueue(Machine &M, const Call &C, Expr Target, Expr Source = {});

} // namespace launchlint::library
