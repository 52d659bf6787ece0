#include "project/Toolkit.h"

#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace launchlint {
namespace {

std::optional<Toolkit> toolkitAt(StringRef Root) {
  for (const char *Layout : {"include", "targets/x86_64-linux/include",
                             "targets/sbsa-linux/include"}) {
    const std::string Folder = canonicalPath(Layout, Root);
    std::optional<std::string> Api =
        expectedToOptional(readFile(joinPath(Folder, "cuda_runtime_api.h")));
    if (!Api || !sys::fs::exists(joinPath(Folder, "crt/host_defines.h")))
      continue;
    Toolkit Found{canonicalPath(Root), {Folder}};
    StringRef Version = StringRef(*Api).split("#define CUDART_VERSION").second;
    if (Version = Version.ltrim(); Version.consumeInteger(10, Found.Version))
      continue;
    if (sys::fs::exists(joinPath(Folder, "cccl")))
      Found.IncludeFolders.push_back(joinPath(Folder, "cccl"));
    return Found;
  }
  return std::nullopt;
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
  return BuiltIn;
}

} // namespace launchlint
