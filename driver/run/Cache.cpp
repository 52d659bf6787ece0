#include "run/Cache.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace launchlint {
namespace {

constexpr uint64_t MaxBytes = 2ULL << 30;
/// pruneCache removes only files with this prefix.
constexpr const char *EntryPrefix = "llvmcache-";
constexpr const char *OtherTextSuffix = "-other";

std::string lastingFolder() {
  SmallString<128> Folder;
  if (auto Chosen = sys::Process::GetEnv("LAUNCHLINT_CACHE");
      Chosen && !Chosen->empty())
    Folder = canonicalPath(*Chosen);
  else if (sys::path::cache_directory(Folder))
    sys::path::append(Folder, "launchlint");
  if (sys::fs::create_directories(Folder) || !sys::fs::is_directory(Folder) ||
      !sys::fs::can_write(Folder))
    return "";
  return Folder.str().str();
}

/// What every entry rests on. A version number would not tell two builds from a
/// checkout apart, and Clang reads these variables by itself.
std::string buildIdentity() {
  sys::fs::file_status Binary;
  std::ignore = sys::fs::status(executablePath(), Binary);
  std::string Identity =
      formatv("{0} {1}", Binary.getSize(),
              Binary.getLastModificationTime().time_since_epoch().count());
  for (const char *Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Identity += '\n' + sys::Process::GetEnv(Name).value_or("");
  return Identity;
}

std::string checksum(StringRef Text) { return utohexstr(xxh3_64bits(Text)); }

} // namespace

Cache::Cache(bool Wanted, const Overrides &Unsaved)
    : Unsaved(Unsaved), Folder(Wanted ? lastingFolder() : ""),
      Build(buildIdentity()) {
  if (!Folder.empty())
    pruneCache(Folder, {.MaxSizeBytes = MaxBytes});
  else if (auto Made = expectedToOptional(TemporaryFolder::create()))
    Folder = (Temporary = std::move(*Made))->path();
}

std::string Cache::pathFor(ArrayRef<std::string> Key) const {
  return Folder.empty()
             ? ""
             : joinPath(Folder,
                        EntryPrefix + checksum(Build + join(Key, {"\0", 1})));
}

std::string CacheEntry::pack() const {
  std::string Bytes;
  for (const auto &[Input, Hash] : Inputs)
    Bytes += utohexstr(Hash) + ' ' + Input + '\0';
  return Bytes + '\0' + Contents;
}

Expected<CacheEntry> CacheEntry::unpack(StringRef Bytes) {
  CacheEntry Entry;
  while (!Bytes.consume_front({"\0", 1})) {
    const auto [Line, Rest] = Bytes.split('\0');
    const auto [Hash, Input] = Line.split(' ');
    if (Hash.getAsInteger(16, Entry.Inputs[Input.str()]))
      return createStringError("the result is damaged");
    Bytes = Rest;
  }
  Entry.Contents = Bytes;
  return Entry;
}

std::optional<CacheEntry> Cache::load(StringRef Path) {
  std::optional<CacheEntry> Entry = loadFrom(Path);
  return Entry || Path.empty() ? Entry : loadFrom(Path.str() + OtherTextSuffix);
}

std::optional<CacheEntry> Cache::loadFrom(StringRef Path) {
  const std::string Stored = expectedToOptional(readFile(Path)).value_or("");
  const auto [Sum, Bytes] = StringRef(Stored).split('\n');
  std::optional<CacheEntry> Entry =
      Sum == checksum(Bytes) ? expectedToOptional(CacheEntry::unpack(Bytes))
                             : std::nullopt;
  if (!Entry)
    return std::nullopt;
  for (const auto &[Input, Recorded] : Entry->Inputs)
    if (hashOf(Input) != Recorded)
      return std::nullopt;
  return Entry;
}

uint64_t Cache::hashOf(StringRef Input) {
  if (const auto Known = Hashes.find(Input); Known != Hashes.end())
    return Known->second;
  if (!Input.starts_with(joinPath(Folder, EntryPrefix)))
    return Hashes[Input] = hashOfFile(Input, Unsaved);
  // One that is out of date is not remembered: this run may make it again.
  std::optional<CacheEntry> Entry = load(Input);
  if (!Entry)
    return 0;
  return Hashes[Input] = xxh3_64bits(CacheEntry{Entry->Inputs, ""}.pack());
}

void Cache::store(StringRef Path, const CacheEntry &Entry) const {
  auto IsUnsaved = [&](const std::string &Input) {
    return Unsaved.changes(Unsaved.keyFor(Input));
  };
  const bool IsOfOtherText =
      Unsaved.changesAny() && any_of(make_first_range(Entry.Inputs), IsUnsaved);
  if (Path.empty() || (IsOfOtherText && !Unsaved.IsLasting))
    return;
  const std::string Bytes = Entry.pack();
  // A full disk costs only time.
  consumeError(writeFile(Path.str() + (IsOfOtherText ? OtherTextSuffix : ""),
                         checksum(Bytes) + "\n" + Bytes));
}

} // namespace launchlint
