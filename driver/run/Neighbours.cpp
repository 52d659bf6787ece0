#include "run/Neighbours.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {
namespace {

StringRef unqualified(StringRef Name) {
  return Name.substr(Name.rfind(':') + 1);
}

/// The length of the folder that holds both.
size_t nearness(StringRef A, StringRef B) {
  return A.take_front(mismatch(A, B).first - A.begin()).rfind('/');
}

bool isTestOrExample(StringRef Path) {
  return any_of(
      std::array{"test", "example", "bench", "demo"},
      [&](StringRef Word) { return Path.contains_insensitive(Word); });
}

} // namespace

const std::map<std::string, std::string> &Neighbours::textsBelow(StringRef Root,
                                                                 bool Headers) {
  auto [Entry, Added] = Texts.try_emplace({Root.str(), Headers});
  if (Added)
    for (const std::string &File : Sources.tree().filesBelow(Root))
      if (kindOf(File) != FileKind::Other &&
          (kindOf(File) == FileKind::Header) == Headers &&
          sys::fs::is_regular_file(File))
        Entry->second[canonicalPath(File)] =
            expectedToOptional(readFile(File, Unsaved)).value_or("");
  return Entry->second;
}

std::vector<Borrowed> Neighbours::definitionsOf(ArrayRef<std::string> Helpers,
                                                const Job &Unit) {
  std::vector<Borrowed> Chosen;
  for (const std::string &Helper : Helpers) {
    std::vector<Borrowed> Found;
    for (const auto &[File, Text] : textsBelow(Unit.Root))
      if (StringRef Body = findDefinition(Text, Helper);
          !Body.empty() && !Body.starts_with("static") &&
          !Unit.Reads.Files.contains(File))
        Found.push_back({File, size_t(Body.data() - Text.data()), Body.size()});
    for (StringRef Folder = sys::path::parent_path(Unit.File); !Folder.empty();
         Folder = sys::path::parent_path(Folder)) {
      auto IsNear = [&](const Borrowed &B) { return isWithin(B.File, Folder); };
      if (count_if(Found, IsNear) == 1) {
        Chosen.push_back(*find_if(Found, IsNear));
        break;
      }
    }
  }
  return Chosen;
}

std::vector<std::string> Neighbours::onlyUsersOf(StringRef Function,
                                                 const Job &Unit) {
  const StringRef Name = unqualified(Function);
  std::vector<std::string> Users;
  std::vector<StringRef> Namesakes;
  for (bool Headers : {false, true})
    for (const auto &[File, Text] : textsBelow(Unit.Root, Headers)) {
      if (Unit.Reads.Files.contains(File) || !StringRef(Text).contains(Name))
        continue;
      if (!findDefinition(Text, Name).empty())
        Namesakes.push_back(File);
      else if (usesName(Text, Name))
        Users.push_back(File);
    }
  erase_if(Users, [&](StringRef User) {
    const size_t Shared = nearness(User, Unit.File);
    if (isTestOrExample(User.substr(Shared)) ||
        (Sources.tree().facts(User).MayDefineMain &&
         Sources.tree().facts(Unit.File).MayDefineMain))
      return true;
    const std::optional<Job> Own =
        Namesakes.empty() ? std::nullopt
                          : expectedToOptional(Sources.jobFor(User));
    return any_of(Namesakes, [&](StringRef Other) {
      return nearness(User, Other) > Shared ||
             (Own && Own->Reads.Files.contains(Other.str()));
    });
  });
  if (any_of(Users,
             [](StringRef User) { return kindOf(User) == FileKind::Header; }))
    return {};
  return Users;
}

bool Neighbours::servesProgram(StringRef Function, const Job &Unit) {
  const StringRef Folder = sys::path::parent_path(Unit.File);
  size_t Mains = 0;
  bool Used = false;
  for (bool Headers : {false, true})
    for (const auto &[File, Text] : textsBelow(Unit.Root, Headers)) {
      if (sys::path::parent_path(File) != Folder &&
          !Unit.Reads.Files.contains(File))
        continue;
      Used |= usesName(Text, unqualified(Function));
      if (!Headers && !isTestOrExample(sys::path::filename(File)) &&
          Sources.tree().facts(File).MayDefineMain)
        ++Mains;
    }
  return Used && Mains == 1;
}

bool Neighbours::defines(StringRef File, StringRef Function) const {
  return !findDefinition(
              expectedToOptional(readFile(File, Unsaved)).value_or(""),
              unqualified(Function))
              .empty();
}

std::vector<std::string> Neighbours::callersOf(StringRef Function,
                                               StringRef Root) {
  StringRef Name = unqualified(Function);
  std::vector<std::string> Callers;
  for (const auto &[File, Text] : textsBelow(Root))
    if (findCall(Text, Name) != StringRef::npos &&
        findDefinition(Text, Name).empty())
      Callers.push_back(File);
  return Callers;
}

} // namespace launchlint
