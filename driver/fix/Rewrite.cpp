#include "fix/FixFiles.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace launchlint {

Error rewriteFiles(const std::set<Edit> &Edits, sys::TimePoint<> LintedAt) {
  Expected<Overrides> Changed = applyEdits(to_vector(Edits));
  if (!Changed)
    return Changed.takeError();
  for (const auto &[Path, Text] : *Changed) {
    sys::fs::file_status Status;
    if (std::error_code Failure = sys::fs::status(Path, Status))
      return createFileError(displayPath(Path), Failure);
    if (!(Status.permissions() & sys::fs::all_write))
      return createStringError(displayPath(Path) + " is read-only");
    if (const sys::TimePoint<> Saved = Status.getLastModificationTime();
        Saved > LintedAt && Saved <= std::chrono::system_clock::now())
      return createStringError(displayPath(Path) +
                               " changed while it was being linted");
  }
  // The paths are canonical, so a symbolic link stays and its target changes.
  for (const auto &[Path, Text] : *Changed)
    if (Error E = writeFile(Path, Text))
      return E;
  return Error::success();
}

} // namespace launchlint
