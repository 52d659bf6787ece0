#include "project/Selection.h"

#include "project/UnreadKernels.h"
#include "python/Script.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {
namespace {

class Selector {
public:
  Selector(const Settings &Given, Project &Sources)
      : Given(Given), Sources(Sources), Tree(Sources.tree()) {}

  Error addPath(StringRef Spelled) {
    const std::string Path = canonicalPath(Spelled);
    if (!Tree.exists(Path))
      return createFileError(
          Spelled, std::make_error_code(std::errc::no_such_file_or_directory));
    // A bad configuration is an error even where there is nothing to lint.
    if (Error E = Sources.configurationFor(Path).takeError())
      return E;
    if (!sys::fs::is_directory(Path))
      return addNamedFile(Path);
    for (const std::string &File : Tree.filesBelow(Path)) {
      if ((kindOf(File) != FileKind::Other || python::isScript(File)) &&
          sys::fs::is_regular_file(File)) {
        if (Error E = add(canonicalPath(File), /*Named=*/false))
          return E;
      } else if (Given.Shard == 0 && holdsUnreadKernels(File, Path)) {
        Expected<const Configuration *> Config =
            Sources.configurationFor(sys::path::parent_path(File));
        if (!Config)
          return Config.takeError();
        if (!(*Config)->excludes(File))
          Unread.insert(File);
      }
    }
    for (const std::string &Folder : Tree.unreadable())
      if (isWithin(Folder, Path))
        Jobs[Folder] = {.File = Folder, .Failure = "cannot list this folder"};
    return Error::success();
  }

  Error addUnit(const std::string &File) { return add(File, /*Named=*/true); }

  Selection finish() {
    std::set<std::string> Included;
    for (const auto &[File, Unit] : Jobs)
      for (const std::string &Read : Unit.Reads.Files)
        if (auto Other = Jobs.find(Read);
            Other != Jobs.end() && !Other->second.Reads.Files.contains(File) &&
            (kindOf(Read) == FileKind::Header ||
             !Tree.facts(Read).MayDefineMain))
          Included.insert(Read);

    Selection Result{.Unread = {Unread.begin(), Unread.end()},
                     .ExcludesAll =
                         Jobs.empty() && Scripts.empty() ? Excluding : nullptr};
    unsigned Index = 0;
    for (auto &[File, Unit] : Jobs)
      if (!Included.contains(File) && Index++ % Given.ShardCount == Given.Shard)
        Result.Jobs.push_back(std::move(Unit));
    for (const std::string &File : Scripts)
      if (Index++ % Given.ShardCount == Given.Shard)
        Result.Scripts.push_back(File);
    for (const std::string &File : Included)
      if (any_of(Result.Jobs,
                 [&](const Job &J) { return J.Reads.Files.contains(File); }))
        Result.Included.push_back(std::move(Jobs[File]));
    return Result;
  }

private:
  Error addNamedFile(const std::string &File) {
    if (python::isScript(File))
      return addScript(File);
    if (const FileKind Kind = kindOf(File);
        Tree.facts(File).MayLaunch
            ? Kind == FileKind::Header && Given.WithIncluders
            : Kind == FileKind::Header || Kind == FileKind::Cuda)
      if (Error E = addIncluders(File))
        return E;
    return add(File, /*Named=*/true);
  }

  Error addIncluders(const std::string &Header) {
    for (const std::string &Listed : Tree.filesBelow(projectRoot(Header))) {
      if (kindOf(Listed) != FileKind::Cuda || !sys::fs::is_regular_file(Listed))
        continue;
      Expected<Job> Unit = Sources.jobFor(canonicalPath(Listed));
      if (!Unit)
        return Unit.takeError();
      if (Unit->Reads.Files.contains(Header))
        if (Error E = add(Unit->File, /*Named=*/false))
          return E;
    }
    return Error::success();
  }

  Error addScript(const std::string &File) {
    Expected<const Configuration *> Config = Sources.configurationFor(File);
    if (!Config)
      return Config.takeError();
    if ((*Config)->excludes(File))
      Excluding = *Config;
    else
      Scripts.insert(File);
    return Error::success();
  }

  Error add(const std::string &File, bool Named) {
    if (python::isScript(File))
      return addScript(File);
    const FileKind Kind = kindOf(File);
    // Host code includes headers with launches only to skip those parts.
    const bool MayLaunch = Kind == FileKind::Cuda ||
                           (Named && Kind == FileKind::HostSource) ||
                           Tree.facts(File).MayLaunch;
    if (!MayLaunch)
      return Error::success();
    Expected<Job> Unit = Sources.jobFor(File);
    if (!Unit)
      return Unit.takeError();
    // A kernel may be handed to a launcher that the text does not show.
    if (!Unit->Reads.MayLaunch &&
        !(Kind == FileKind::Cuda && Unit->Reads.MayDefineKernel))
      return Error::success();
    if (Unit->Config->excludes(File))
      Excluding = Unit->Config;
    else
      Jobs[File] = std::move(*Unit);
    return Error::success();
  }

  const Settings &Given;
  Project &Sources;
  SourceTree &Tree;
  std::map<std::string, Job> Jobs;
  std::set<std::string> Unread, Scripts;
  const Configuration *Excluding = nullptr;
};

} // namespace

Expected<Selection> selectJobs(ArrayRef<std::string> Paths,
                               const Settings &Given, Project &Sources) {
  Selector Chosen(Given, Sources);
  for (const std::string &Path : Paths)
    if (Error E = Chosen.addPath(Path))
      return E;
  return Chosen.finish();
}

Expected<Selection> selectUnits(ArrayRef<std::string> Files,
                                const Settings &Given, Project &Sources) {
  Settings Whole = Given;
  Whole.Shard = 0;
  Whole.ShardCount = 1;
  Selector Chosen(Whole, Sources);
  for (const std::string &File : Files)
    if (Error E = Chosen.addUnit(File))
      return E;
  return Chosen.finish();
}

} // namespace launchlint
