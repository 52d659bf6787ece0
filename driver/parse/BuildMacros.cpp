#include "parse/BuildMacros.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace launchlint {
namespace {

/// Keeps the first value of each name. One that is computed, such as `$(SIZE)`,
/// does not count.
void readDefinitions(StringRef Text, const std::set<std::string> &Names,
                     std::map<std::string, std::string> &Values) {
  static const Regex Definition(
      "^(-D)?([A-Za-z_][A-Za-z0-9_]*)=(-?[A-Za-z0-9_.]+)$");
  bool ListsDefinitions = false; // CMake's commands take them without `-D`.
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.split('#').first;
    ListsDefinitions |= Line.contains_insensitive("compile_definitions");
    SmallVector<StringRef> Words, Parts;
    SplitString(Line, Words, " \t\r\"',;()[]");
    for (const StringRef Word : Words)
      if (Definition.match(Word, &Parts) &&
          (ListsDefinitions || !Parts[1].empty()) &&
          Names.contains(Parts[2].str()))
        Values.emplace(Parts[2], Parts[3]);
    ListsDefinitions &= !Line.contains(')');
  }
}

} // namespace

std::vector<std::string>
macrosFromBuildFiles(const Job &Unit, const std::set<std::string> &Names,
                     const Overrides &Unsaved, FileHashes &Read) {
  std::map<std::string, std::string> Values;
  for (StringRef Folder = sys::path::parent_path(Unit.File);
       !Folder.empty() && isWithin(Folder, Unit.Root);
       Folder = sys::path::parent_path(Folder))
    for (const char *Name : {"Makefile", "CMakeLists.txt", "setup.py"}) {
      const std::string Path = joinPath(Folder, Name);
      if (const auto Text =
              expectedToOptional(readSource(Path, Unsaved, &Read[Path])))
        readDefinitions(*Text, Names, Values);
    }
  std::vector<std::string> Flags;
  Flags.reserve(Values.size());
  for (const auto &[Name, Value] : Values)
    Flags.push_back(join_items("", "-D", Name, "=", Value));
  return Flags;
}

} // namespace launchlint
