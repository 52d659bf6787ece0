#include "parse/Arguments.h"

#include "model/Architecture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace launchlint {
namespace {

/// Those that prelude.h includes if a macro with this prefix is defined.
constexpr const char *UsesHeader = "-D__LAUNCHLINT_USES_";
constexpr StringRef CostlyHeaders[] = {"algorithm", "fstream", "iostream",
                                       "cooperative_groups.h", "cublas_v2.h"};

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

/// With `a`, code may use what only that architecture has; with `f`, what its
/// family has.
std::vector<std::string> architectureMacros(StringRef Arch) {
  const unsigned Capability = capabilityOf(Arch);
  const std::string Number = utostr(Capability * 10);
  std::vector<std::string> Macros{"-D__CUDA_ARCH__=" + Number};
  if (Arch.ends_with("a"))
    append_values(Macros, "-D__CUDA_ARCH_SPECIFIC__=" + Number,
                  "-D__CUDA_ARCH_FEAT_SM" + utostr(Capability) + "_ALL");
  if (Arch.ends_with("a") || Arch.ends_with("f"))
    Macros.push_back("-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + Number);
  return Macros;
}

} // namespace

bool isC(const Job &Unit) {
  return StringRef(Unit.File).ends_with(".c") && Unit.IsHostOnly;
}

std::vector<std::string> preludeArguments(const Job &Unit, const Toolkit &Cuda,
                                          Side Pass) {
  const CompileFlags &Flags = Unit.Flags;
  // The toolkit's own headers need C++17, which accepts nearly all older code.
  StringRef Year = StringRef(Flags.Standard).split("++").second;
  std::vector<std::string> Args{"clang++",
                                "-fsyntax-only",
                                "-Wno-everything",
                                "-ferror-limit=0",
                                "-fno-spell-checking",
                                "-fno-caret-diagnostics",
                                "-resource-dir=" + resourcePath(""),
                                "-DCUDA_VERSION=" + utostr(Cuda.Version)};
  if (isC(Unit))
    append_values(Args, "-x", "c", "-std=gnu17");
  else
    append_values(
        Args, "-x", "cuda", "--cuda-host-only", "-nocudainc", "-nocudalib",
        "--cuda-path=" + resourcePath("cuda"), "-fgpu-rdc",
        // Without a version, Clang expects the launch API of CUDA 9.0.
        "-Xclang=-target-sdk-version=12.0",
        "-std=gnu++" + (Year.starts_with("2") ? Year.str() : "17"),
        "-D__CUDACC_VER_MAJOR__=" + utostr(Cuda.Version / 1000),
        "-D__CUDACC_VER_MINOR__=" + utostr(Cuda.Version % 1000 / 10));
  if (Pass == Side::Device && !isC(Unit))
    append_range(Args, architectureMacros(Flags.Arch));
  if (Cuda.Root.empty())
    Args.emplace_back("-D__LAUNCHLINT_BUILTIN__");
  for (StringRef Header : CostlyHeaders)
    if (Unit.Reads.SystemHeaders.contains(Header.str()))
      Args.push_back(UsesHeader + Header.split('.').first.str());
  append_range(Args, Flags.Dialect);
  append_range(Args, make_filter_range(Flags.Macros, reachesPrelude));
  for (const std::string &Folder : Cuda.IncludeFolders)
    Args.push_back("-isystem" + Folder);
  // A toolkit may lack cuBLAS and the other libraries.
  Args.push_back("-idirafter" + resourcePath("cuda/builtin"));
  return Args;
}

std::vector<std::string> basicPrelude(std::vector<std::string> Arguments) {
  erase_if(Arguments,
           [](StringRef Arg) { return Arg.starts_with(UsesHeader); });
  return Arguments;
}

std::vector<std::string> folderArguments(const CompileFlags &Flags,
                                         const Toolkit &Cuda) {
  std::vector<std::string> Args;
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
  return Args;
}

std::string filePreamble(const Job &Unit) {
  const CompileFlags &Flags = Unit.Flags;
  std::string Text;
  raw_string_ostream Out(Text);
  if (Unit.IsHostOnly)
    Out << "#undef __CUDACC__\n#undef __NVCC__\n#undef __CUDA_ARCH__\n";
  for (StringRef Macro : Flags.Macros) {
    auto [Name, Value] = Macro.drop_front(2).split('=');
    // An assertion is a condition on the launch, in any build.
    if (reachesPrelude(Macro) || Name == "NDEBUG")
      continue;
    if (Macro.starts_with("-U"))
      Out << "#undef " << Name << '\n';
    else
      Out << "#define " << Name << ' ' << (Macro.contains('=') ? Value : "1")
          << '\n';
  }
  for (const std::string &Header : Flags.ForcedIncludes)
    Out << "#include \"" << Header << "\"\n";
  return Text;
}

std::string preludePath() { return resourcePath("cuda/prelude.h"); }

} // namespace launchlint
