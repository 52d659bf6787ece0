#include "gate/Baseline.h"

#include "gate/Fingerprint.h"
#include "support/Json.h"

#include "llvm/ADT/StringExtras.h"

#include "llvm/Support/Path.h"

#include <filesystem>

using llvm::StringRef;
namespace json = llvm::json;

namespace launchlint {

static bool fromJSON(const json::Value &Json, Baseline::Entry &E,
                     json::Path At) {
  json::ObjectMapper Fields(Json, At);
  return Fields && mapPacked(Fields, "file", E.File) &&
         Fields.map("check", E.Check) && Fields.map("kernel", E.Kernel) &&
         Fields.map("fault", E.Fault) && Fields.map("context", E.Context) &&
         Fields.mapOptional("certainty", E.Certainty) &&
         (!Json.getAsObject()->get("launchFile") ||
          mapPacked(Fields, "launchFile", E.LaunchFile)) &&
         Fields.mapOptional("claim", E.Claim) &&
         Fields.mapOptional("site", E.Site) &&
         Fields.mapOptional("outline", E.Outline);
}

namespace {

constexpr llvm::StringLiteral VersionKey = "launchlintBaseline";
constexpr int64_t Version = 1;

std::string folderOf(StringRef Path) {
  return canonicalPath(llvm::sys::path::parent_path(canonicalPath(Path)));
}

} // namespace

Baseline::Entry Baseline::Entry::of(const Finding &F, TextCache &Texts) {
  return {.File = F.Where.File,
          .Check = F.Check,
          .Kernel = asUtf8(F.Kernel),
          .Fault = faultHash(F, Texts),
          .Context = contextHash(F, Texts),
          .Certainty = nameOf(F.Sureness),
          .LaunchFile = F.Launch.File == F.Where.File ? "" : F.Launch.File,
          .Claim = claimHash(F),
          .Site = siteHash(F, Texts),
          .Outline = outlineHash(F, Texts)};
}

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
    for (std::string *Path : {&E.File, &E.LaunchFile})
      if (!Path->empty())
        *Path = canonicalPath(*Path, Folder);
  return Result;
}

llvm::Error Baseline::write(StringRef Path) const {
  const std::string Folder = folderOf(Path);
  std::vector<Entry> Sorted = Entries;
  for (Entry &E : Sorted)
    for (std::string *File : {&E.File, &E.LaunchFile})
      if (!File->empty())
        *File = std::filesystem::path(*File).lexically_proximate(Folder);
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
      if (!E.LaunchFile.empty())
        Line.attribute("launchFile", packed(E.LaunchFile));
      for (const auto &[Key, Text] : {std::pair("certainty", E.Certainty),
                                      {"claim", E.Claim},
                                      {"site", E.Site},
                                      {"outline", E.Outline}})
        if (!Text.empty())
          Line.attribute(Key, Text);
    });
  }
  OS << "\n]}\n";
  return writeFile(canonicalPath(Path), Text);
}

void Baseline::add(const Baseline &Other) {
  llvm::append_range(Entries, Other.Entries);
}

void Baseline::add(const Finding &F, TextCache &Texts) {
  Entries.push_back(Entry::of(F, Texts));
}

void Baseline::forget(llvm::function_ref<bool(const Entry &)> IsOutdated) {
  llvm::erase_if(Entries, IsOutdated);
}

} // namespace launchlint
