// Runs Clang once. The only part of the driver that includes Clang's headers.
#pragma once

#include "parse/Arguments.h"
#include "parse/MacroGuess.h"

namespace launchlint {

struct Parse {
  std::string Module; ///< Encoded.
  /// Why the file could not be read at all; empty if it was.
  std::string Failure;
  std::vector<std::string> MissingHeaders;
  /// Those outside system headers, as "path:line:column: message".
  std::vector<std::string> Errors;
  std::vector<DisabledBlock> Disabled;
  size_t Launches = 0; ///< In active code, whether or not they parsed.
  bool HidesLaunchFromDevice = false;
  FileHashes Inputs;
};

/// Parses and lowers. \p Precompiled is what precompilePrelude wrote for the
/// same arguments or their basicPrelude, or empty.
Parse runFrontend(const Job &Unit, const Toolkit &Cuda, Side Pass,
                  llvm::StringRef Precompiled, const Overrides &Unsaved);

/// Writes the prelude to \p Output, unless the result names a failure.
Parse precompilePrelude(llvm::ArrayRef<std::string> Arguments,
                        llvm::StringRef Output);

} // namespace launchlint
