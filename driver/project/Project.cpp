#include "project/Project.h"

#include "model/Architecture.h"
#include "project/NvccFlags.h"
#include "project/Remedies.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace launchlint {
namespace {

Expected<Configuration> loadConfiguration(StringRef Path,
                                          const Overrides &Unsaved) {
  if (Path.empty())
    return Configuration();
  Expected<std::string> Text = readSource(Path, Unsaved);
  if (!Text)
    return Text.takeError();
  return parseConfiguration(asUtf8(*Text), Path);
}

/// Compilers search these after the folders of the command line.
void addFoldersFrom(StringRef Variable, std::vector<std::string> &Folders) {
  const std::string List = sys::Process::GetEnv(Variable).value_or("");
  for (const StringRef Folder : split(List, ':'))
    if (!Folder.empty())
      Folders.push_back(canonicalPath(Folder));
}

/// An item may be "-DA -DB" or "-I include". Other blanks are part of a value,
/// as in "-Imy folder".
std::vector<std::string> splitFlags(ArrayRef<std::string> Items) {
  static const Regex NextFlag("[[:space:]]+(--?[A-Za-z])");
  static const Regex ValueApart("^(-[DIU]|--[a-z-]+|-i[a-z]+|-arch|-code|-"
                                "gencode|-std|-X[a-z]+)[[:space:]]+(.+)$");
  std::vector<std::string> Words;
  SmallVector<StringRef> Parts;
  for (StringRef Rest : Items)
    for (Rest = Rest.trim(); !Rest.empty();) {
      const bool HasMore = NextFlag.match(Rest, &Parts);
      const StringRef Flag =
          HasMore ? Rest.take_front(Parts[0].data() - Rest.data()) : Rest;
      Rest = Rest.substr(Flag.size()).ltrim();
      if (ValueApart.match(Flag, &Parts))
        append_values(Words, Parts[1].str(), Parts[2].str());
      else
        Words.emplace_back(Flag);
    }
  return Words;
}

/// Neither a flag nor the value of one, as where a dash is missing.
void warnOfStrayWords(Configuration &Config) {
  static const Regex Whole("^-[DIU].|=");
  StringRef Before;
  for (const std::vector<std::string> Words = splitFlags(Config.ExtraArgs);
       const StringRef Word : Words) {
    const bool IsValue = Before.starts_with("-") && !Whole.match(Before);
    if (Word.contains("\u00a0") ||
        (!IsValue && !Word.starts_with("-") && !Word.starts_with("@")))
      Config.Warnings.push_back(displayPath(Config.Path) + ": '" + Word.str() +
                                "' in 'extra-args' is not one compiler flag");
    Before = Word;
  }
}

Error applyCommandLine(const Settings &Given, Configuration &Config) {
  Config.Strict |= Given.Strict;
  Config.Inspects = Given.Inspects;
  Config.Given = Given.Given;
  if (!Given.Arch.empty())
    Config.Arch = Given.Arch;
  if (Error E = applyGlobs(Given.Checks, Config.Checks))
    return E;
  if (Error E = applyGlobs(Given.WarningsAsErrors, Config.WarningsAsErrors))
    return E;
  return checkArchitecture(Config.Arch);
}

} // namespace

