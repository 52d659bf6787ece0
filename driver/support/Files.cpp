#include "support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <csignal>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace launchlint {
namespace {

constexpr uint64_t MaxSourceMiB = 32;

Error refuse(StringRef Path, const Twine &Why) {
  return createStringError(displayPath(Path) + ": " + Why);
}

std::error_code writeAll(int Descriptor, StringRef Contents) {
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/false, /*unbuffered=*/true);
  const std::error_code Failure = (Out << Contents, Out.error());
  Out.clear_error();
  return Failure;
}

/// Signals wait, and the file grows before any old byte is touched, so a full
/// disk leaves it as it was.
std::error_code overwrite(StringRef Path, uint64_t OldSize,
                          StringRef Contents) {
  sigset_t All, Before;
  sigfillset(&All);
  sigprocmask(SIG_BLOCK, &All, &Before);
  const int File = open(Path.str().c_str(), O_WRONLY | O_CLOEXEC);
  const scope_exit Finish([&] {
    close(File);
    sigprocmask(SIG_SETMASK, &Before, nullptr);
  });
  if (File < 0)
    return errnoAsErrorCode();
  lseek(File, 0, SEEK_END);
  if (const std::error_code Failure =
          writeAll(File, Contents.substr(OldSize))) {
    std::ignore = sys::fs::resize_file(File, OldSize);
    return Failure;
  }
  lseek(File, 0, SEEK_SET);
  const std::error_code Failure = writeAll(File, Contents.take_front(OldSize));
  return Failure ? Failure : sys::fs::resize_file(File, Contents.size());
}

} // namespace

bool Overrides::hasFileBelow(StringRef Folder) const {
  const auto Next = lower_bound(Folder.str() + "/");
  return Next != end() && isWithin(Next->first, Folder);
}

std::string Overrides::keyFor(StringRef Path) const {
  if (!changesAny() || changes(Path))
    return Path.str();
  // Resolving every path that a parse tries would cost more than the parse.
  const std::string Ending = "/" + sys::path::filename(Path).str();
  auto HasName = [&](StringRef File) {
    return File.ends_with(Ending) || File.contains(Ending + "/");
  };
  return any_of(make_first_range(*this), HasName) || any_of(Removed, HasName) ||
                 sys::fs::is_symlink_file(Path)
             ? canonicalPath(Path)
             : Path.str();
}

bool isFile(StringRef Path, const Overrides &Unsaved) {
  return Unsaved.contains(Path) ||
         (!Unsaved.Removed.contains(Path) && sys::fs::is_regular_file(Path));
}

std::string canonicalPath(StringRef Path, StringRef Base) {
  SmallString<256> Absolute(Path), Real;
  if (!Base.empty())
    sys::path::make_absolute(Base, Absolute);
  if (!sys::fs::real_path(Absolute, Real))
    return Real.str().str();
  std::ignore = sys::fs::make_absolute(Absolute);
  sys::path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  return Absolute.str().str();
}

std::string displayPath(StringRef Path) {
  static const std::string Here = canonicalPath(".");
  if (Path.size() > Here.size() && isWithin(Path, Here))
    Path = Path.drop_front(Here.size()).ltrim('/');
  return Path.str();
}

std::string joinPath(StringRef Folder, StringRef Name) {
  SmallString<256> Path(Folder);
  sys::path::append(Path, Name);
  return Path.str().str();
}

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

std::vector<std::string> foldersIn(StringRef Folder) {
  std::vector<std::string> Found;
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Folder, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (Entry->type() != sys::fs::file_type::regular_file &&
        sys::fs::is_directory(Entry->path()))
      Found.push_back(Entry->path());
  sort(Found);
  return Found;
}

