// A file cut down to its device code, for nvcc to compile where the rest fails.
#pragma once

#include "lower/HostCode.h"
#include "project/Settings.h"
#include "support/Files.h"
#include "support/Results.h"

namespace launchlint {

/// A unit's files with host code blanked out. Offsets and lines are kept.
class DeviceCode {
public:
  /// Forks, so no other thread may be running.
  static llvm::Expected<DeviceCode> of(const LintedFile &Unit,
                                       const Settings &Lint);

  /// Takes out the function in which nvcc reports \p Failure. A kernel that
  /// calls it traps. False if there is none.
  bool leaveOutRejected(llvm::StringRef Failure);
  const Overrides &files() const { return Files; }

private:
  Overrides Files;
  std::vector<Stretch> Kept;
};

/// Code that has nvcc emit these kernels although nothing launches them.
std::string referencesTo(llvm::ArrayRef<std::string> MangledKernels);

} // namespace launchlint
