// Clang drops a whole call whose callee is in a namespace or class that it does
// not know. If the call was given a kernel, it may have been a launch.
#pragma once

#include "ir/Module.h"
#include "lower/Definitions.h"

namespace launchlint {

/// Adds a site for each such call that has none.
void addLostCalls(const Definitions &Defined, const clang::ASTContext &Context,
                  SourceMap &Sources, std::vector<ir::Site> &Sites);

} // namespace launchlint
