// What the user asked for on the command line.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace launchlint {

struct Finding;
struct Planning;

struct Settings {
  /// Globs, applied after those of the configuration file.
  std::string Checks, WarningsAsErrors;
  bool Strict = false;
  std::string Arch;
  /// Empty to look for a toolkit; "none" for the built-in declarations.
  std::string CudaPath;
  /// The folder of compile_commands.json; empty to look for one.
  std::string BuildPath;
  /// As nvcc or Clang would take them.
  std::vector<std::string> ExtraArgs;
  /// Lint a named header through the files that include it, if any do.
  bool WithIncluders = false;
  /// For `inspect`: each launch is run, and with these values.
  bool Inspects = false;
  std::map<std::string, int64_t> Given;
  /// For a named source, also report the faults that it causes as a caller.
  bool FollowsCalls = false;
  /// For a first answer: each file alone, and with the stand-in for PyTorch.
  bool IsPreview = false;
  /// The compile commands are those of another revision, so their macros and
  /// architectures do not count.
  bool DistrustsCommands = false;
  /// Set for the probe, which needs an experiment for each finding.
  const Planning *PlanExperiments = nullptr;
  /// Of the probe's GPU. A compile command's `a` or `f` is kept if it fits.
  unsigned DeviceCapability = 0;
  /// Asked while files are linted, if set. Those not done by then fail.
  std::function<bool()> IsCancelled;
  /// Told each file's findings in the order of the files, while others are
  /// still linted. The results have them too.
  std::function<void(const std::string &File, std::vector<Finding>)> OnFileDone;
  bool UseCache = true;
  bool ShowProgress = false;
  unsigned Jobs = 0; ///< 0 for one per core.
  /// A last guard: the limits that shape a report count work, not time.
  unsigned SecondsPerFile = 1200;
  unsigned Shard = 0, ShardCount = 1;
};

} // namespace launchlint
