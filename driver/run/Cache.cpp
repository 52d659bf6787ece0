#include "run/Cache.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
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
  const auto Binary = expectedToOptional(
      object::ObjectFile::createObjectFile(executablePath()));
  std::string Identity =
      Binary ? toHex(object::getBuildID(Binary->getBinary())) : "";
  for (const char *Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Identity += '\n' + sys::Process::GetEnv(Name).value_or("");
  return Identity;
}

std::string checksum(StringRef Text) { return utohexstr(xxh3_64bits(Text)); }

/// With the folders that it was stored among, if it is whole.
std::optional<CacheEntry> readEntry(StringRef Path) {
  const std::string Stored = expectedToOptional(readFile(Path)).value_or("");
  const auto [Sum, Bytes] = StringRef(Stored).split('\n');
  if (Sum != checksum(Bytes))
    return std::nullopt;
  std::vector<std::string> Folders;
  StringRef Rest = Bytes;
  for (; !Rest.empty() && !Rest.consume_front({"\0", 1});
       Rest = Rest.split('\0').second)
    Folders.emplace_back(Rest.split('\0').first);
  std::optional<CacheEntry> Entry =
      expectedToOptional(CacheEntry::unpack(Rest));
  if (Entry)
    Entry->Moved.From = std::move(Folders);
  return Entry;
}

} // namespace

EntryLock::EntryLock(StringRef Path) {
  if (!Path.empty() && !sys::fs::openFileForWrite(Path + ".lock", Descriptor))
    IsHeld = !sys::fs::lockFile(Descriptor);
}

EntryLock::~EntryLock() {
  if (Descriptor >= 0)
    std::ignore = sys::fs::closeFile(Descriptor);
}

Cache::Cache(bool Wanted, const Overrides &Unsaved)
    : Unsaved(Unsaved), Folder(Wanted ? lastingFolder() : ""),
      Build(buildIdentity()) {
  if (!Folder.empty())
    pruneCache(Folder, {.MaxSizeBytes = MaxBytes});
  else if (auto Made = expectedToOptional(TemporaryFolder::create()))
    Folder = (Temporary = std::move(*Made))->path();
}

std::vector<std::string> Cache::movableFolders(StringRef Root) const {
  if (Root.empty())
    return {};
  return {Root.str(), StringRef(Installation).rtrim('/').str(), Folder};
}

uint64_t Cache::hashAnywhere(StringRef Text, StringRef Root) const {
  return xxh3_64bits(
      Relocation{movableFolders(Root), {"\1", "\2", "\3"}}(Text));
}

std::string Cache::pathFor(ArrayRef<std::string> Key, StringRef Root) const {
  const uint64_t Hash = hashAnywhere(Build + '\0' + join(Key, {"\0", 1}), Root);
  return Folder.empty() ? "" : joinPath(Folder, EntryPrefix + utohexstr(Hash));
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

std::optional<CacheEntry> Cache::load(StringRef Path, StringRef Root) {
  for (const char *Suffix : {"", OtherTextSuffix})
    if (std::optional<CacheEntry> Entry =
            Path.empty() ? std::nullopt : readEntry(Path.str() + Suffix)) {
      Entry->Moved.To = movableFolders(Root);
      if (isCurrent(*Entry))
        return Entry;
    }
  return std::nullopt;
}

/// Moves its inputs to where they are now.
bool Cache::isCurrent(CacheEntry &Entry) {
  FileHashes Inputs;
  for (const auto &[Input, Recorded] : Entry.Inputs)
    if (hashOf(Inputs.emplace_hint(Inputs.end(), Entry.Moved(Input), Recorded)
                   ->first,
               Entry.Moved) != Recorded)
      return false;
  Entry.Inputs = std::move(Inputs);
  return true;
}

uint64_t Cache::hashOf(StringRef Input, const Relocation &Moved) {
  if (const auto Known = Hashes.find(Input); Known != Hashes.end())
    return Known->second;
  if (!Input.starts_with(joinPath(Folder, EntryPrefix)))
    return Hashes[Input] = hashOfFile(Input, Unsaved);
  // It has no folders of its own, and moves with the entry that names it.
  std::optional<CacheEntry> Entry = readEntry(Input);
  if (Entry)
    Entry->Moved = Moved;
  // One that is out of date is not remembered: this run may make it again.
  if (!Entry || !isCurrent(*Entry))
    return 0;
  return Hashes[Input] = sum_of(make_second_range(Entry->Inputs), uint64_t{1});
}

void Cache::store(StringRef Path, const CacheEntry &Entry,
                  StringRef Root) const {
  auto IsUnsaved = [&](const std::string &Input) {
    return Unsaved.changes(Unsaved.keyFor(Input));
  };
  const bool IsOfOtherText =
      Unsaved.changesAny() && any_of(make_first_range(Entry.Inputs), IsUnsaved);
  if (Path.empty() || (IsOfOtherText && !Unsaved.IsLasting))
    return;
  std::string Bytes;
  for (const std::string &Each : movableFolders(Root))
    Bytes += Each + '\0';
  Bytes += '\0' + Entry.pack();
  // A full disk costs only time.
  consumeError(writeFile(Path.str() + (IsOfOtherText ? OtherTextSuffix : ""),
                         checksum(Bytes) + "\n" + Bytes));
}

} // namespace launchlint
