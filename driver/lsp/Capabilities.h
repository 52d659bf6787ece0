// What the editor says that it can show.
#pragma once

#include "llvm/Support/JSON.h"

namespace launchlint {

/// An editor that says nothing of diagnostics or code actions gets all of them.
struct Capabilities {
  bool MarkdownHover = false;
  bool RelatedPlaces = true, LinksToPages = true, Versions = true;
  bool CodeActions = true, PreferredActions = true;
};

/// Reads the parameters of `initialize`.
bool fromJSON(const llvm::json::Value &Params, Capabilities &Editor,
              llvm::json::Path At);

} // namespace launchlint
