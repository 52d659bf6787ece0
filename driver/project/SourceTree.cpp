#include "project/SourceTree.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::parent_path;

namespace launchlint {
namespace {

bool holdsAny(StringRef Folder, ArrayRef<const char *> Names) {
  return any_of(Names, [&](const char *Name) {
    return sys::fs::exists(joinPath(Folder, Name));
  });
}

bool isGenerated(StringRef Folder) {
  StringRef Name = sys::path::filename(Folder);
  return Name.starts_with(".") || Name == "CMakeFiles" ||
         Name == "node_modules" ||
         holdsAny(Folder, {"pyvenv.cfg", "conda-meta"}) ||
         (holdsAny(Folder, {"CMakeCache.txt"}) &&
          !holdsAny(Folder, {"CMakeLists.txt"}));
}

/// Lower is nearer: fewer steps up from \p From, then fewer steps down.
std::pair<size_t, size_t> stepsBetween(StringRef From, StringRef To) {
  size_t Up = 0;
  for (; !isWithin(To, From); ++Up)
    From = parent_path(From);
  return {Up, To.count('/')};
}

} // namespace

FileKind kindOf(StringRef Path) {
  return StringSwitch<FileKind>(sys::path::extension(Path))
      .Case(".cu", FileKind::Cuda)
      .Cases({".cpp", ".cc", ".cxx", ".c"}, FileKind::HostSource)
      .Cases({".cuh", ".h", ".hpp", ".hh", ".hxx", ".inl", ".inc", ".ipp",
              ".tpp", ".cuinl"},
             FileKind::Header)
      .Default(FileKind::Other);
}

std::string projectRoot(StringRef File) {
  const std::string Here = canonicalPath(".");
  SmallString<128> Home;
  sys::path::home_directory(Home);
  StringRef Root = parent_path(File);
  for (StringRef Folder = Root; Folder.size() > 1 && Folder != Home;
       Folder = parent_path(Folder)) {
    if (holdsAny(Folder, {".git", ".hg"}))
      return Folder.str();
    if (Folder == Here ||
        holdsAny(Folder,
                 {"CMakeLists.txt", "Makefile", "setup.py", "LICENSE",
                  "pyproject.toml", ".launchlint.yaml", ".launchlint.yml"}))
      Root = Folder;
  }
  return Root.str();
}

std::set<std::string> projectRoots(ArrayRef<std::string> Paths) {
  std::set<std::string> Roots;
  for (const std::string &Path : Paths) {
    const std::string Real = canonicalPath(Path);
    Roots.insert(canonicalPath(
        projectRoot(sys::fs::is_directory(Real) ? joinPath(Real, ".") : Real)));
  }
  return Roots;
}

SourceTree::SourceTree(const Toolkit &Cuda, const Overrides &Unsaved,
                       bool SeeksPyTorch)
    : Unsaved(Unsaved), SystemFolders(Cuda.IncludeFolders),
      HasToolkit(!Cuda.Root.empty()), SeeksPyTorch(SeeksPyTorch) {
  SystemFolders.insert(
      SystemFolders.end(),
      {resourcePath("include"), "/usr/local/include", "/usr/include"});
}

const std::vector<std::string> &SourceTree::filesBelow(StringRef Folder) {
  auto [Entry, Added] = Listings.try_emplace(Folder);
  if (Added) {
    std::vector<std::string> &Files = Entry->second;
    walk(Folder.str(), Files);
    erase_if(Files, [&](const std::string &File) {
      return Unsaved.Removed.contains(File);
    });
    for (const std::string &File : make_first_range(Unsaved))
      if (isWithin(File, Folder) && !Unsaved.Embedded.contains(File) &&
          !sys::fs::exists(File))
        Files.push_back(File);
    sort(Files);
  }
  return Entry->second;
}

std::vector<std::string> SourceTree::filesIn(StringRef Folder) const {
  std::set<std::string> Files;
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Folder, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (!Unsaved.Removed.contains(Entry->path()))
      Files.insert(Entry->path());
  for (const std::string &File : make_first_range(Unsaved))
    if (parent_path(File) == Folder)
      Files.insert(File);
  return {Files.begin(), Files.end()};
}

void SourceTree::walk(const std::string &Folder,
                      std::vector<std::string> &Files) {
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Folder, Failure, false), End;
       !Failure && Entry != End; Entry.increment(Failure)) {
    if (Entry->type() != sys::fs::file_type::directory_file)
      Files.push_back(Entry->path());
    else if (!isGenerated(Entry->path()))
      walk(Entry->path(), Files);
  }
  if (Failure)
    Unreadable.insert(Folder);
}

bool SourceTree::exists(StringRef Path) const {
  return Unsaved.contains(Path) || sys::fs::exists(Path);
}

const TextFacts &SourceTree::facts(StringRef File) {
  auto [Entry, Added] = Scanned.try_emplace(File);
  if (!Added)
    return Entry->second;
  if (std::optional<std::string> Text =
          expectedToOptional(readSource(File, Unsaved)))
    Entry->second = scanText(*Text);
  else // The attempt to lint it will say what is wrong.
    Entry->second.MayLaunch = true;
  return Entry->second;
}

const std::string &SourceTree::fileIn(StringRef Folder, StringRef Name) {
  const std::string Path =
      sys::path::is_absolute(Name) ? Name.str() : joinPath(Folder, Name);
  auto [Entry, Added] = Lookups.try_emplace(Path);
  if (Added && isFile(Unsaved.keyFor(Path)) &&
      (HasToolkit || !isToolkitHeaderInSystem(Path)))
    Entry->second = canonicalPath(Path);
  return Entry->second;
}

