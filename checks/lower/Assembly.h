// Writes inline PTX out as ordinary IR: its registers become locals, its
// predicates branches, and its instructions arithmetic or operations.
#pragma once

#include "lower/Scope.h"

namespace launchlint {

ir::Node lowerAssembly(Scope &In, const clang::GCCAsmStmt *Asm);

} // namespace launchlint
