#include "parse/Arguments.h"

#include "model/Architecture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace launchlint {
namespace {

constexpr StringLiteral BuiltInMacro = "-D__LAUNCHLINT_BUILTIN__";

/// Whether a `-D` or `-U` may be meant for a library in the prelude.
bool reachesPrelude(StringRef Macro) {
  Macro = Macro.drop_front(2);
  return any_of(
      std::array{"_", "CUDA_", "CUB_", "CCCL_", "THRUST_", "C10_", "Py_"},
      [&](StringRef Prefix) { return Macro.starts_with(Prefix); });
}

/// With `a`, code may use what only that architecture has; with `f`, what its
/// family has.
std::vector<std::string> deviceMacros(StringRef Arch) {
  const unsigned Capability = capabilityOf(Arch);
  const std::string Number = utostr(Capability * 10);
  std::vector<std::string> Macros{"-D__CUDA_ARCH__=" + Number,
                                  "-DCUDA_DOUBLE_MATH_FUNCTIONS"};
  if (Arch.ends_with("a"))
    append_values(Macros, "-D__CUDA_ARCH_SPECIFIC__=" + Number,
                  "-D__CUDA_ARCH_FEAT_SM" + utostr(Capability) + "_ALL");
  if (Arch.ends_with("a") || Arch.ends_with("f"))
    Macros.push_back("-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + Number);
  return Macros;
}

} // namespace

unsigned capabilityOf(StringRef Arch) {
  unsigned Capability = defaultArchitecture().Capability;
  Arch = Arch.drop_until(isDigit);
  Arch.consumeInteger(10, Capability);
  return Capability;
}

bool isC(const Job &Unit) {
  return StringRef(Unit.File).ends_with(".c") && Unit.IsHostOnly;
}

std::vector<std::string> baseArguments(const Job &Unit, const Toolkit &Cuda) {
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
        "--cuda-path=" + resourcePath("cuda"), "-fgpu-rdc", "-U__CUDACC_RDC__",
        // Without a version, Clang expects the launch API of CUDA 9.0.
        "-Xclang=-target-sdk-version=12.0",
        "-std=gnu++" + (Year.starts_with("2") ? Year.str() : "17"),
        "-D__CUDA_ARCH_LIST__=" + utostr(capabilityOf(Flags.Arch) * 10),
        "-D__CUDACC_VER_MAJOR__=" + utostr(Cuda.Version / 1000),
        "-D__CUDACC_VER_MINOR__=" + utostr(Cuda.Version % 1000 / 10));
  if (!isC(Unit))
    append_range(Args, deviceMacros(Flags.Arch));
  if (Cuda.Root.empty())
    Args.emplace_back(BuiltInMacro);
  append_range(Args, Flags.Dialect);
  append_range(Args, make_filter_range(Flags.Macros, reachesPrelude));
  for (const std::string &Folder : Cuda.IncludeFolders)
    Args.push_back("-isystem" + Folder);
  // A toolkit may lack cuBLAS and the other libraries.
  Args.push_back("-idirafter" + resourcePath("cuda/builtin"));
  return Args;
}

bool usesBuiltIns(ArrayRef<std::string> Arguments) {
  return is_contained(Arguments, BuiltInMacro);
}

std::vector<std::string> standInArguments(const CompileFlags &Flags) {
  if (pyTorchFolder(Flags).empty())
    return {"-idirafter" + resourcePath("cuda/pytorch")};
  return {};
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

std::string filePreamble(const Job &Unit, Side Pass) {
  const CompileFlags &Flags = Unit.Flags;
  std::string Text;
  raw_string_ostream Out(Text);
  if (Unit.IsHostOnly)
    Out << "#undef __CUDACC__\n#undef __NVCC__\n";
  if (Unit.IsHostOnly || Pass == Side::Host)
    for (const StringRef Macro : deviceMacros(Flags.Arch))
      Out << "#undef " << Macro.drop_front(2).split('=').first << '\n';
  for (StringRef Macro : Flags.Macros) {
    auto [Name, Value] = Macro.drop_front(2).split('=');
    // An assertion is a condition on the launch, in any build.
    if (Name == "NDEBUG" && !Unit.HeedsNdebug)
      continue;
    // One that is guessed comes too late for a precompiled prelude.
    if (Macro.starts_with("-D") &&
        !(reachesPrelude(Macro) &&
          is_contained(Flags.Macros, "-U" + Name.str())))
      Out << "#define " << Name << ' ' << (Macro.contains('=') ? Value : "1")
          << '\n';
    else if (!reachesPrelude(Macro))
      Out << "#undef " << Name << '\n';
  }
  for (const std::string &Header : Flags.ForcedIncludes)
    Out << "#include \"" << Header << "\"\n";
  return Text;
}

} // namespace launchlint
