#include "gate/Baseline.h"

#include "gate/Fingerprint.h"
#include "support/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>
#include <map>

using llvm::StringRef;
namespace json = llvm::json;

namespace launchlint {

static bool fromJSON(const json::Value &Json, Baseline::Entry &E,
                     json::Path At) {
  json::ObjectMapper Fields(Json, At);
  return Fields && mapPacked(Fields, "file", E.File) &&
         Fields.map("check", E.Check) && Fields.map("kernel", E.Kernel) &&
         Fields.map("fault", E.Fault) && Fields.map("context", E.Context);
}

namespace {

constexpr llvm::StringLiteral VersionKey = "launchlintBaseline";
constexpr int64_t Version = 1;

std::string folderOf(StringRef Path) {
  return canonicalPath(llvm::sys::path::parent_path(canonicalPath(Path)));
}

Baseline::Entry entryFor(const Finding &F, TextCache &Texts) {
  return {F.Where.File, F.Check, asUtf8(F.Kernel), faultHash(F, Texts),
          contextHash(F, Texts)};
}

} // namespace

llvm::Expected<Baseline> Baseline::read(StringRef Path) {
  llvm::Expected<std::string> Json = readFile(Path);
  if (!Json)
    return Json.takeError();
  llvm::Expected<Baseline> Parsed = parse(*Json, folderOf(Path));
  if (!Parsed)
    return llvm::createStringError("'" + Path + "' is not a usable baseline: " +
                                   llvm::toString(Parsed.takeError()));
  return Parsed;
}

llvm::Expected<Baseline> Baseline::parse(StringRef Json, StringRef Folder) {
  llvm::Expected<json::Value> Document = parseJson(Json);
  if (!Document)
    return Document.takeError();

  json::Path::Root Root("baseline");
  json::ObjectMapper Fields(*Document, Root);
  int64_t Stored = 0;
  if (!Fields || !Fields.map(VersionKey, Stored))
    return Root.getError();
  if (Stored != Version)
    return llvm::createStringError("it has version " + llvm::Twine(Stored) +
                                   ", and this launchlint reads version " +
                                   llvm::Twine(Version));
  Baseline Result;
  if (!Fields.map("findings", Result.Entries))
    return Root.getError();
  for (Entry &E : Result.Entries)
    E.File = canonicalPath(E.File, Folder);
  return Result;
}

llvm::Error Baseline::write(StringRef Path) const {
  const std::string Folder = folderOf(Path);
  std::vector<Entry> Sorted = Entries;
  for (Entry &E : Sorted)
    E.File = std::filesystem::path(E.File).lexically_proximate(Folder);
  llvm::sort(Sorted);

  std::string Text;
  llvm::raw_string_ostream OS(Text);
  // One entry a line, so that the file merges and reviews well.
  OS << "{\"" << VersionKey << "\": " << Version << ", \"findings\": [";
  llvm::ListSeparator Comma(",");
  for (const Entry &E : Sorted) {
    OS << Comma << "\n";
    json::OStream Line(OS);
    Line.object([&] {
      Line.attribute("file", packed(E.File));
      Line.attribute("check", E.Check);
      Line.attribute("kernel", E.Kernel);
      Line.attribute("fault", E.Fault);
      Line.attribute("context", E.Context);
    });
  }
  OS << "\n]}\n";
  return writeFile(canonicalPath(Path), Text);
}

void Baseline::add(const Baseline &Other) {
  llvm::append_range(Entries, Other.Entries);
}

void Baseline::add(llvm::ArrayRef<Finding> Findings, TextCache &Texts) {
  for (const Finding &F : Findings)
    Entries.push_back(entryFor(F, Texts));
}

void Baseline::forget(const llvm::StringSet<> &Files) {
  llvm::erase_if(Entries, [&](const Entry &E) {
    return Files.contains(E.File) || !llvm::sys::fs::exists(E.File);
  });
}

std::vector<bool> Baseline::excuses(llvm::ArrayRef<Finding> Findings,
                                    TextCache &Texts,
                                    std::vector<Entry> *Unused) const {
  std::multimap<StringRef, const Entry *> Unspent;
  for (const Entry &E : Entries)
    Unspent.emplace(E.Fault, &E);
  std::vector<std::pair<size_t, Entry>> Found;
  for (const auto [Index, F] : llvm::enumerate(Findings))
    Found.emplace_back(Index, entryFor(F, Texts));
  for (const auto [Index, F] : llvm::enumerate(Findings))
    for (const Location &Place : F.AlsoAt) {
      Finding There = F;
      There.Where = Place;
      Found.emplace_back(Index, entryFor(There, Texts));
    }
  std::vector<bool> Excused(Findings.size());
  auto Spend = [&](auto Matches) {
    for (const auto &[Index, New] : Found) {
      if (Excused[Index])
        continue;
      auto [Old, End] = Unspent.equal_range(New.Fault);
      while (Old != End && !Matches(*Old->second, New))
        ++Old;
      if (Old != End) {
        Excused[Index] = true;
        Unspent.erase(Old);
      }
    }
  };
  // The least disturbed go first, so that the one left over is the new copy.
  for (unsigned Changed = 0; Changed <= ContextLines; ++Changed)
    Spend([&](const Entry &Old, const Entry &New) {
      return Old.File == New.File &&
             linesInCommon(Old.Context, New.Context) + Changed >= ContextLines;
    });
  // A file that is gone may have been renamed.
  Spend([](const Entry &Old, const Entry &New) {
    return linesInCommon(Old.Context, New.Context) >= ContextLines / 2 &&
           !llvm::sys::fs::exists(Old.File);
  });
  if (Unused)
    for (const Entry *Left : llvm::make_second_range(Unspent))
      Unused->push_back(*Left);
  return Excused;
}

} // namespace launchlint
