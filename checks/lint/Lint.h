// The core that every front end shares: from one file's module to its report.
#pragma once

#include "link/ModuleSource.h"
#include "rules/Registry.h"

namespace launchlint {

struct LintOptions {
  RuleOptions Rules;
  /// Functions that check the last error out of sight.
  std::vector<std::string> ErrorHandlers;
  /// Launches that another variant of the file has dealt with.
  std::set<Location> Settled;
  /// The devices that run this device code, as 80 to 89; none unless the build
  /// has other code for others.
  std::optional<Range> Capabilities;
};

/// Judges the launches in \p Own. \p Others supplies the rest of the project.
FileReport lint(const ir::Module &Own, ModuleSource &Others,
                const LintOptions &Options);

} // namespace launchlint
