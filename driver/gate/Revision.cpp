#include "gate/Revision.h"

#include "project/Configuration.h"
#include "project/SourceTree.h"
#include "python/Script.h"
#include "support/Capture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {
namespace {

constexpr StringLiteral SubmoduleMode = "160000", LinkMode = "120000",
                        AbsentMode = "000000";

struct Checkout {
  std::string Folder;
  bool IsSubmodule = false;

  Expected<std::string> git(ArrayRef<StringRef> Arguments,
                            StringRef Input = "") const {
    SmallVector<StringRef> Command;
    // A hook is told where the outer repository is.
    if (IsSubmodule)
      Command = {"env", "-u",           "GIT_DIR", "-u", "GIT_INDEX_FILE",
                 "-u",  "GIT_WORK_TREE"};
    append_values(Command, "git", "--no-optional-locks", "-C", Folder);
    append_range(Command, Arguments);
    return outputOf(Command, 0, Input);
  }
};

Expected<std::string> baseCommit(const Checkout &In, StringRef Name) {
  Expected<std::string> Commit =
      In.git({"rev-parse", "--verify", "--end-of-options",
              (Name + "^{commit}").str()});
  // Before the first commit, everything is new.
  if (!Commit && Name == "HEAD" &&
      expectedToOptional(In.git({"symbolic-ref", "HEAD"}))) {
    consumeError(Commit.takeError());
    Commit = In.git({"hash-object", "-t", "tree", "/dev/null"});
  }
  if (!Commit)
    return createStringError("cannot compare with '" + Name +
                             "': " + toString(Commit.takeError()));
  // Shallow clones hold both commits and no history that joins them.
  const std::string Base =
      expectedToOptional(
          In.git({"merge-base", StringRef(*Commit).trim(), "HEAD"}))
          .value_or(*Commit);
  return StringRef(Base).trim().str();
}

bool describesBuild(StringRef File) {
  return is_contained({"Makefile", "CMakeLists.txt", "CMakePresets.json",
                       "setup.py", "meson.build", "BUILD", "BUILD.bazel"},
                      sys::path::filename(File)) ||
         is_contained({".cmake", ".mk", ".bzl"}, sys::path::extension(File));
}

bool holdsSettings(StringRef File) {
  return describesBuild(File) ||
         is_contained(ConfigurationNames, sys::path::filename(File));
}

bool isDatabase(StringRef File) {
  return sys::path::filename(File) == "compile_commands.json";
}

bool liesInBuildFolder(StringRef File) {
  for (; !File.empty(); File = sys::path::parent_path(File))
    if (sys::fs::exists(joinPath(File, "CMakeCache.txt")))
      return true;
  return false;
}

class TreeReader {
public:
  explicit TreeReader(const StringSet<> &Read) : Read(Read) {}

  Error add(const Checkout &In, StringRef Commit) {
    std::string Changes, Tracked, Untracked;
    if (Error E =
            In.git({"diff", "--raw", "-z", "--relative", "--no-renames",
                    "--no-abbrev", "--ignore-submodules=none", Commit, "--"})
                .moveInto(Changes))
      return E;
    if (Error E = In.git({"ls-files", "--recurse-submodules", "-z"})
                      .moveInto(Tracked))
      return E;
    if (Error E = In.git({"ls-files", "--others", "--exclude-standard", "-z"})
                      .moveInto(Untracked))
      return E;
    for (const StringRef Name : split(Tracked, '\0')) {
      Known.insert(joinPath(In.Folder, Name));
      HasTrackedDatabase |= isDatabase(Name);
    }
    for (const StringRef Name : split(Untracked, '\0'))
      // Installed headers are often left unignored, and are no part of a
      // change.
      if (const std::string File = joinPath(In.Folder, Name);
          Read.contains(File) || holdsSettings(File) ||
          python::isScript(File) || kindOf(File) == FileKind::Cuda ||
          kindOf(File) == FileKind::HostSource) {
        Known.insert(File);
        Old.Files.Removed.insert(File);
      }
    return addChanges(In, Changes);
  }

