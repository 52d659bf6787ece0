// What the parts of a kernel that are not modelled leave of a proof.
#pragma once

#include "judge/Conflicts.h"
#include "rules/RuleContext.h"

namespace launchlint {

/// "'memcpy_async' in line 12 is not modelled".
std::string notModelled(const std::string &What, const Span &Where);

/// For a claim about all that the threads do to the buffer of \p Use.
std::vector<Proviso> provisosOnSharing(const RuleContext &C, const Access &Use);

/// The same for the order of two accesses. \p Race gives the condition for a
/// race under each trust.
std::vector<Proviso> provisosOnOrder(const RuleContext &C,
                                     llvm::function_ref<Expr(Trust)> Race);

/// Leaves it open, for each buffer that \p Concerns and that unmodelled code
/// gets, whether that code \p Does. "{0}" in that stands for the buffer.
void leaveEscapesOpen(RuleContext &C, const char *Does,
                      llvm::function_ref<bool(const Escape &)> Concerns);

/// Holds where the first thread goes round a loop around \p Place again, and
/// \p Other leaves that loop.
Expr partsInLoop(const Kernel &K, const Meeting &Place, OtherThread &Other);

} // namespace launchlint
