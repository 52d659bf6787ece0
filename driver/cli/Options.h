// The command line.
#pragma once

#include "gate/Gate.h"
#include "probe/Probe.h"
#include "project/Settings.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace launchlint {

enum class Format : uint8_t {
  Text,
  Concise,
  Json,
  Sarif,
  GitHub,
  GitLab,
  Html
};

/// What --fail-on does not tolerate. Each includes those before it.
enum class Gap : uint8_t { None, Skipped, Partial, Unknown, Assumed };

struct Options {
  /// The word that chose a command, such as "explain"; empty to lint.
  std::string Command;
  std::vector<std::string> Paths;
  Settings Lint;
  GateSettings Gate;
  bool DryRun = false;
  ProbeSettings Probe;
  Format Output = Format::Text;
  bool Colour = false, Quiet = false, Verbose = false;
  bool ListChecks = false, PrintsIr = false, Statistics = false, Folds = true;
  Gap FailOn = Gap::None;
};

/// Exits after --help or --version.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> Args);

} // namespace launchlint
