// Says why a header is missing, going by what else the project has.
#pragma once

#include "project/SourceTree.h"

namespace launchlint {

/// What the user can do about it; empty if nothing more than name its folder.
std::string remedyForMissing(llvm::StringRef Header, llvm::StringRef Root,
                             SourceTree &Tree);

/// The file that the build makes \p Header from; empty if there is none.
std::string templateOf(llvm::StringRef Header, llvm::StringRef Root,
                       SourceTree &Tree);

} // namespace launchlint
