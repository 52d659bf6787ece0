#include "runtime_probe/SightingLog.h"

namespace launchlint::probe {

Sighting &
SightingLog::recordFor(llvm::StringRef Kernel, std::optional<Geometry> Config,
                       const std::optional<std::vector<std::string>> &Arguments,
                       int64_t Status) {
  Records &Of = Kernels[Kernel.str()];
  if (auto Found = Of.Known.find({Config, Arguments, Status});
      Found != Of.Known.end())
    return Found->second;
  if (Arguments && Of.WithArguments == MostWithArguments)
    return recordFor(Kernel, Config, std::nullopt, Status);
  if (Config && !Arguments && Of.WithGeometry == MostWithGeometry)
    return recordFor(Kernel, std::nullopt, std::nullopt, Status);
  if (Config)
    ++(Arguments ? Of.WithArguments : Of.WithGeometry);
  return Of.Known[{Config, Arguments, Status}] = {Kernel.str(), Config,
                                                  Arguments, Status};
}

std::vector<Sighting> SightingLog::all() const {
  std::vector<Sighting> All;
  for (const Records &Of : llvm::make_second_range(Kernels))
    llvm::append_range(All, llvm::make_second_range(Of.Known));
  return All;
}

} // namespace launchlint::probe