Expected<std::string> readFile(StringRef Path, const Overrides &Unsaved,
                               uint64_t MaxMiB) {
  if (auto Found = Unsaved.find(Path); Found != Unsaved.end())
    return Found->second;
  if (Unsaved.Removed.contains(Path))
    return createFileError(
        displayPath(Path),
        std::make_error_code(std::errc::no_such_file_or_directory));
  if (sys::fs::file_status Status; !sys::fs::status(Path, Status)) {
    if (!is_regular_file(Status))
      return refuse(Path, "it is not a plain file");
    if (Status.getSize() > MaxMiB << 20)
      return refuse(Path, "it is larger than " + Twine(MaxMiB) + " MiB");
  }
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(displayPath(Path), Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

Expected<std::string> readSource(StringRef Path, const Overrides &Unsaved,
                                 uint64_t *Hash) {
  Expected<std::string> Read = readFile(Path, Unsaved, MaxSourceMiB);
  if (!Read)
    return Read;
  std::string &Text = *Read;
  if (Hash)
    *Hash = xxh3_64bits(Text);
  if (StringRef(Text).take_front(4).contains('\0'))
    return refuse(Path, "UTF-16 and UTF-32 are not read; save it as UTF-8");
  for (size_t At = Text.find('\r'); At != std::string::npos;
       At = Text.find('\r', At + 1))
    if (Text[At + 1] != '\n')
      Text[At] = '\n';
  return Read;
}

Expected<std::string> readScript(StringRef Path, const Overrides &Unsaved) {
  constexpr uint64_t MaxNotebookMiB = 128;
  return Path.ends_with_insensitive(".ipynb")
             ? readFile(Path, Unsaved, MaxNotebookMiB)
             : readSource(Path, Unsaved);
}

uint64_t hashOfFile(StringRef Path, const Overrides &Unsaved) {
  const std::string Key = Unsaved.keyFor(Path);
  if (const auto Text = Unsaved.find(Key); Text != Unsaved.end())
    return xxh3_64bits(Text->second);
  sys::fs::file_status Status;
  if (Unsaved.Removed.contains(Key) || sys::fs::status(Path, Status))
    return Unsaved.hasFileBelow(Key) ? 1 : 0;
  if (!is_regular_file(Status))
    return is_directory(Status) ? 1 : 0;
  auto Buffer = MemoryBuffer::getFile(Path);
  return Buffer ? xxh3_64bits((*Buffer)->getBuffer()) : 0;
}

Error writeFile(StringRef Path, StringRef Contents) {
  if (Path == "/dev/null")
    return Error::success();
  sys::fs::file_status Old;
  const bool Exists = !sys::fs::status(Path, Old);
  if (Exists && !is_regular_file(Old))
    return refuse(Path, "it is not a plain file");
  Expected<sys::fs::TempFile> Draft =
      sys::fs::TempFile::create(Path + ".draft-%%%%%%");
  if (!Draft)
    return createFileError(displayPath(Path), Draft.takeError());
  std::error_code Failure = writeAll(Draft->FD, Contents);
  // A new file would part from its other names, or from an owner that only root
  // can give. But it is better than a part, if writing in place fails.
  const bool IsWritten = Exists && !Failure &&
                         (Old.getLinkCount() > 1 ||
                          sys::fs::changeFileOwnership(Draft->FD, Old.getUser(),
                                                       Old.getGroup())) &&
                         !overwrite(Path, Old.getSize(), Contents);
  if (!Failure && Exists)
    Failure = sys::fs::setPermissions(Draft->FD, Old.permissions());
  Error Problem =
      joinErrors(errorCodeToError(Failure),
                 Failure || IsWritten ? Draft->discard() : Draft->keep(Path));
  if (Problem)
    return createFileError(displayPath(Path), std::move(Problem));
  return Error::success();
}

std::string executablePath() {
  static char Anchor;
  return sys::fs::getMainExecutable("launchlint", &Anchor);
}

std::string resourcePath(StringRef Name) {
  static const std::string Folder = canonicalPath(
      "../lib/launchlint", sys::path::parent_path(executablePath()));
  return joinPath(Folder, Name);
}

std::string pageOf(StringRef Check) {
  return resourcePath("checks/" + Check.str() + ".md");
}

} // namespace launchlint
