#include "project/WordIndex.h"

#include "project/Words.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace launchlint {
namespace {

std::vector<uint64_t> sorted(const DenseSet<uint64_t> &Hashes) {
  std::vector<uint64_t> All(Hashes.begin(), Hashes.end());
  sort(All);
  return All;
}

} // namespace

const WordIndex::Indexed &WordIndex::indexed(const std::string &File) {
  const auto [Entry, Added] = Files.try_emplace(File);
  Indexed &Known = Entry->second;
  if (!Added)
    return Known;
  Known.File = File;
  Known.IsHeader = kindOf(File) == FileKind::Header;
  const std::string Text =
      expectedToOptional(readSource(File, Unsaved)).value_or("");
  DenseSet<uint64_t> Declared, Used, TopLevel;
  forEachWord(Text, [&](const Word &Each) {
    const uint64_t Hash = xxh3_64bits(Each.Text);
    (Each.IsDeclared ? Declared : Used).insert(Hash);
    // A source's macro may well expand to a definition.
    if (Each.AtTopLevel || !Each.InMacro.empty())
      TopLevel.insert(Hash);
    if (Known.IsHeader && !Each.InMacro.empty())
      Known.MacroWords.emplace_back(Hash, Each.InMacro);
  });
  Known.Declared = sorted(Declared);
  Known.Used = sorted(Used);
  Known.TopLevel = sorted(TopLevel);
  sort(Known.MacroWords);
  return Known;
}

ArrayRef<const WordIndex::Indexed *> WordIndex::sourcesIn(StringRef Folder) {
  const auto [Entry, Added] = Folders.try_emplace(Folder);
  if (Added)
    for (const std::string &File : Tree.filesBelow(Folder))
      if (kindOf(File) != FileKind::Other && Tree.isFile(File))
        Entry->second.push_back(&indexed(canonicalPath(File)));
  return Entry->second;
}

std::vector<std::string> WordIndex::mainsIn(StringRef Folder) {
  std::vector<std::string> Mains;
  for (const std::string &File : Tree.filesIn(Folder))
    if (is_contained({FileKind::Cuda, FileKind::HostSource}, kindOf(File)) &&
        Tree.isFile(File) && Tree.facts(File).MayDefineMain)
      Mains.push_back(File);
  return Mains;
}

bool WordIndex::shareHeader(StringRef Main, StringRef File) {
  return any_of(Tree.facts(Main).Includes, [&](const IncludeLine &Line) {
    const StringRef Name = sys::path::filename(Line.Name);
    auto HasName = [&](StringRef Path) {
      return sys::path::filename(Path) == Name;
    };
    return any_of(Tree.facts(File).Includes,
                  [&](const IncludeLine &Own) { return HasName(Own.Name); }) &&
           any_of(Tree.filesBelow(sys::path::parent_path(File)), HasName);
  });
}

bool WordIndex::servesOthers(StringRef Folder, StringRef Root) {
  const auto [Entry, Added] = Serving.try_emplace(Folder, false);
  if (!Added)
    return Entry->second;
  StringSet<> Headers;
  for (const std::string &File : Tree.filesBelow(Folder))
    if (kindOf(File) == FileKind::Header)
      Headers.insert(sys::path::filename(File));
  auto IncludesOne = [&](const std::string &File) {
    return any_of(Tree.facts(File).Includes, [&](const IncludeLine &Line) {
      return Headers.contains(sys::path::filename(Line.Name)) &&
             isWithin(Tree.nearestFile(Line.Name, Root, File), Folder);
    });
  };
  return Entry->second =
             !Headers.empty() &&
             any_of(Tree.filesBelow(Root), [&](const std::string &File) {
               return kindOf(File) != FileKind::Other &&
                      !isWithin(File, Folder) && Tree.isFile(File) &&
                      IncludesOne(File);
             });
}

const WordIndex::Scope &WordIndex::scopeOf(StringRef File) {
  const auto [Entry, Added] = Scopes.try_emplace(File);
  Scope &Known = Entry->second;
  if (!Added)
    return Known;
  StringRef Folder = sys::path::parent_path(File);
  if (Tree.facts(File).MayDefineMain)
    return Known = {Folder.str(), true};
  const std::string Root = projectRoot(File);
  std::vector<std::string> Mains = mainsIn(Folder);
  while (Folder != Root && Mains.empty()) {
    Folder = sys::path::parent_path(Folder);
    Mains = mainsIn(Folder);
  }
  if (Mains.size() > 1)
    erase_if(Mains, [&](StringRef Main) { return !shareHeader(Main, File); });
  return Known = Mains.size() == 1 && !servesOthers(Folder, Root)
                     ? Scope{Folder.str(), true}
                     : Scope{Root, false};
}

bool WordIndex::sharesScopeWithLaunches(StringRef File) {
  return any_of(Tree.filesBelow(scopeOf(File).Folder),
                [&](const std::string &Other) {
                  return Other != File && kindOf(Other) != FileKind::Other &&
                         Tree.isFile(Other) && Tree.facts(Other).MayLaunch;
                });
}

std::vector<Mention> WordIndex::mentionsOf(StringRef Word, StringRef Folder) {
  const uint64_t Hash = xxh3_64bits(Word);
  std::vector<Mention> Found;
  for (const Indexed *Each : sourcesIn(Folder))
    if (const bool Uses = binary_search(Each->Used, Hash);
        Uses || binary_search(Each->Declared, Hash))
      Found.push_back(
          {Each->File, Each->IsHeader, binary_search(Each->TopLevel, Hash),
           !Each->IsHeader && Tree.facts(Each->File).MayDefineMain, Uses});
  return Found;
}

std::vector<std::string> WordIndex::macrosUsing(StringRef Word,
                                                StringRef Folder) {
  const std::pair<uint64_t, std::string> First{xxh3_64bits(Word), ""};
  std::set<std::string> Macros;
  for (const Indexed *Each : sourcesIn(Folder))
    for (auto Use = lower_bound(Each->MacroWords, First);
         Use != Each->MacroWords.end() && Use->first == First.first; ++Use)
      Macros.insert(Use->second);
  return {Macros.begin(), Macros.end()};
}

std::string WordIndex::unitFor(StringRef Header, StringRef Folder) {
  auto Rank = [&](const Indexed *Each) {
    return std::tuple(sys::path::stem(Each->File) != sys::path::stem(Header),
                      sys::path::parent_path(Each->File) !=
                          sys::path::parent_path(Header),
                      Tree.facts(Each->File).MayDefineMain);
  };
  const Indexed *Best = nullptr;
  for (const Indexed *Each : sourcesIn(Folder))
    if (!Each->IsHeader && (!Best || Rank(Each) < Rank(Best)) &&
        any_of(Tree.facts(Each->File).Includes, [&](const IncludeLine &Line) {
          return sys::path::filename(Line.Name) == sys::path::filename(Header);
        }))
      Best = Each;
  return Best ? Best->File : Header.str();
}

} // namespace launchlint
