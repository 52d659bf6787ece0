// Running programs whose output goes to a temporary folder.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <atomic>
#include <string>

namespace launchlint::probe {

struct Finished {
  int Status = 0;     ///< Negative if it crashed, timed out or never started.
  std::string Output; ///< Both streams, then the reason for a negative status.
};

/// Threads may share one.
class Workspace {
public:
  explicit Workspace(std::string Folder) : Folder(std::move(Folder)) {}

  /// A path in the folder that has not been handed out before.
  std::string newPath(llvm::StringRef Suffix);
  /// A limit of 0 is none.
  Finished run(llvm::ArrayRef<std::string> Command, unsigned Seconds = 0);

private:
  std::string Folder;
  std::atomic<unsigned> Count = 0;
};

} // namespace launchlint::probe
