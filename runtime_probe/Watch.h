// Runs an unmodified program and records its launches.
#pragma once

#include "model/Experiment.h"
#include "runtime_probe/Workspace.h"

namespace launchlint::probe {

using launchlint::fromJSON;
using launchlint::toJSON;

/// How the injected library learns where CUPTI is and where to write.
inline constexpr const char *CuptiVariable = "LAUNCHLINT_CUPTI";
inline constexpr const char *FolderVariable = "LAUNCHLINT_SIGHTINGS";

/// What one process of the program leaves in the folder.
struct ProcessLog {
  std::vector<Sighting> Sightings;
  bool Complete = false; ///< It was written at a normal exit.
  std::string Failure;

  static void fields(auto &Self, auto Field) {
    Field("sightings", Self.Sightings);
    Field("complete", Self.Complete);
    Field("failure", Self.Failure);
  }
};

struct Watched {
  Planning Launches;
  std::string Ending; ///< Such as "exited with status 0".
};

/// \p Injection is the path of the library that the CUDA driver is to load.
llvm::Expected<Watched> watch(llvm::ArrayRef<std::string> Command,
                              const std::string &Injection,
                              const std::string &Cupti, Workspace &Files);

/// One record for each kernel, configuration and status among \p Seen.
std::vector<Sighting> withoutArguments(llvm::ArrayRef<Sighting> Seen);

/// The runtime's name for the error code of a launch.
std::string launchErrorName(int64_t Status);

} // namespace launchlint::probe
