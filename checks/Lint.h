// The core that the tool and the clang-tidy plugin share.
#pragma once

#include "extract/Extract.h"
#include "rules/Registry.h"

namespace launchlint {

struct LintOptions {
  RuleOptions Rules;
  /// Functions that check the last error out of sight.
  std::vector<std::string> ErrorHandlers;
  bool UnknownsAreInputs = false; ///< As in ExtractOptions.
};

/// Lints a parsed translation unit that \p Facts has watched.
FileReport lint(clang::Sema &Sema, const SourceFacts &Facts,
                const LintOptions &Options);

} // namespace launchlint
