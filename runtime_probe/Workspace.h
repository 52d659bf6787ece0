// A temporary folder, and running programs whose output goes there.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <atomic>
#include <memory>

namespace launchlint::probe {

struct Finished {
  int Status = 0;     ///< Negative if it crashed, timed out or never started.
  std::string Output; ///< Both streams, then the reason for a negative status.
};

/// Threads may share one. The folder is removed with it.
class Workspace {
public:
  static llvm::Expected<std::unique_ptr<Workspace>> create();
  explicit Workspace(std::string Folder) : Folder(std::move(Folder)) {}
  Workspace(const Workspace &) = delete;
  Workspace &operator=(const Workspace &) = delete;
  ~Workspace();

  /// A path in the folder that has not been handed out before.
  std::string newPath(llvm::StringRef Suffix);
  /// A limit of 0 is none.
  Finished run(llvm::ArrayRef<std::string> Command, unsigned Seconds = 0);

private:
  std::string Folder;
  std::atomic<unsigned> Count = 0;
};

} // namespace launchlint::probe
