#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {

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

Expected<std::string> readFile(StringRef Path, const Overrides &Unsaved) {
  if (auto Found = Unsaved.find(Path); Found != Unsaved.end())
    return Found->second;
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(displayPath(Path), Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

Error writeFile(StringRef Path, StringRef Contents) {
  return writeToOutput(Path, [&](raw_ostream &Out) {
    Out << Contents;
    return Error::success();
  });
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

} // namespace launchlint
