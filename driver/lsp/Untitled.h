// A buffer that was never saved has a name such as `untitled:Untitled-1`, and
// LLVM's protocol classes need a path. It is given one in the working
// directory.
#pragma once

#include "llvm/Support/LSP/Protocol.h"

namespace launchlint {

/// Whether the message's document needed a path.
bool giveUntitledAPath(llvm::json::Object &Message);
/// The name that the editor knows a document by.
std::string editorsName(const llvm::lsp::URIForFile &Uri);

} // namespace launchlint
