#include "fix/FixFiles.h"

#include "support/Capture.h"
#include "llvm/Support/FileSystem.h"
#include <filesystem>

using namespace llvm;

namespace launchlint {

Error rewriteFiles(const Overrides &Changed, sys::TimePoint<> LintedAt) {
  for (const auto &[Path, Text] : Changed) {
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
  for (const auto &[Path, Text] : Changed)
    if (Error E = writeFile(Path, Text))
      return E;
  return Error::success();
}

Error printDiff(const Overrides &Changed, raw_ostream &Out) {
  for (const auto &[Path, Text] : Changed) {
    const std::string Name = std::filesystem::path(Path)
                                 .lexically_proximate(canonicalPath("."))
                                 .string() +
                             (StringRef(Path).contains(' ') ? "\t" : "");
    Expected<std::string> Diff =
        outputOf({"diff", "-ua", "--label", "a/" + Name, "--label", "b/" + Name,
                  "--", Path, "-"},
                 1, Text);
    if (!Diff)
      return Diff.takeError();
    Out << *Diff;
  }
  return Error::success();
}

} // namespace launchlint
