#include "project/UnreadKernels.h"

#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {
namespace {

/// A larger file is data, and so is a text whose first bytes hold a NUL.
constexpr uint64_t MaxBytes = 16 << 20, FirstBytes = 512;
/// A link may lead to a data set, or to the whole disk.
constexpr unsigned MaxEntriesBehindLink = 2000;

/// Prose, reports and scripts of other tools only quote kernels.
bool onlyQuotes(StringRef File) {
  return is_contained({".md", ".rst", ".txt", ".tex", ".html", ".json",
                       ".sarif", ".csv", ".tsv", ".xml", ".yaml", ".yml",
                       ".log", ".diff", ".patch", ".pdf", ".svg"},
                      sys::path::extension(File).lower());
}

bool holdsKernel(StringRef File) {
  if (onlyQuotes(File))
    return false;
  sys::fs::file_status Status;
  if (sys::fs::status(File, Status) || !sys::fs::is_regular_file(Status) ||
      Status.getSize() > MaxBytes)
    return false;
  // Only the pages that are looked at are read.
  const auto Mapped = MemoryBuffer::getFile(File, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  const StringRef Text = Mapped ? (*Mapped)->getBuffer() : "";
  return !Text.take_front(FirstBytes).contains('\0') &&
         (Text.contains("__global__") ||
          (Text.contains("<<<") && Text.contains(">>>(")));
}

} // namespace

bool holdsUnreadKernels(StringRef Path, StringRef Linted) {
  if (!sys::fs::is_directory(Path))
    return holdsKernel(Path);
  const std::string Target = canonicalPath(Path);
  if (isWithin(Target, Linted))
    return false;
  std::error_code Failure;
  unsigned Entries = 0;
  for (sys::fs::recursive_directory_iterator
           Entry(Target, Failure, /*follow_symlinks=*/false),
       End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (++Entries > MaxEntriesBehindLink || holdsKernel(Entry->path()))
      return true;
  return false;
}

} // namespace launchlint
