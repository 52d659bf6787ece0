// A failed CUDA call stays the last error. Where a program carries on after
// one, a check that is added to a later launch would stop it.
#pragma once

#include "ir/Module.h"

namespace launchlint {

/// The first place in \p In at which a CUDA call may fail and the program go
/// on; none if there is none.
Span findToleratedFailure(const ir::Module &In);

} // namespace launchlint
