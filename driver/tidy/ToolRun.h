// Running the launchlint program on behalf of clang-tidy. The core needs a
// parse of its own, in which device code is visible, so it cannot use
// clang-tidy's AST.
#pragma once

#include "model/Finding.h"

namespace launchlint {

struct ToolRun {
  std::string File;
  std::vector<std::string> Checks, Flags;
  std::optional<FileReport> Report;
};

/// Runs the program that is installed with this plugin.
FileReport runTool(const ToolRun &Run);

} // namespace launchlint
