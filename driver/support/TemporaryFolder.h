// A folder for one run.
#pragma once

#include "llvm/Support/Error.h"

#include <memory>

namespace launchlint {

/// Is removed with this object, or when a signal ends the process.
class TemporaryFolder {
public:
  static llvm::Expected<std::unique_ptr<TemporaryFolder>> create();
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;
  ~TemporaryFolder();

  const std::string &path() const { return Path; }

private:
  explicit TemporaryFolder(std::string Made);
  static void onSignal(int Signal);

  std::string Path, Doomed;
  int Owner;
  TemporaryFolder *Older;
};

} // namespace launchlint
