#include "project/NvccFlags.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"
#include <map>

using namespace llvm;

namespace launchlint {
namespace {

enum class Meaning : uint8_t {
  Define,
  Undefine,
  Include,
  Quote,
  System,
  Forced,
  Standard,
  Arch,
  Registers,
  HostCompiler,
  Relocatable,
  DefaultStream,
  ResponseFile,
  HostOptions,
  Ignored
};

struct ValueOption {
  StringLiteral Name;
  Meaning Means;
  bool Joins = false; ///< `-Ifolder`, besides `-I folder` and `-I=folder`.
};

/// Other options with a value need an entry only if that value may itself
/// look like an option: a stray word is dropped as an input file is.
constexpr ValueOption ValueOptions[] = {
    {"-D", Meaning::Define, true},
    {"--define-macro", Meaning::Define},
    {"-U", Meaning::Undefine, true},
    {"--undefine-macro", Meaning::Undefine},
    {"-I", Meaning::Include, true},
    {"--include-path", Meaning::Include},
    {"-iquote", Meaning::Quote, true},
    {"-isystem", Meaning::System, true},
    {"-idirafter", Meaning::System, true},
    {"--system-include", Meaning::System},
    {"-include", Meaning::Forced},
    {"--pre-include", Meaning::Forced},
    {"-std", Meaning::Standard},
    {"--std", Meaning::Standard},
    {"-arch", Meaning::Arch},
    {"--gpu-architecture", Meaning::Arch},
    {"-code", Meaning::Arch},
    {"--gpu-code", Meaning::Arch},
    {"-gencode", Meaning::Arch},
    {"--generate-code", Meaning::Arch},
    {"--cuda-gpu-arch", Meaning::Arch},
    {"--offload-arch", Meaning::Arch},
    {"-maxrregcount", Meaning::Registers},
    {"--maxrregcount", Meaning::Registers},
    {"-ccbin", Meaning::HostCompiler},
    {"--compiler-bindir", Meaning::HostCompiler},
    {"-rdc", Meaning::Relocatable},
    {"--relocatable-device-code", Meaning::Relocatable},
    {"-default-stream", Meaning::DefaultStream},
    {"--default-stream", Meaning::DefaultStream},
    {"-optf", Meaning::ResponseFile},
    {"--options-file", Meaning::ResponseFile},
    {"-Xcompiler", Meaning::HostOptions},
    {"--compiler-options", Meaning::HostOptions},
    {"-Xptxas", Meaning::Ignored},
    {"--ptxas-options", Meaning::Ignored},
    {"-Xlinker", Meaning::Ignored},
    {"--linker-options", Meaning::Ignored},
    {"-Xnvlink", Meaning::Ignored},
    {"--nvlink-options", Meaning::Ignored},
    {"-Xcudafe", Meaning::Ignored},
    {"-Xfatbin", Meaning::Ignored},
    {"-Xclang", Meaning::Ignored}};

/// The switches for which nvcc defines a macro, and Clang's spellings of them.
constexpr std::pair<StringLiteral, StringLiteral> MacroSwitches[] = {
    {"-dc", "__CUDACC_RDC__"},
    {"--device-c", "__CUDACC_RDC__"},
    {"-fgpu-rdc", "__CUDACC_RDC__"},
    {"-ewp", "__CUDACC_EWP__"},
    {"--extensible-whole-program", "__CUDACC_EWP__"},
    {"-G", "__CUDACC_DEBUG__"},
    {"--device-debug", "__CUDACC_DEBUG__"},
    {"-fgpu-default-stream=per-thread", "CUDA_API_PER_THREAD_DEFAULT_STREAM"}};

constexpr unsigned MaxNesting = 8, MaxResponseFiles = 256;

/// nvcc splits a value at commas that are neither quoted nor escaped. Those in
/// brackets are kept too, as other compilers keep them.
std::vector<std::string> splitList(StringRef Value) {
  std::vector<std::string> Items(1);
  bool Quoted = false;
  int Depth = 0;
  while (!Value.empty()) {
    if (Value.consume_front("\\,")) {
      Items.back() += ',';
      continue;
    }
    const char C = Value.front();
    Value = Value.drop_front();
    Quoted ^= C == '"';
    Depth += int(StringRef("(<{").contains(C)) - StringRef(")>}").contains(C);
    if (C == ',' && !Quoted && Depth <= 0)
      Items.emplace_back();
    else
      Items.back() += C;
  }
  llvm::erase(Items, "");
  return Items;
}

bool changesDialect(StringRef Arg) {
  static const Regex Pattern(
      "^-(m(avx|sse|ssse|fma|f16c|bmi|popcnt)[0-9a-z.]*|f(un)?signed-char|"
      "fms-extensions|f(no-)?char8_t)$");
  return Pattern.match(Arg);
}

class Reader {
public:
  Reader(StringRef Folder, CompileFlags &Flags, vfs::FileSystem &Disk)
      : Folder(Folder), Flags(Flags), Disk(Disk) {}

