// What the probe learns about a launch apart from its findings. Each fact goes
// into the row's `Probe` twice: as data, and as a line under "summary".
#pragma once

#include "runtime_probe/Timing.h"

namespace launchlint {

void noteResources(LaunchRow &Row, const CompiledKernel &Kernel);
void noteSweep(LaunchRow &Row,
               llvm::Expected<std::vector<probe::SweepPoint>> Points);
void noteSightings(LaunchRow &Row, llvm::ArrayRef<LaunchRow> All,
                   llvm::ArrayRef<Sighting> Seen);

/// Confirms an unchecked launch if the watched program did miss a rejection.
std::optional<probe::Verdict> ignoredRejection(const LaunchRow &Row,
                                               llvm::ArrayRef<LaunchRow> All,
                                               llvm::ArrayRef<Sighting> Seen);

/// Lines on the sightings that belong to none of the linted launches.
std::string strayLaunches(llvm::ArrayRef<Sighting> Seen,
                          llvm::ArrayRef<LaunchRow> All);

} // namespace launchlint