std::string SourceTree::search(ArrayRef<std::string> Folders, StringRef Name) {
  for (const std::string &Folder : Folders)
    if (const std::string &File = fileIn(Folder, Name); !File.empty())
      return File;
  return "";
}

std::string SourceTree::guessFolder(StringRef Name, StringRef Root,
                                    StringRef Includer) {
  const std::string Suffix =
      "/" + sys::path::remove_leading_dotslash(Name).str();
  std::optional<StringRef> Best;
  const auto [Named, Added] = ByName.try_emplace(Root);
  if (Added)
    for (const StringRef File : filesBelow(Root))
      Named->second[sys::path::filename(File)].push_back(File);
  for (StringRef Folder : Named->second[sys::path::filename(Name)])
    if (Folder.consume_back(Suffix) &&
        (!Best ||
         stepsBetween(Includer, Folder) < stepsBetween(Includer, *Best)))
      Best = Folder;
  return Best.value_or("").str();
}

/// Another file of the project could be meant by \p Name, and reads
/// differently.
bool SourceTree::hasRival(StringRef Name, StringRef Root, StringRef Taken) {
  const auto [Known, IsNew] =
      Rivalled.try_emplace((Name + Twine('\0') + Taken).str());
  const std::string Suffix =
      "/" + sys::path::remove_leading_dotslash(Name).str();
  if (IsNew)
    Known->second = any_of(
        ByName[Root].lookup(sys::path::filename(Name)), [&](StringRef Other) {
          return Other.ends_with(Suffix) && Other != Taken &&
                 hashOfFile(Other, Unsaved) != hashOfFile(Taken, Unsaved);
        });
  return Known->second;
}

std::string SourceTree::nearestFile(StringRef Name, StringRef Root,
                                    StringRef Includer) {
  if (const std::string &Beside = fileIn(parent_path(Includer), Name);
      !Beside.empty())
    return Beside;
  const std::string Folder = guessFolder(Name, Root, Includer);
  return Folder.empty() ? "" : fileIn(Folder, Name);
}

bool SourceTree::addInstalled(StringRef Header, StringRef Root,
                              CompileFlags &Flags) {
  // PyTorch's headers need more of the toolkit than is built in.
  if (isPyTorchHeader(Header) && !(HasToolkit && SeeksPyTorch))
    return false;
  const ArrayRef<std::string> Folders = Installed.foldersFor(Header, Root);
  for (const std::string &Folder : Folders)
    if (!is_contained(Flags.SystemFolders, Folder))
      Flags.SystemFolders.push_back(Folder);
  return !Folders.empty();
}

/// The project's file that \p Line names; empty if it names none.
std::string SourceTree::resolve(const IncludeLine &Line, StringRef Includer,
                                StringRef Root, CompileFlags &Flags,
                                IncludeClosure &Closure) {
  std::string File;
  if (!Line.Angled)
    File = fileIn(parent_path(Includer), Line.Name);
  if (File.empty() && !Line.Angled)
    File = search(Flags.QuoteFolders, Line.Name);
  if (File.empty())
    File = search(Flags.IncludeFolders, Line.Name);
  if (!File.empty()) {
    // A folder that was guessed for one header is searched for the next too.
    if (!Line.Angled && File != fileIn(parent_path(Includer), Line.Name) &&
        search(
            ArrayRef(Flags.QuoteFolders).take_front(Closure.GivenQuoteFolders),
            Line.Name)
            .empty() &&
        File != search(Flags.IncludeFolders, Line.Name) &&
        hasRival(Line.Name, Root, File))
      Closure.Guessed.emplace(Line.Name, File);
    return File;
  }
  // A project's "error.h" is meant before the C library's, its <error.h> not.
  const bool IsSystem = !search(Flags.SystemFolders, Line.Name).empty() ||
                        !search(SystemFolders, Line.Name).empty() ||
                        (sys::path::filename(Line.Name) == Line.Name &&
                         !sys::path::has_extension(Line.Name));
  const std::string Folder =
      IsSystem && Line.Angled ? "" : guessFolder(Line.Name, Root, Includer);
  if (Folder.empty()) {
    const bool IsFound = IsSystem || addInstalled(Line.Name, Root, Flags);
    (IsFound ? Closure.SystemHeaders : Closure.Unresolved).insert(Line.Name);
    return "";
  }
  auto &Guessed = Line.Angled ? Flags.LateFolders : Flags.QuoteFolders;
  if (!is_contained(Guessed, Folder))
    Guessed.push_back(Folder);
  File = search(Guessed, Line.Name);
  if (hasRival(Line.Name, Root, File))
    Closure.Guessed.emplace(Line.Name, File);
  return File;
}

IncludeClosure SourceTree::followIncludes(StringRef File, CompileFlags &Flags) {
  const std::string Root = projectRoot(File);
  IncludeClosure Closure{.GivenQuoteFolders = Flags.QuoteFolders.size()};
  std::vector<std::string> Pending{File.str()};
  for (const std::string &Forced : Flags.ForcedIncludes)
    Pending.push_back(resolve({Forced}, File, Root, Flags, Closure));
  for (size_t Next = 0; Next < Pending.size(); ++Next) {
    const std::string Includer = Pending[Next];
    if (Includer.empty() || !Closure.Files.insert(Includer).second)
      continue;
    const TextFacts &Facts = facts(Includer);
    Closure.MayLaunch |= Facts.MayLaunch || Facts.Opaque;
    Closure.MayDefineKernel |= Facts.MayDefineKernel;
    Closure.TestsArchitecture |= Facts.TestsArchitecture;
    for (const IncludeLine &Line : Facts.Includes)
      Pending.push_back(resolve(Line, Includer, Root, Flags, Closure));
  }
  return Closure;
}

} // namespace launchlint
