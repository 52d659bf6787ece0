#include "project/Packages.h"

#include "project/Environments.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace launchlint {
namespace {

constexpr StringLiteral TorchApi = "torch/csrc/api/include";

bool holds(StringRef Folder, StringRef Header) {
  return sys::fs::is_regular_file(joinPath(Folder, Header));
}

/// The header is generated, so PyTorch's own source tree lacks it.
bool holdsPyTorch(StringRef Folder) {
  return holds(Folder, "ATen/Functions.h") &&
         holds(Folder, "c10/macros/Macros.h");
}

/// Many packages have a config.h, but <mpi.h> is in a folder named after it.
bool mayBeMeant(StringRef Folder, StringRef Header) {
  const StringRef Library =
      Header.take_until([](char C) { return C == '_' || C == '.'; });
  return Header.contains('/') ||
         (Library.size() > 2 && Folder.contains_insensitive(Library));
}

} // namespace

std::vector<Packages::Package> Packages::find(StringRef Root) {
  std::vector<Package> All;
  std::vector<std::string> Prefixes;
  for (const PythonEnvironment &Each : findEnvironments(Root)) {
    std::vector<std::string> Python;
    if (!Each.PythonHeaders.empty()) {
      Python.push_back(Each.PythonHeaders);
      All.push_back({Python});
    }
    const std::vector<std::string> Nvidia = Each.nvidiaFolders();
    for (const std::string &Site : Each.SitePackages) {
      const std::string Torch = joinPath(Site, "torch/include");
      All.push_back({{Torch, joinPath(Torch, TorchApi)}, 2});
      append_range(All.back().Folders, Python);
      append_range(All.back().Folders, Nvidia);
      for (const char *Layout :
           {"pybind11/include", "numpy/_core/include", "numpy/core/include"}) {
        All.push_back({{joinPath(Site, Layout)}});
        append_range(All.back().Folders, Python);
      }
    }
    for (const std::string &Folder : Nvidia)
      All.push_back({{Folder}});
    append_range(Prefixes, Each.Prefixes);
  }
  const std::string Listed =
      sys::Process::GetEnv("CMAKE_PREFIX_PATH").value_or("");
  for (const StringRef Prefix : split(Listed, ':'))
    if (!Prefix.empty())
      Prefixes.push_back(Prefix.str());
  append_values(Prefixes, "/usr/local", "/usr");
  for (const std::string &Prefix : Prefixes) {
    const std::string Folder = canonicalPath("include", Prefix);
    All.push_back({{Folder}});
    if (holdsPyTorch(Folder))
      All.back() = {{Folder, joinPath(Folder, TorchApi)}, 2};
    // Conda has NVIDIA's libraries in a folder for each processor.
    for (const std::string &Target : foldersIn(joinPath(Prefix, "targets")))
      All.push_back({{joinPath(Target, "include")}});
    // As in include/opencv4 and include/x86_64-linux-gnu/openmpi.
    for (const std::string &Inner : foldersIn(Folder))
      if (!StringRef(Inner).contains("-linux-"))
        All.push_back({{Inner}});
      else
        for (const std::string &OfProcessor : foldersIn(Inner))
          All.push_back({{OfProcessor}});
  }
  return All;
}

ArrayRef<std::string> Packages::foldersFor(StringRef Header, StringRef Root) {
  const auto [Answer, IsNew] =
      Answers.try_emplace((Root + Twine('\0') + Header).str());
  if (!IsNew || Header.starts_with(".") || sys::path::is_absolute(Header))
    return Answer->second;
  const auto [Known, IsNewRoot] = ByRoot.try_emplace(Root);
  if (IsNewRoot)
    Known->second = find(Root);
  for (const Package &Each : Known->second)
    for (const StringRef Folder :
         ArrayRef(Each.Folders).take_front(Each.OwnFolders))
      if ((mayBeMeant(Folder, Header) || Folder.ends_with("/include")) &&
          holds(Folder, Header) &&
          (!holdsPyTorch(Folder) || Header.contains('/')))
        return Answer->second = Each.Folders;
  return {};
}

StringRef pyTorchFolder(const CompileFlags &Flags) {
  const auto Found = find_if(Flags.SystemFolders, holdsPyTorch);
  return Found == Flags.SystemFolders.end() ? StringRef() : *Found;
}

bool isPyTorchHeader(StringRef Header) {
  return is_contained({"ATen", "c10", "torch", "THC"}, Header.split('/').first);
}

void moveInstalledToSystem(CompileFlags &Flags) {
  erase_if(Flags.IncludeFolders, [&](const std::string &Folder) {
    StringRef Top = Folder;
    Top.consume_back(TorchApi);
    const bool IsInstalled = Top.contains("/site-packages/") ||
                             Top.contains("/dist-packages/") ||
                             holdsPyTorch(Top) || holds(Top, "pyconfig.h");
    if (IsInstalled)
      Flags.SystemFolders.push_back(Folder);
    return IsInstalled;
  });
}

void addPyTorchFlags(CompileFlags &Flags) {
  const StringRef Folder = pyTorchFolder(Flags);
  // Its main header tests for the standard that it needs.
  if (!Folder.empty() && Flags.Standard.empty() &&
      StringRef(expectedToOptional(readFile(joinPath(Folder, "ATen/ATen.h")))
                    .value_or(""))
          .contains("202002L"))
    Flags.Standard = "c++20";
}

} // namespace launchlint
