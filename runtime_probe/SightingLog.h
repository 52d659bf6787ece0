// Counts a program's launches in bounded memory.
#pragma once

#include "model/Experiment.h"

#include <map>

namespace launchlint::probe {

class SightingLog {
public:
  /// For each kernel: the argument lists, and then the configurations, that are
  /// told apart. Further launches are counted without them.
  static constexpr size_t MostWithArguments = 64, MostWithGeometry = 256;

  /// The record for launches like this one; its address never changes.
  Sighting &recordFor(llvm::StringRef Kernel, std::optional<Geometry> Config,
                      const std::optional<std::vector<std::string>> &Arguments,
                      int64_t Status);
  /// By kernel name.
  std::vector<Sighting> all() const;

private:
  using Key = std::tuple<std::optional<Geometry>,
                         std::optional<std::vector<std::string>>, int64_t>;
  struct Records {
    std::map<Key, Sighting> Known;
    size_t WithArguments = 0, WithGeometry = 0;
  };
  std::map<std::string, Records, std::less<>> Kernels;
};

} // namespace launchlint::probe
