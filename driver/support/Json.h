// Reading JSON that came from outside.
#pragma once

#include "llvm/Support/JSON.h"

namespace launchlint {

/// Refuses nesting that would overflow the stack of LLVM's parser.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);

} // namespace launchlint
