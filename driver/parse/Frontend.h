// Parses a file once.
#pragma once

#include "lower/HostCode.h"
#include "parse/Arguments.h"
#include "parse/Preamble.h"
#include "parse/Prelude.h"

namespace launchlint {

struct Parse {
  std::string Module; ///< Encoded.
  /// Why the file could not be read at all; empty if it was.
  std::string Failure;
  std::vector<std::string> MissingHeaders;
  /// Those outside system headers, as "path:line:column: message".
  std::vector<std::string> Errors;
  int64_t LibraryErrorCount = 0;
  std::set<std::string> Undeclared;
  /// Public host functions that the file defines and no header has declared.
  std::set<std::string> Unannounced;
  InactiveCode Inactive;
  size_t Launches = 0; ///< In active code, whether or not they parsed.
  bool HostCodeDiffers = false, ClashesWithLibrary = false;
  std::vector<Stretch> HostCode; ///< If the job seeks it.
  /// Of a preamble that can be used.
  std::optional<PreambleNotes> Notes;
  FileHashes Inputs;
};

/// Parses and lowers.
Parse runFrontend(const Job &Unit, const Toolkit &Cuda, Side Pass,
                  llvm::ArrayRef<Layer> Layers, Precompiled Ready,
                  const Overrides &Unsaved, const Preamble *Start = nullptr);

} // namespace launchlint
