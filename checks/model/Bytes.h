// JSON must be UTF-8, and paths and source text need not be.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace launchlint {

/// For showing: what is not UTF-8 becomes U+FFFD.
std::string asUtf8(llvm::StringRef Text);

/// For storing: UTF-8 stays as it is, and `unpackBytes` restores the rest.
std::string packBytes(llvm::StringRef Bytes);
std::string unpackBytes(llvm::StringRef Packed);

} // namespace launchlint
