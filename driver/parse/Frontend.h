// Runs Clang once. The only part of the driver that includes Clang's headers.
#pragma once

#include "parse/Arguments.h"

namespace launchlint {

/// An `#ifdef MACRO` of the project's whose macro was not defined.
struct DisabledBlock {
  std::string Macro, Text;
};

struct Parse {
  FileReport Report;
  std::vector<std::string> MissingHeaders;
  /// Those outside system headers, as "path:line:column: message".
  std::vector<std::string> Errors;
  std::vector<DisabledBlock> Disabled;
  bool HidesLaunchFromDevice = false;
  /// Every file that was read, with the hash of its contents.
  std::map<std::string, uint64_t> Inputs;
};

/// Parses and lints. \p Precompiled is what precompilePrelude wrote for the
/// same arguments or their basicPrelude, or empty.
Parse runFrontend(const Job &Unit, const Toolkit &Cuda, Side Pass,
                  llvm::StringRef Precompiled, const Planning *PlanExperiments,
                  const Overrides &Unsaved);

/// Writes the prelude to \p Output, unless the report names a failure.
Parse precompilePrelude(llvm::ArrayRef<std::string> Arguments,
                        llvm::StringRef Output);

} // namespace launchlint