  OldTree finish(function_ref<bool(StringRef)> IsInCheckout) {
    for (const StringRef File : Read.keys())
      if (!Known.contains(File) &&
          (IsInCheckout(File) || liesInBuildFolder(File)))
        Old.Generated.emplace_back(File);
    sort(Old.Generated);
    Old.Files.Removed.insert(Old.Generated.begin(), Old.Generated.end());
    // Git may hold a file that the index has let go.
    for (const std::string &File : make_first_range(Old.Files))
      Old.Files.Removed.erase(File);
    Old.Files.IsLasting = true;
    Old.HasOtherBuild &= !HasTrackedDatabase;
    return std::move(Old);
  }

private:
  /// Data and documents are not fetched.
  bool matters(StringRef File) const {
    return kindOf(File) != FileKind::Other || python::isScript(File) ||
           Read.contains(File) || holdsSettings(File) || isDatabase(File) ||
           is_contained({"", ".rsp"}, sys::path::extension(File));
  }

  void removeAllBelow(StringRef Path) {
    for (const StringRef File : Read.keys())
      if (isWithin(File, Path))
        Old.Files.Removed.emplace(File);
  }

  /// Each change is ":OLD-MODE NEW-MODE OLD-OBJECT ...", then its name.
  Error addChanges(const Checkout &In, StringRef Changes) {
    std::vector<std::string> Files;
    std::string Objects;
    while (Changes.consume_front(":")) {
      SmallVector<StringRef> Fields;
      const auto [Head, Rest] = Changes.split('\0');
      Head.split(Fields, ' ');
      const std::string File = joinPath(In.Folder, Rest.split('\0').first);
      Changes = Rest.split('\0').second;
      const StringRef Mode = Fields[0], Object = Fields[2];
      Old.HasOtherBuild |= describesBuild(File);
      if (Mode == SubmoduleMode) {
        // Its old commit may not have been fetched.
        if (!sys::fs::exists(joinPath(File, ".git")) ||
            errorToBool(add({File, /*IsSubmodule=*/true}, Object)))
          removeAllBelow(File);
      } else if (Mode == LinkMode || Fields[1] == LinkMode ||
                 Fields[1] == SubmoduleMode) {
        // Files go by their real paths, so what a link leads to now is new.
        removeAllBelow(canonicalPath(File));
      } else if (Mode == AbsentMode) {
        Old.Files.Removed.insert(File);
      } else if (matters(File)) {
        Files.push_back(File);
        Objects += (Object + "\n").str();
      }
    }
    return Files.empty() ? Error::success() : addTexts(In, Files, Objects);
  }

  /// Each comes as "OBJECT blob SIZE", the text and a line end.
  Error addTexts(const Checkout &In, ArrayRef<std::string> Files,
                 StringRef Objects) {
    Expected<std::string> Output = In.git({"cat-file", "--batch"}, Objects);
    if (!Output)
      return Output.takeError();
    StringRef Rest = *Output;
    for (const std::string &File : Files) {
      const auto [Head, Text] = Rest.split('\n');
      size_t Size = 0;
      if (Head.rsplit(' ').second.getAsInteger(10, Size))
        return createStringError("git does not have the old text of " +
                                 displayPath(File));
      Old.Files[File] = Text.take_front(Size);
      Rest = Text.substr(Size + 1);
    }
    return Error::success();
  }

  const StringSet<> &Read;
  /// The files that git tracks, or lists as new.
  StringSet<> Known;
  bool HasTrackedDatabase = false;
  OldTree Old;
};

} // namespace

Expected<Revision> Revision::find(StringRef Name,
                                  const std::set<std::string> &Checkouts) {
  Revision Found;
  for (const std::string &Folder : Checkouts)
    if (Error E = baseCommit({Folder}, Name).moveInto(Found.Commits[Folder]))
      return E;
  return Found;
}

Expected<OldTree> Revision::tree(const StringSet<> &Read) const {
  TreeReader Reader(Read);
  for (const auto &[Folder, Commit] : Commits)
    if (Error E = Reader.add({Folder}, Commit))
      return E;
  return Reader.finish([&](StringRef File) {
    return any_of(make_first_range(Commits),
                  [&](StringRef Folder) { return isWithin(File, Folder); });
  });
}

} // namespace launchlint
