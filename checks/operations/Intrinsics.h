// The one table from the name of a device function to its operation.
#pragma once

#include "ir/Operation.h"
#include "ir/Type.h"

namespace launchlint {

/// \p Name is qualified and has no template arguments. A method is named after
/// its object's class, as in "cuda::atomic_ref::load".
ir::Operation operationNamed(llvm::StringRef Name);

/// None unless values of the type are numbers, such as `int`, `__half2` and
/// pointers.
std::optional<ir::Format> formatOf(const ir::Type &Type);

} // namespace launchlint
