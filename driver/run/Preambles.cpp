#include "run/Preambles.h"

#include "parse/Precompile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {
namespace {

/// None if the preamble cannot be used, or if its file is damaged.
std::optional<Preamble> preambleIn(const CacheEntry &Kept, StringRef Entry) {
  std::optional<Preamble> Found =
      expectedToOptional(json::parse<Preamble>(Kept.Contents));
  return Found && Found->File == nameByContents(Entry, Found->File)
             ? Found
             : std::nullopt;
}

} // namespace

bool Preambles::isSettled(StringRef Entry) {
  const std::optional<CacheEntry> Kept = Stored.load(Entry);
  return Kept && (Kept->Contents.empty() || preambleIn(*Kept, Entry));
}

Preambles::Place Preambles::placeOf(const Job &Unit) {
  std::set<std::string> Headers = Unit.Reads.Files;
  Headers.erase(Unit.File);
  const Prelude Layers = preludeOf(Unit, Cuda);
  const Preludes::Ready Below = Libraries.find(Layers);
  if (Headers.empty() || kindOf(Unit.File) == FileKind::Header ||
      Below.Files.size() < Layers.size() ||
      any_of(Headers, [&](StringRef Path) { return Unsaved.changes(Path); }))
    return {};
  const std::string Text =
      expectedToOptional(readSource(Unit.File, Unsaved)).value_or("");
  const StringRef Directives = leadingDirectives(Text);
  if (!Directives.contains("include"))
    return {};
  std::vector<std::string> Key = settingsOf(Unit, Cuda);
  append_values(Key, Below.Files.back(), Directives.str(), join(Headers, "\n"),
                sys::path::parent_path(Unit.File).str());
  return {Stored.pathFor(Key), Directives.str()};
}

std::vector<const Job *> Preambles::nextToBuild(ArrayRef<const Job *> Jobs) {
  // A file that is linted alone is likely to be linted again and again.
  const unsigned EnoughUsers =
      Jobs.size() == 1 && !Stored.isTemporary() ? 1 : 3;
  StringMap<unsigned> Users;
  std::vector<const Job *> Next;
  for (const Job *Unit : Jobs)
    if (const std::string Entry = placeOf(*Unit).Entry;
        !Entry.empty() && ++Users[Entry] == EnoughUsers && !isSettled(Entry))
      Next.push_back(Unit);
  return Next;
}

void Preambles::build(const Job &Unit) {
  const auto [Entry, Directives] = placeOf(Unit);
  const Prelude Layers = preludeOf(Unit, Cuda);
  SmallString<256> Draft;
  sys::fs::createUniquePath(Entry + "-%%%%%%.pch", Draft, false);
  const Parse Built = precompilePreamble(
      Unit, Cuda, Layers, Libraries.find(Layers).Files, Directives, Draft);
  // An empty entry saves trying again.
  CacheEntry Result{Built.Inputs, ""};
  if (const std::string File = nameByContents(Entry, Draft);
      Built.Notes && !sys::fs::rename(Draft, File))
    Result.Contents = formatv(
        "{0}", toJSON(Preamble{File, static_cast<int64_t>(Directives.size()),
                               *Built.Notes}));
  std::ignore = sys::fs::remove(Draft);
  Stored.store(Entry, Result);
}

std::optional<Preamble> Preambles::find(const Job &Unit, FileHashes &Inputs) {
  const std::string Entry = placeOf(Unit).Entry;
  std::optional<CacheEntry> Kept = Stored.load(Entry);
  std::optional<Preamble> Found =
      Kept ? preambleIn(*Kept, Entry) : std::nullopt;
  if (Found)
    Inputs.merge(Kept->Inputs);
  return Found;
}

} // namespace launchlint
