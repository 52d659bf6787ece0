#include "run/Modules.h"

#include "run/Workers.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchlint {

/// The names of headers are in it so that a header that newly exists, or newly
/// hides another, is a miss.
std::vector<std::string> Modules::keyOf(const Job &Unit) const {
  std::vector<std::string> Key = settingsOf(Unit, Cuda);
  append_values(Key, Unit.File, join(Unit.Reads.Files, "\n"));
  for (const auto &[Header, Remedy] : Unit.Remedies)
    append_values(Key, Header, Remedy);
  return Key;
}

Expected<CacheEntry> Modules::lower(const Job &Unit, bool IsLinked) {
  const Prelude Layers = preludeOf(Unit, Cuda);
  // Where one file is linked, more are likely to follow.
  if (IsLinked)
    Shared.complete(Layers);
  Preludes::Ready Built = Shared.find(Layers);
  Expected<std::string> Output = runInChild([&] {
    LoweredUnit Done = lowerUnit(Unit, Layers, Cuda, Built.Files,
                                 OwnHeaders.find(Unit, Built.Inputs), Unsaved);
    Done.Inputs.insert(Built.Inputs.begin(), Built.Inputs.end());
    const CacheEntry Entry{Done.Inputs, pack(Done)};
    if (Done.Failure.empty())
      Stored.store(Stored.pathFor(keyOf(Unit), Unit.Root), Entry, Unit.Root);
    return Entry.pack();
  });
  return Output ? CacheEntry::unpack(*Output) : Output.takeError();
}

LoweredUnit Modules::get(const Job &Unit, bool IsLinked) {
  const std::string Path = Stored.pathFor(keyOf(Unit), Unit.Root);
  std::optional<CacheEntry> Entry = Stored.load(Path, Unit.Root);
  if (!Entry) {
    // Workers often need the same caller at the same time.
    const EntryLock Turn(Path);
    Entry = Stored.load(Path, Unit.Root);
    if (!Entry)
      if (Error E = lower(Unit, IsLinked).moveInto(Entry))
        return {.Failure = toString(std::move(E))};
  }
  Expected<LoweredUnit> Lowered = unpack(Entry->Contents, Entry->Moved);
  if (!Lowered)
    return {.Failure = toString(Lowered.takeError())};
  Lowered->Inputs = std::move(Entry->Inputs);
  return std::move(*Lowered);
}

} // namespace launchlint