Expected<const Configuration *> Project::configurationFor(StringRef File) {
  SmallVector<std::string, 2> Found;
  for (StringRef Folder = File; Found.empty() && !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    for (const StringRef Name : ConfigurationNames)
      if (const std::string Path = joinPath(Folder, Name);
          !Unsaved.Removed.contains(Path) && Tree.exists(Path))
        Found.push_back(Path);
  const std::string Path = Found.empty() ? "" : Found.front();
  if (!Configurations.contains(Path)) {
    Expected<Configuration> Config = loadConfiguration(Path, Unsaved);
    if (!Config)
      return Config.takeError();
    if (Error E = applyCommandLine(Given, *Config))
      return E;
    warnOfStrayWords(*Config);
    if (Found.size() > 1)
      Config->Warnings.push_back(displayPath(Found.back()) +
                                 " is not read, since " + displayPath(Path) +
                                 " is");
    if (Config->Checks.empty() && !Path.empty())
      Config->Warnings.push_back(displayPath(Path) + ": no check is on");
    Configurations[Path] = std::move(*Config);
  }
  return &Configurations[Path];
}

Expected<const CompileCommands *> Project::commandsFor(StringRef File) {
  const std::string Path = Given.BuildPath.empty()
                               ? CompileCommands::find(File, Unsaved)
                               : Given.BuildPath;
  if (!Path.empty() && !Databases.contains(Path))
    if (Error E =
            CompileCommands::load(Path, Unsaved).moveInto(Databases[Path]))
      return E;
  return &Databases[Path];
}

std::vector<std::string> Project::warnings() const {
  std::vector<std::string> All;
  for (const auto &Each : Configurations)
    append_range(All, Each.second.Warnings);
  sort(All);
  return All;
}

size_t Project::buildsOf(StringRef File) {
  const auto Commands = expectedToOptional(commandsFor(File));
  return Commands ? std::max<size_t>(1, (*Commands)->countFor(File)) : 1;
}

Expected<Job> Project::jobFor(StringRef File, size_t Build) {
  Job Result{File.str(), projectRoot(File)};
  if (Error E = configurationFor(File).moveInto(Result.Config))
    return E;
  Expected<const CompileCommands *> Commands = commandsFor(File);
  if (!Commands)
    return Commands.takeError();
  const auto Options = Unsaved.Embedded.find(File);
  Result.IsEmbedded = Options != Unsaved.Embedded.end();
  Result.IsAlone = Result.IsEmbedded || Given.IsPreview;
  const StringRef BesideScript =
      sys::path::parent_path(sys::path::parent_path(File));
  if (Result.IsEmbedded)
    Result.Flags.QuoteFolders = {BesideScript.str()};
  if (Error E = Result.IsEmbedded
                    ? readCompilerArguments(splitFlags(Options->second),
                                            BesideScript, Result.Flags)
                    : (*Commands)->flagsFor(File, Build).moveInto(Result.Flags))
    Result.Failure = "its compile command: " + toString(std::move(E));
  if (Given.DistrustsCommands && !Result.IsEmbedded) {
    Result.Flags.Macros.clear();
    Result.Flags.Arch.clear();
    Result.Flags.OlderArchs.clear();
  }
  const Configuration &Config = *Result.Config;
  if (Error E = readCompilerArguments(splitFlags(Config.ExtraArgs),
                                      Config.Folder, Result.Flags))
    return E;
  if (Error E =
          readCompilerArguments(splitFlags(Given.ExtraArgs), "", Result.Flags))
    return E;
  if (!Config.Arch.empty()) {
    Result.Flags.Arch = Config.Arch;
    Result.Flags.OlderArchs.clear();
  }
  if (const std::string Device = "sm_" + utostr(Given.DeviceCapability);
      Given.Arch.empty() && findArchitecture(Device) &&
      StringRef(Result.Flags.Arch).rtrim("af") != Device)
    Result.Flags.Arch = Device;
  // The probe has one device.
  if (Given.DeviceCapability != 0)
    Result.Flags.OlderArchs.clear();
  addFoldersFrom("CPATH", Result.Flags.IncludeFolders);
  addFoldersFrom("CPLUS_INCLUDE_PATH", Result.Flags.SystemFolders);
  moveInstalledToSystem(Result.Flags);
  Result.Reads = Tree.followIncludes(File, Result.Flags);
  addPyTorchFlags(Result.Flags);
  for (const std::string &Header : Result.Reads.Unresolved) {
    Result.Remedies[Header] = remedyForMissing(Header, Result.Root, Tree);
    if (std::string Source = templateOf(Header, Result.Root, Tree);
        !Source.empty())
      Result.HeaderTemplates[Header] = std::move(Source);
  }
  Result.IsHostOnly = kindOf(File) == FileKind::HostSource &&
                      !Tree.facts(File).MayLaunch &&
                      !Tree.facts(File).MayDefineKernel;
  return Result;
}

} // namespace launchlint
