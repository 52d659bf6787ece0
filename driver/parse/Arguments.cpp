#include "parse/Arguments.h"

#include "model/Architecture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace launchlint {
namespace {

/// Whether a `-D` or `-U` may be meant for the toolkit or the C library.
bool reachesPrelude(StringRef Macro) {
  Macro = Macro.drop_front(2);
  return Macro.starts_with("_") || Macro.starts_with("CUDA_");
}

unsigned capabilityOf(StringRef Arch) {
  unsigned Capability = defaultArchitecture().Capability;
  Arch = Arch.drop_until(isDigit);
  Arch.consumeInteger(10, Capability);
  return Capability;
}

} // namespace

std::vector<std::string> preludeArguments(const Job &Unit, const Toolkit &Cuda,
                                          Side Pass) {
  const CompileFlags &Flags = Unit.Flags;
  // The toolkit's own headers need C++17, which accepts nearly all older code.
  StringRef Year = StringRef(Flags.Standard).split("++").second;
  std::vector<std::string> Args{
      "clang++",
      "-x",
      "cuda",
      "--cuda-host-only",
      "-nocudainc",
      "-nocudalib",
      "--cuda-path=" + resourcePath("cuda"),
      "-fgpu-rdc",
      // Without a version, Clang expects the launch API of CUDA 9.0.
      "-Xclang=-target-sdk-version=12.0",
      "-fsyntax-only",
      "-w",
      "-ferror-limit=0",
      "-fno-spell-checking",
      "-fno-caret-diagnostics",
      "-resource-dir=" + resourcePath(""),
      "-std=gnu++" + (Year.starts_with("2") ? Year.str() : "17"),
      "-D__CUDACC_VER_MAJOR__=" + utostr(Cuda.Version / 1000),
      "-D__CUDACC_VER_MINOR__=" + utostr(Cuda.Version % 1000 / 10),
      "-DCUDA_VERSION=" + utostr(Cuda.Version)};
  if (Pass == Side::Device)
    Args.push_back("-D__CUDA_ARCH__=" + utostr(capabilityOf(Flags.Arch) * 10));
  if (Cuda.Root.empty())
    Args.emplace_back("-D__LAUNCHLINT_BUILTIN__");
  append_range(Args, Flags.Dialect);
  append_range(Args, make_filter_range(Flags.Macros, reachesPrelude));
  for (const std::string &Folder : Cuda.IncludeFolders)
    Args.push_back("-isystem" + Folder);
  return Args;
}

std::vector<std::string> fileArguments(const CompileFlags &Flags,
                                       const Toolkit &Cuda) {
  std::vector<std::string> Args;
  copy_if(Flags.Macros, std::back_inserter(Args), std::not_fn(reachesPrelude));
  // An assertion is a condition on the launch, in any build.
  Args.emplace_back("-UNDEBUG");
  auto AddFolders = [&](const char *Option, ArrayRef<std::string> Folders) {
    for (const std::string &Folder : Folders)
      // Another toolkit's headers would clash with the prelude's.
      if (!sys::fs::exists(joinPath(Folder, "crt/host_defines.h")) ||
          is_contained(Cuda.IncludeFolders, Folder))
        Args.push_back(Option + Folder);
  };
  AddFolders("-iquote", Flags.QuoteFolders);
  AddFolders("-I", Flags.IncludeFolders);
  AddFolders("-isystem", Flags.SystemFolders);
  for (const std::string &Header : Flags.ForcedIncludes)
    append_values(Args, "-Xclang", "-include", "-Xclang", Header);
  return Args;
}

std::string preludePath() { return resourcePath("cuda/prelude.h"); }

} // namespace launchlint
