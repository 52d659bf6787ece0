// Lints one translation unit, in as many passes as it takes.
#pragma once

#include "parse/Arguments.h"

namespace launchlint {

struct UnitResult {
  FileReport Report;
  std::vector<std::string> MissingHeaders;
  /// The first of those that Parse::Errors holds.
  std::vector<std::string> Errors;
  /// `-D` options without which the file's names are not declared.
  std::vector<std::string> GuessedMacros;
  /// Every file that was read, with the hash of its contents.
  std::map<std::string, uint64_t> Inputs;
};

llvm::json::Value toJSON(const UnitResult &Result);
bool fromJSON(const llvm::json::Value &Json, UnitResult &Result,
              llvm::json::Path Path);

/// \p Precompiled is the prelude for the device side, or empty.
UnitResult lintUnit(const Job &Unit, const Toolkit &Cuda,
                    llvm::StringRef Precompiled,
                    const Planning *PlanExperiments, const Overrides &Unsaved);

} // namespace launchlint
