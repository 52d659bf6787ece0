#include "project/Environments.h"

#include "support/Capture.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using sys::path::parent_path;

namespace launchlint {
namespace {

std::string settingIn(StringRef VenvConfig, StringRef Key) {
  for (const StringRef Line : split(VenvConfig, '\n'))
    if (const auto [Name, Value] = Line.split('='); Name.trim() == Key)
      return Value.trim().str();
  return "";
}

/// "python3.11" and its like, for each version that has a folder in \p Prefix.
std::vector<std::string> versionsIn(StringRef Prefix) {
  std::vector<std::string> Versions;
  for (const std::string &Folder : foldersIn(joinPath(Prefix, "lib")))
    if (const StringRef Name = sys::path::filename(Folder);
        Name.starts_with("python3."))
      Versions.push_back(Name.str());
  return Versions;
}

PythonEnvironment environmentAt(const std::string &Prefix) {
  PythonEnvironment Found{{Prefix}};
  const std::string Config =
      expectedToOptional(readFile(joinPath(Prefix, "pyvenv.cfg"))).value_or("");
  const std::string Home = settingIn(Config, "home");
  if (!Home.empty())
    Found.Prefixes.push_back(parent_path(Home).str());
  const std::string Base = Found.Prefixes.back();

  std::vector<std::string> Installs{Prefix};
  if (Home.empty() ||
      settingIn(Config, "include-system-site-packages") == "true") {
    SmallString<128> User;
    sys::path::home_directory(User);
    append_values(Installs, joinPath(User, ".local"), joinPath(Base, "local"),
                  Base);
  }
  for (const std::string &Version : versionsIn(Prefix)) {
    for (const std::string &Install : Installs)
      for (const std::string &Layout :
           {"lib/" + Version + "/site-packages",
            "lib64/" + Version + "/site-packages",
            "lib/" + Version + "/dist-packages",
            std::string("lib/python3/dist-packages")})
        if (const std::string Folder = canonicalPath(Layout, Install);
            sys::fs::is_directory(Folder) &&
            !is_contained(Found.SitePackages, Folder))
          Found.SitePackages.push_back(Folder);
    if (const std::string Folder = canonicalPath("include/" + Version, Base);
        sys::fs::exists(joinPath(Folder, "Python.h")))
      Found.PythonHeaders = Folder;
  }
  return Found;
}

/// Empty if there is none. Links are kept: a virtual environment's is one.
std::string pythonOnPath(StringRef Root) {
  ErrorOr<std::string> Python = sys::findProgramByName("python");
  if (!Python)
    Python = sys::findProgramByName("python3");
  if (!Python)
    return "";
  const std::string Folder = canonicalPath(parent_path(*Python));
  const bool IsShim = versionsIn(parent_path(Folder)).empty();
  if (!IsShim || isWithin(Folder, Root))
    return joinPath(Folder, "python");
  // Only pyenv's shim knows what it stands for. With -I and -S, Python loads
  // nothing from the working directory or from installed packages.
  return expectedToOptional(
             outputOf({*Python, "-I", "-S", "-c",
                       "import sys; sys.stdout.write(sys.executable)"}))
      .value_or("");
}

} // namespace

std::vector<std::string> PythonEnvironment::nvidiaFolders() const {
  std::vector<std::string> Folders;
  for (const std::string &Site : SitePackages)
    for (const std::string &Package : foldersIn(joinPath(Site, "nvidia")))
      if (std::string Folder = joinPath(Package, "include");
          sys::fs::is_directory(Folder))
        Folders.push_back(std::move(Folder));
  return Folders;
}

std::vector<PythonEnvironment> findEnvironments(StringRef Root) {
  std::vector<std::string> Prefixes;
  for (const char *Variable : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    Prefixes.push_back(sys::Process::GetEnv(Variable).value_or(""));
  const std::string Python = pythonOnPath(Root);
  append_values(Prefixes, joinPath(Root, ".venv"), joinPath(Root, "venv"),
                parent_path(parent_path(Python)).str());
  std::vector<PythonEnvironment> Found;
  for (const std::string &Prefix : Prefixes)
    if (sys::fs::is_directory(Prefix))
      Found.push_back(environmentAt(canonicalPath(Prefix)));
  return Found;
}

} // namespace launchlint
