#include "project/CompileCommands.h"

#include "project/NvccFlags.h"
#include "project/SourceTree.h"
#include "support/Json.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using sys::path::parent_path;

namespace launchlint {
namespace {

constexpr StringLiteral DatabaseName = "compile_commands.json";

struct Entry {
  std::string Folder, File;
  std::vector<std::string> Arguments;
};

bool fromJSON(const json::Value &Json, Entry &Out, json::Path At) {
  json::ObjectMapper Fields(Json, At);
  if (!Fields || !Fields.map("directory", Out.Folder) ||
      !Fields.map("file", Out.File))
    return false;
  const auto Line = Json.getAsObject()->getString("command");
  if (!Line || Json.getAsObject()->get("arguments"))
    return Fields.map("arguments", Out.Arguments);
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(*Line, Saver, Words);
  Out.Arguments.assign(Words.begin(), Words.end());
  return true;
}

} // namespace

std::string CompileCommands::find(StringRef File, const Overrides &Unsaved) {
  const std::string Root = projectRoot(File);
  for (StringRef Folder = parent_path(File);
       !Folder.empty() && isWithin(Folder, Root); Folder = parent_path(Folder))
    for (const std::string &Place : {Folder.str(), joinPath(Folder, "build")})
      if (isFile(joinPath(Place, DatabaseName), Unsaved))
        return Place;
  return "";
}

Expected<CompileCommands> CompileCommands::load(StringRef Path,
                                                const Overrides &Unsaved) {
  const std::string File = canonicalPath(
      sys::fs::is_regular_file(Path) ? Path : joinPath(Path, DatabaseName));
  Expected<std::string> Text = readFile(File, Unsaved);
  if (!Text)
    return Text.takeError();
  Expected<json::Value> Json = parseJson(*Text);
  if (!Json)
    return createFileError(displayPath(File), Json.takeError());
  std::vector<Entry> Entries;
  if (json::Path::Root Root("commands"); !fromJSON(*Json, Entries, Root))
    return createFileError(displayPath(File), Root.getError());

  CompileCommands Database;
  for (Entry &E : Entries) {
    const std::string Folder = canonicalPath(E.Folder, parent_path(File));
    Database.Commands.emplace(canonicalPath(E.File, Folder),
                              Command{Folder, std::move(E.Arguments)});
  }
  return Database;
}

Expected<CompileFlags> CompileCommands::flagsFor(StringRef File,
                                                 size_t Build) const {
  auto Found = Build < countFor(File) ? std::next(Commands.lower_bound(File),
                                                  static_cast<ptrdiff_t>(Build))
                                      : Commands.end();
  for (StringRef Folder = parent_path(File);
       Found == Commands.end() && !Folder.empty(); Folder = parent_path(Folder))
    Found = find_if(Commands, [&](const auto &Other) {
      return isWithin(Other.first, Folder) &&
             kindOf(Other.first) == FileKind::Cuda;
    });
  CompileFlags Flags;
  if (Found != Commands.end())
    if (Error E = readCompilerArguments(Found->second.Arguments,
                                        Found->second.Folder, Flags))
      return E;
  return Flags;
}

} // namespace launchlint
