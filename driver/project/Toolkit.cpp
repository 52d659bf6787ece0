#include "project/Toolkit.h"

#include "project/Environments.h"
#include "project/SourceTree.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace launchlint {
namespace {

/// The runtime's headers and the compiler's may be in separate folders.
std::optional<Toolkit> toolkitIn(StringRef Root,
                                 ArrayRef<std::string> Folders) {
  auto FolderWith = [&](StringRef Header) {
    const auto *Found = find_if(Folders, [&](StringRef Folder) {
      return sys::fs::exists(joinPath(Folder, Header));
    });
    return Found == Folders.end() ? "" : *Found;
  };
  const std::string Runtime = FolderWith("cuda_runtime_api.h");
  if (Runtime.empty() || FolderWith("crt/host_defines.h").empty())
    return std::nullopt;
  const std::string Api =
      expectedToOptional(readFile(joinPath(Runtime, "cuda_runtime_api.h")))
          .value_or("");
  Toolkit Found{canonicalPath(Root), Folders};
  StringRef Version = StringRef(Api).split("#define CUDART_VERSION").second;
  if (Version = Version.ltrim(); Version.consumeInteger(10, Found.Version))
    return std::nullopt;
  if (const std::string Folder = FolderWith("cccl"); !Folder.empty())
    Found.IncludeFolders.push_back(joinPath(Folder, "cccl"));
  return Found;
}

std::optional<Toolkit> toolkitAt(StringRef Root) {
  for (const char *Layout : {"include", "targets/x86_64-linux/include",
                             "targets/sbsa-linux/include"})
    if (std::optional<Toolkit> Found =
            toolkitIn(Root, canonicalPath(Layout, Root)))
      return Found;
  return std::nullopt;
}

std::optional<Toolkit> toolkitOf(const PythonEnvironment &Python) {
  if (std::optional<Toolkit> OfConda = toolkitAt(Python.Prefixes.front()))
    return OfConda;
  std::vector<std::string> Folders = Python.nvidiaFolders();
  if (Folders.empty())
    return std::nullopt;
  // PyTorch does not depend on nvcc's package, but Triton has its headers.
  for (const std::string &Site : Python.SitePackages)
    Folders.push_back(joinPath(Site, "triton/backends/nvidia/include"));
  return toolkitIn(joinPath(Folders.front(), ".."), Folders);
}

std::vector<std::string> usualRoots() {
  std::vector<std::string> Roots;
  for (const char *Name : {"CUDA_PATH", "CUDA_HOME", "CUDAToolkit_ROOT"})
    if (auto Value = sys::Process::GetEnv(Name); Value && !Value->empty())
      Roots.push_back(*Value);
  if (ErrorOr<std::string> Nvcc = sys::findProgramByName("nvcc"))
    Roots.push_back(canonicalPath("../..", canonicalPath(*Nvcc)));
  Roots.insert(Roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr"});
  return Roots;
}

} // namespace

bool isToolkitHeaderInSystem(StringRef Path) {
  StringRef Name = Path;
  if (!Name.consume_front("/usr/include/") &&
      !Name.consume_front("/usr/local/include/"))
    return false;
  const std::string Real = canonicalPath(Path);
  StringRef Folder = Real;
  if (!Folder.consume_back(Name) ||
      !sys::fs::exists(joinPath(Folder, "crt/host_defines.h")))
    return false;
  // A distribution's package shares its folder with other libraries.
  return Real != Path ||
         any_of(std::array{"cccl", "cooperative_groups", "crt/", "cub", "cuda",
                           "cufft", "cupti", "curand", "cusolver", "cusparse",
                           "npp", "nv/", "nvjpeg", "nvrtc", "nvtx", "thrust/"},
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

Expected<Toolkit> findToolkit(StringRef CudaPath) {
  const Toolkit BuiltIn{"", {resourcePath("cuda/builtin")}};
  if (CudaPath == "none")
    return BuiltIn;
  if (!CudaPath.empty()) {
    if (std::optional<Toolkit> Named = toolkitAt(CudaPath))
      return *Named;
    return createStringError("no CUDA toolkit in '" + CudaPath +
                             "': it needs include/cuda_runtime_api.h and "
                             "include/crt/; --cuda-path=none needs neither");
  }
  for (const std::string &Root : usualRoots())
    if (std::optional<Toolkit> Found = toolkitAt(Root))
      return *Found;
  for (const PythonEnvironment &Python :
       findEnvironments(projectRoot(joinPath(canonicalPath("."), "."))))
    if (std::optional<Toolkit> Found = toolkitOf(Python))
      return *Found;
  return BuiltIn;
}

} // namespace launchlint