  Error read(ArrayRef<std::string> Args, unsigned Depth) {
    if (Depth > MaxNesting || ResponseFiles > MaxResponseFiles)
      return createStringError("response files are nested too deeply");
    while (!Args.empty()) {
      StringRef Arg = Args.consume_front();
      if (Arg.consume_front("@")) {
        if (Error E = apply(Meaning::ResponseFile, Arg, Depth))
          return E;
      } else if (const auto *Switch = find_if(
                     MacroSwitches,
                     [&](const auto &Each) { return Each.first == Arg; });
                 Switch != std::end(MacroSwitches)) {
        Flags.Macros.push_back("-D" + Switch->second.str());
      } else if (changesDialect(Arg)) {
        Flags.Dialect.push_back(Arg.str());
      } else if (Arg.ltrim('-') == "use_fast_math") {
        Flags.DeviceOptions.push_back(Arg.str());
      } else if (Error E = readOption(Arg, Args, Depth)) {
        return E;
      }
    }
    return Error::success();
  }

private:
  Error readOption(StringRef Arg, ArrayRef<std::string> &Rest, unsigned Depth) {
    for (const ValueOption &Option : ValueOptions) {
      StringRef Value = Arg;
      if (!Value.consume_front(Option.Name))
        continue;
      if (Value.empty() && Rest.empty())
        return createStringError("'" + Arg + "' needs a value");
      if (Value.empty())
        Value = Rest.consume_front();
      else if (!Value.consume_front("=") && !Option.Joins)
        continue;
      // In `-Xcompiler=-isystem,include` the second item is the first's value.
      if (Option.Means == Meaning::HostOptions)
        return apply(Option.Means, join(splitList(Value.trim('"')), " "),
                     Depth);
      for (const std::string &Item : splitList(Value))
        if (Error E = apply(Option.Means, Item, Depth))
          return E;
      break;
    }
    return Error::success();
  }

  Error apply(Meaning Means, StringRef Value, unsigned Depth) {
    auto Path = [&] { return canonicalPath(Value.trim('"'), Folder); };
    switch (Means) {
    case Meaning::Define:
    case Meaning::Undefine:
      Flags.Macros.push_back((Means == Meaning::Define ? "-D" : "-U") +
                             Value.str());
      break;
    case Meaning::Include:
      Flags.IncludeFolders.push_back(Path());
      break;
    case Meaning::Quote:
      Flags.QuoteFolders.push_back(Path());
      break;
    case Meaning::System:
      Flags.SystemFolders.push_back(Path());
      break;
    case Meaning::Forced:
      // What is not in the command's folder is looked up like any header.
      Flags.ForcedIncludes.push_back(Disk.exists(Path()) ? Path()
                                                         : Value.str());
      break;
    case Meaning::Standard:
      if (Value.contains("++"))
        Flags.Standard = "c++" + Value.split("++").second.str();
      break;
    case Meaning::Arch:
      addArchitecture(Value);
      break;
    case Meaning::Registers:
      Flags.DeviceOptions.push_back("-maxrregcount=" + Value.str());
      break;
    case Meaning::HostCompiler:
      Flags.DeviceOptions.push_back(
          "-ccbin=" + (Value.contains('/') ? Path() : Value.str()));
      break;
    case Meaning::Relocatable:
      if (Value == "true")
        Flags.Macros.emplace_back("-D__CUDACC_RDC__");
      break;
    case Meaning::DefaultStream:
      if (Value == "per-thread")
        Flags.Macros.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
      break;
    case Meaning::ResponseFile: {
      ++ResponseFiles;
      if (const auto Status = Disk.status(Path());
          Status && !Status->isRegularFile())
        return createStringError(displayPath(Path()) +
                                 ": it is not a plain file");
      auto Buffer = Disk.getBufferForFile(Path());
      if (!Buffer)
        return createFileError(displayPath(Path()), Buffer.getError());
      return readWords((*Buffer)->getBuffer(), Depth);
    }
    case Meaning::HostOptions:
      return readWords(Value.trim('"'), Depth);
    case Meaning::Ignored:
      break;
    }
    return Error::success();
  }

  Error readWords(StringRef Text, unsigned Depth) {
    BumpPtrAllocator Memory;
    StringSaver Saver(Memory);
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Text, Saver, Words);
    return read(std::vector<std::string>(Words.begin(), Words.end()),
                Depth + 1);
  }

  /// Of several architectures the newest leads: it enables the most code.
  void addArchitecture(StringRef Value) {
    StringRef Digits = Value.split('_').second;
    unsigned Capability = 0;
    if (Digits.consumeInteger(10, Capability))
      return;
    const StringRef Features = Digits.take_front().take_while(
        [](char Suffix) { return Suffix == 'a' || Suffix == 'f'; });
    // PTX is compiled again for whatever newer device it meets.
    const bool IsPtx = Value.contains("compute_") &&
                       !Value.starts_with("arch=") && Features.empty();
    if (Named.contains(Capability) && Features.empty() && !IsPtx)
      return;
    Named[Capability] =
        (IsPtx ? "compute_" : "sm_") + utostr(Capability) + Features.str();
    Flags.OlderArchs.clear();
    append_range(Flags.OlderArchs, make_second_range(Named));
    Flags.Arch = Flags.OlderArchs.back();
    Flags.OlderArchs.pop_back();
  }

  StringRef Folder;
  CompileFlags &Flags;
  vfs::FileSystem &Disk;
  std::map<unsigned, std::string> Named; ///< By compute capability.
  unsigned ResponseFiles = 0;
};

} // namespace

Error readCompilerArguments(ArrayRef<std::string> Args, StringRef Folder,
                            CompileFlags &Flags, vfs::FileSystem &Disk) {
  return Reader(Folder, Flags, Disk).read(Args, 0);
}

} // namespace launchlint
