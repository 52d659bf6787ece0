#include "runtime_probe/Toolkit.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

namespace launchlint::probe {

Toolkit Toolkit::at(llvm::StringRef Root) {
  Toolkit Found;
  if (Root.empty())
    return Found;
  const std::string Programs = (Root + "/bin").str();
  auto Optional = [&](llvm::StringRef Name) {
    auto Path = llvm::sys::findProgramByName(Name, {Programs});
    if (!Path)
      Path = llvm::sys::findProgramByName(Name);
    return Path ? *Path : "";
  };
  if (auto Path = llvm::sys::findProgramByName("nvcc", {Programs}))
    Found.Nvcc = *Path;
  Found.Sanitizer = Optional("compute-sanitizer");
  Found.Profiler = Optional("ncu");
  for (const char *Folder : {"lib", "lib64", "extras/CUPTI/lib64"})
    if (std::string Path = (Root + "/" + Folder + "/libcupti.so").str();
        llvm::sys::fs::exists(Path))
      Found.Cupti = Path;
  return Found;
}

} // namespace launchlint::probe
