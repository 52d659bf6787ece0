#include "gate/Changes.h"

#include "support/Capture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace launchlint {
namespace {

llvm::Expected<std::string> git(StringRef Folder,
                                llvm::ArrayRef<StringRef> Arguments) {
  llvm::SmallVector<StringRef> Command{"git", "--literal-pathspecs", "-C",
                                       Folder};
  llvm::append_range(Command, Arguments);
  // It would override --unified.
  unsetenv("GIT_DIFF_OPTS");
  return outputOf(Command);
}

llvm::Expected<std::string> baseCommit(StringRef Root, StringRef Revision) {
  llvm::Expected<std::string> Commit =
      git(Root, {"rev-parse", "--verify", "--end-of-options",
                 (Revision + "^{commit}").str()});
  // Before the first commit, everything is new.
  if (!Commit && Revision == "HEAD" &&
      llvm::expectedToOptional(git(Root, {"symbolic-ref", "HEAD"}))) {
    llvm::consumeError(Commit.takeError());
    Commit = git(Root, {"hash-object", "-t", "tree", "/dev/null"});
  }
  if (!Commit)
    return llvm::createStringError("cannot compare with '" + Revision +
                                   "': " + llvm::toString(Commit.takeError()));
  // Shallow clones hold both commits and no history that joins them.
  const std::string Base =
      llvm::expectedToOptional(
          git(Root, {"merge-base", StringRef(*Commit).trim(), "HEAD"}))
          .value_or(*Commit);
  return StringRef(Base).trim().str();
}

} // namespace

bool ChangedFile::touches(const Location &Where) const {
  return OldPath.empty() || llvm::any_of(Hunks, [&](const Lines &Hunk) {
           return Hunk.First <= Where.EndLine && Where.Line <= Hunk.Last;
         });
}

std::vector<ChangedFile::Lines> parseHunks(StringRef Diff) {
  std::vector<ChangedFile::Lines> Hunks;
  for (const StringRef Line : llvm::split(Diff, '\n')) {
    StringRef Range = Line.split('+').second;
    uint32_t First = 0, Count = 1;
    if (!Line.starts_with("@@ ") || Range.consumeInteger(10, First) ||
        (Range.consume_front(",") && Range.consumeInteger(10, Count)))
      continue;
    // A removal is numbered by the line before it.
    const int64_t Start = int64_t{First} + (Count == 0 ? 1 : 0);
    Hunks.push_back({Start, Start + Count - 1});
  }
  return Hunks;
}

llvm::Expected<Changes> Changes::since(StringRef Revision, StringRef Root) {
  Changes Result;
  Result.Root = Root;
  std::string Tracked, Versioned;
  if (llvm::Error E = baseCommit(Root, Revision).moveInto(Result.Base))
    return E;
  if (llvm::Error E = git(Root, {"diff", "--name-status", "-z", "--relative",
                                 "--find-renames", Result.Base, "--"})
                          .moveInto(Tracked))
    return E;
  if (llvm::Error E = git(Root, {"ls-files", "--recurse-submodules", "-z"})
                          .moveInto(Versioned))
    return E;

  auto Next = [](StringRef &Fields) {
    const auto [First, Rest] = Fields.split('\0');
    Fields = Rest;
    return First.str();
  };
  auto Record = [&](const std::string &Name, const std::string &OldName) {
    Result.OldNames[canonicalPath(Name, Root)] = OldName;
  };
  for (StringRef Fields = Versioned; !Fields.empty();)
    Result.Versioned.insert(joinPath(Root, Next(Fields)));
  for (StringRef Fields = Tracked; !Fields.empty();) {
    const std::string Status = Next(Fields);
    const std::string Name = Next(Fields);
    Record(Status.starts_with('R') ? Next(Fields) : Name,
           Status == "A" ? "" : Name);
  }
  return Result;
}

bool Changes::contains(StringRef File) const {
  if (!Versioned.contains(File) && isWithin(File, Root))
    return true;
  // Git names a changed submodule by its folder, and knows of no build folder.
  for (StringRef Path = File; !Path.empty();
       Path = llvm::sys::path::parent_path(Path))
    if (OldNames.contains(Path) ||
        (!isWithin(File, Root) &&
         llvm::sys::fs::exists(joinPath(Path, "CMakeCache.txt"))))
      return true;
  return false;
}

llvm::Expected<ChangedFile> Changes::read(StringRef File) const {
  const std::string OldName = OldNames.lookup(File);
  if (OldName.empty())
    return ChangedFile{};

  std::string Diff, OldText;
  if (llvm::Error E =
          git(Root, {"diff", "--unified=0", "--inter-hunk-context=0", "--text",
                     "--no-color", "--no-ext-diff", "--no-textconv",
                     "--ignore-cr-at-eol", "--find-renames", Base, "--",
                     OldName, File})
              .moveInto(Diff))
    return E;
  if (llvm::Error E = git(Root, {"cat-file", "blob", Base + ":./" + OldName})
                          .moveInto(OldText))
    return E;
  return ChangedFile{parseHunks(Diff), canonicalPath(OldName, Root),
                     std::move(OldText)};
}

} // namespace launchlint
