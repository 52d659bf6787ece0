#include "run/Neighbours.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {
namespace {

StringRef unqualified(StringRef Name) {
  return Name.substr(Name.rfind(':') + 1);
}

} // namespace

const std::map<std::string, std::string> &
Neighbours::textsBelow(StringRef Root) {
  auto [Entry, Added] = Texts.try_emplace(Root);
  if (Added)
    for (const std::string &File : Sources.tree().filesBelow(Root))
      if ((kindOf(File) == FileKind::Cuda ||
           kindOf(File) == FileKind::HostSource) &&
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
