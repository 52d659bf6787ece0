// The ways in which the project shows that a file is compiled, and what
// parsing it in each gives.
#pragma once

#include "project/Settings.h"
#include "support/Files.h"
#include "llvm/ADT/ArrayRef.h"

namespace launchlint {

struct Build {
  std::string Unit;
  size_t Command = 0; ///< Among the unit's compile commands.
  /// An architecture and a `-D` or `-U` option besides the command's own.
  std::string Arch, Macro;
  std::set<std::string> Reads;
};

/// For every unit that is or includes one of \p Files. Where an `#if` decides
/// whether one of \p Names is defined, there is a build for either way.
llvm::Expected<std::vector<Build>> buildsOf(const std::set<std::string> &Files,
                                            const std::set<std::string> &Names,
                                            const Settings &Given,
                                            const Overrides &Unsaved);

struct ParseResult {
  int64_t ErrorCount = 0;
  /// Its failure, its first errors, and what it lacks; without their places.
  std::vector<std::string> Complaints;
};

llvm::Expected<std::vector<ParseResult>> parseEach(llvm::ArrayRef<Build> Builds,
                                                   const Settings &Given,
                                                   const Overrides &Unsaved);

} // namespace launchlint
