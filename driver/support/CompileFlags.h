// The part of a compile command that decides what the source means.
#pragma once

#include <string>
#include <vector>

namespace launchlint {

/// Neutral between nvcc and Clang. Paths are absolute.
struct CompileFlags {
  /// `-DNAME=VALUE` and `-UNAME`, in order.
  std::vector<std::string> Macros;
  std::vector<std::string> IncludeFolders, QuoteFolders, SystemFolders;
  /// Guessed for `#include <...>`. They are searched last, so that they hide
  /// no toolkit or system header.
  std::vector<std::string> LateFolders;
  std::vector<std::string> ForcedIncludes;
  /// Options of the host compiler that change the language, such as `-mavx2`.
  std::vector<std::string> Dialect;
  /// Options of nvcc that change the GPU's code, for the probe.
  std::vector<std::string> DeviceOptions;
  std::string Standard; ///< "c++17"; empty if not given.
  std::string Arch; ///< "sm_90a", or "compute_90" for PTX; empty if not given.
  /// The other architectures of the build, oldest first.
  std::vector<std::string> OlderArchs;
};

} // namespace launchlint
