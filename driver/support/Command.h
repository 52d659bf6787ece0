// What all commands share: the option list and the exit status.
#pragma once

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace launchlint {

enum ExitStatus : uint8_t { Clean = 0, HasFindings = 1, CouldNotRun = 2 };

/// Options in this category appear in --help.
llvm::cl::OptionCategory &optionCategory();

/// Prints \p Problem on standard error.
ExitStatus fail(llvm::Error Problem);

} // namespace launchlint
