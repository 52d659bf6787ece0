// The .launchlint.yaml file.
#pragma once

#include "model/Finding.h"
#include "project/CheckNames.h"

#include <map>

namespace launchlint {

/// The first that a folder has counts.
inline constexpr llvm::StringLiteral ConfigurationNames[] = {".launchlint.yaml",
                                                             ".launchlint.yml"};

struct Configuration {
  /// Where the file is; patterns and flags are relative to it.
  std::string Folder, Path;
  CheckSet Checks = defaultChecks(), WarningsAsErrors;
  std::map<std::string, Severity> Severities;
  bool Strict = false;
  std::string Arch, Baseline;
  std::vector<std::string> Exclude, ExtraArgs, ErrorHandlers, AssertMacros;

  /// These come from the command line alone.
  bool Inspects = false;
  std::map<std::string, int64_t> Given;

  /// About settings that have no effect.
  std::vector<std::string> Warnings;

  bool excludes(llvm::StringRef File) const;
};

llvm::Expected<Configuration> parseConfiguration(llvm::StringRef Text,
                                                 llvm::StringRef Path);

/// Fails, and lists the known ones, unless \p Name is empty or known.
llvm::Error checkArchitecture(llvm::StringRef Name);

} // namespace launchlint
