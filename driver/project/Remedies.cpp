#include "project/Remedies.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {
namespace {

/// The submodule that was not checked out and whose name is in \p Header.
std::string absentSubmoduleFor(StringRef Header, StringRef Root,
                               SourceTree &Tree) {
  const std::string Listing =
      expectedToOptional(readFile(joinPath(Root, ".gitmodules"))).value_or("");
  for (const StringRef Line : split(Listing, '\n')) {
    const auto [Key, Value] = Line.split('=');
    const StringRef Path = Value.trim();
    const StringRef Name = sys::path::filename(Path).take_while(isAlnum);
    const std::string Folder = joinPath(Root, Path);
    if (Key.trim() == "path" && Header.contains_insensitive(Name) &&
        (!sys::fs::exists(Folder) || Tree.filesBelow(Folder).empty()))
      return Path.str();
  }
  return "";
}

} // namespace

std::string templateOf(StringRef Header, StringRef Root, SourceTree &Tree) {
  const StringRef Name = sys::path::filename(Header);
  for (const StringRef Spelled : {Header, Name})
    for (const std::string &Source :
         {Spelled.str() + ".in", Spelled.str() + ".cmake",
          Spelled.rsplit('.').first.str() + ".in.h"})
      if (std::string Found =
              Tree.nearestFile(Source, Root, joinPath(Root, Name));
          !Found.empty())
        return Found;
  return "";
}

std::string remedyForMissing(StringRef Header, StringRef Root,
                             SourceTree &Tree) {
  if (isPyTorchHeader(Header))
    return "activate an environment that has PyTorch, in a version with this "
           "header";
  if (const std::string Path = absentSubmoduleFor(Header, Root, Tree);
      !Path.empty())
    return "run 'git submodule update --init " + Path + "'";
  const StringRef Name = sys::path::filename(Header);
  if (const std::string Source = templateOf(Header, Root, Tree);
      !Source.empty())
    return "the build makes it from '" + sys::path::filename(Source).str() +
           "', which was read with nothing set: configure it, and name the "
           "build folder with -p";
  if (Name.ends_with(".pb.h"))
    return "protoc makes it: build once, and name the build folder with -p";
  return "";
}

} // namespace launchlint
