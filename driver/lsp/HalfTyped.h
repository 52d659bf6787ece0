// While a statement is being typed it does not parse, and findings would come
// and go with each key. The editor keeps the last ones instead.
#pragma once

#include "support/Results.h"

namespace launchlint {

/// Whether \p Now has errors that \p Before, which read some launch, had not.
bool isHalfTyped(const Results &Now, const Results &Before);

/// \p Run with its places in \p File moved from the old text's lines to the
/// new one's. Its fixes become advice, since their offsets no longer hold.
Results followEdit(Results Run, llvm::StringRef File, llvm::StringRef OldText,
                   llvm::StringRef NewText);

} // namespace launchlint
