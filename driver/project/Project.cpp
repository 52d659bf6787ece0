#include "project/Project.h"

#include "model/Architecture.h"
#include "project/NvccFlags.h"
#include "project/Remedies.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace launchlint {
namespace {

Expected<Configuration> loadConfiguration(StringRef Path) {
  if (Path.empty())
    return Configuration();
  Expected<std::string> Text = readSource(Path);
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

Error applyCommandLine(const Settings &Given, Configuration &Config) {
  Config.Strict |= Given.Strict;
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
  std::string Path;
  for (StringRef Folder = File; Path.empty() && !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    if (sys::fs::exists(joinPath(Folder, ConfigurationName)))
      Path = joinPath(Folder, ConfigurationName);
  if (!Configurations.contains(Path)) {
    Expected<Configuration> Config = loadConfiguration(Path);
    if (!Config)
      return Config.takeError();
    if (Error E = applyCommandLine(Given, *Config))
      return E;
    Configurations[Path] = std::move(*Config);
  }
  return &Configurations[Path];
}

Expected<const CompileCommands *> Project::commandsFor(StringRef File) {
  const std::string Path =
      Given.BuildPath.empty() ? CompileCommands::find(File) : Given.BuildPath;
  if (!Path.empty() && !Databases.contains(Path))
    if (Error E = CompileCommands::load(Path).moveInto(Databases[Path]))
      return E;
  return &Databases[Path];
}

Expected<Job> Project::jobFor(StringRef File) {
  Job Result{File.str(), projectRoot(File)};
  if (Error E = configurationFor(File).moveInto(Result.Config))
    return E;
  Expected<const CompileCommands *> Commands = commandsFor(File);
  if (!Commands)
    return Commands.takeError();
  if (Error E = (*Commands)->flagsFor(File).moveInto(Result.Flags))
    Result.Failure = "its compile command: " + toString(std::move(E));
  const Configuration &Config = *Result.Config;
  if (Error E =
          readCompilerArguments(Config.ExtraArgs, Config.Folder, Result.Flags))
    return E;
  if (Error E = readCompilerArguments(Given.ExtraArgs, "", Result.Flags))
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
  for (const std::string &Header : Result.Reads.Unresolved)
    Result.Remedies[Header] = remedyForMissing(Header, Result.Root, Tree);
  Result.IsHostOnly = kindOf(File) == FileKind::HostSource &&
                      !Tree.facts(File).MayLaunch &&
                      !Tree.facts(File).MayDefineKernel;
  return Result;
}

} // namespace launchlint
