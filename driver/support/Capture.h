// Running another program for what it prints.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace launchlint {

/// The standard output of \p Command. If its exit status is above \p
/// WorstStatus, the error holds its standard error instead.
llvm::Expected<std::string> outputOf(llvm::ArrayRef<llvm::StringRef> Command,
                                     int WorstStatus = 0,
                                     llvm::StringRef Input = "");

} // namespace launchlint
