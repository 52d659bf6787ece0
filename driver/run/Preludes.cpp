#include "run/Preludes.h"

#include "parse/Precompile.h"
#include "run/Workers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace launchlint {

std::string nameByContents(StringRef Entry, StringRef File) {
  return Entry.str() + "-" + utohexstr(hashOfFile(File)) + ".pch";
}

std::string Preludes::entryFor(const Layer &Next, const Ready &Before) const {
  std::vector<std::string> Key = Before.Files;
  Key.push_back(Next.Header);
  append_range(Key, Next.Arguments);
  return Stored.pathFor(Key);
}

Preludes::Ready Preludes::find(const Prelude &Layers) {
  Ready Found;
  for (const Layer &Next : Layers) {
    const std::string Entry = entryFor(Next, Found);
    if (!Checked.contains(Entry)) {
      const std::optional<CacheEntry> Built = Stored.load(Entry);
      if (!Built || Built->Contents != nameByContents(Entry, Built->Contents))
        break;
      Checked[Entry] = Built->Contents;
    }
    Found.Files.push_back(Checked[Entry]);
    Found.Inputs[Entry] = Stored.hashOf(Entry);
  }
  return Found;
}

std::vector<Prelude> Preludes::nextToBuild(ArrayRef<Prelude> Wanted) {
  std::map<Prelude, unsigned> Users, Beginnings;
  for (const Prelude &Layers : Wanted)
    ++Users[Layers];
  for (const auto &[Layers, Count] : Users)
    if (const size_t Done = find(Layers).Files.size();
        Done < Layers.size() && !Layers.front().Header.empty())
      Beginnings[ArrayRef(Layers).take_front(Done + 1)] += Count;
  // A file that is linted alone is likely to be linted again and again.
  const bool IsEdited = Wanted.size() == 1 && !Stored.isTemporary();
  std::vector<Prelude> Next;
  for (const auto &[Layers, Count] : Beginnings)
    if ((Count > 1 || IsEdited) && Tried.insert(Layers).second)
      Next.push_back(Layers);
  return Next;
}

void Preludes::extend(const Prelude &Layers) {
  const Ready Before = find(Layers);
  const size_t Done = Before.Files.size();
  if (Done == Layers.size())
    return;
  const std::string Entry = entryFor(Layers[Done], Before);
  // Whoever else needs it now would only build it a second time.
  const EntryLock Turn(Entry);
  if (!Turn.isHeld() || find(Layers).Files.size() > Done)
    return;
  const std::string Draft = Entry + ".pch";
  const Parse Built =
      precompile(ArrayRef(Layers).take_front(Done + 1), Before.Files, Draft);
  if (const std::string File = nameByContents(Entry, Draft);
      Built.Failure.empty() && !sys::fs::rename(Draft, File))
    Stored.store(Entry, {Built.Inputs, File});
}

void Preludes::complete(const Prelude &Layers) {
  while (!Layers.front().Header.empty()) {
    const size_t Done = find(Layers).Files.size();
    if (Done == Layers.size() ||
        !Tried.insert(ArrayRef(Layers).take_front(Done + 1)).second)
      return;
    consumeError(runInChild([&] { return extend(Layers), ""; }).takeError());
  }
}

} // namespace launchlint
