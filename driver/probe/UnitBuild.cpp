#include "probe/UnitBuild.h"

#include "fix/Edits.h"
#include "project/Packages.h"
#include "project/SourceTree.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchlint {
namespace {

/// PyTorch's build defines these, and some projects undefine them again.
constexpr std::array HalfSwitches{
    "-D__CUDA_NO_HALF_OPERATORS__", "-D__CUDA_NO_HALF_CONVERSIONS__",
    "-D__CUDA_NO_BFLOAT16_CONVERSIONS__", "-D__CUDA_NO_HALF2_OPERATORS__"};

/// nvcc splits the value of an option at commas.
std::string escapeCommas(StringRef Value) {
  return join(split(Value, ','), "\\,");
}

/// These stand for options of nvcc, such as -rdc. Defined without the option,
/// they would make the toolkit's headers call what is not linked.
bool isSetByNvcc(StringRef Macro) { return Macro.starts_with("-D__CUDACC_"); }

} // namespace

probe::CompileJob compileJobFor(const LintedFile &Unit) {
  const CompileFlags &Flags = Unit.Flags;
  probe::CompileJob Job{.File = Unit.Path,
                        .IncludeFolders = Flags.IncludeFolders};
  append_range(Job.LateFolders, concat<const std::string>(Flags.QuoteFolders,
                                                          Flags.SystemFolders,
                                                          Flags.LateFolders));
  for (const StringRef Macro : Flags.Macros)
    if (!isSetByNvcc(Macro))
      Job.Flags.push_back(escapeCommas(Macro));
  for (const std::string &Header : Flags.ForcedIncludes)
    append_values(Job.Flags, "-include", Header);
  for (const std::string &Option : Flags.Dialect)
    append_values(Job.Flags, "-Xcompiler", Option);
  append_range(Job.Flags, Flags.DeviceOptions);
  if (StringRef(Flags.Standard).starts_with("c++2"))
    Job.Flags.emplace_back("-std=c++20");
  Job.Features = StringRef(Flags.Arch).take_back().take_while(isAlpha);
  Job.IsRelocatable = is_contained(Flags.Macros, "-D__CUDACC_RDC__");
  return Job;
}

UnitBuild::UnitBuild(const probe::Compiler &Nvcc, const LintedFile &Unit,
                     const LintedFile &Launcher)
    : Nvcc(Nvcc), Unit(Unit), Job(compileJobFor(Unit)) {
  for (const LintedFile &Other : Launcher.Linked)
    if (Other.Path != Unit.Path && kindOf(Other.Path) != FileKind::HostSource)
      Callees.push_back(compileJobFor(Other));
}

void UnitBuild::addKernel(const std::string &Mangled) {
  if (!is_contained(Kernels, Mangled))
    Kernels.push_back(Mangled);
}

bool UnitBuild::adaptTo(StringRef Failure) {
  if (!Job.IsRelocatable && (Failure.contains("Unresolved extern") ||
                             Failure.contains("separate compilation")))
    return Job.IsRelocatable = true;
  if (Job.Features.empty() && Failure.contains("not supported on .target")) {
    Job.Features = "a";
    return true;
  }
  if (!pyTorchFolder(Unit.Flags).empty() && Failure.contains("more than one") &&
      !is_contained(Job.Flags, HalfSwitches.front())) {
    append_range(Job.Flags, HalfSwitches);
    return true;
  }
  return CutDown && CutDown->leaveOutRejected(Failure);
}

void UnitBuild::build() {
  const std::string FirstFailure = Code.Failure;
  do
    Code = buildWith({}, /*IsTraced=*/false);
  while (Code.Path.empty() && adaptTo(Code.Failure));
  if (Code.Path.empty() && !FirstFailure.empty() &&
      FirstFailure != Code.Failure)
    Code.Failure = FirstFailure + "; without its host code: " + Code.Failure;
}

void UnitBuild::leaveOutHostCode(const Settings &Lint) {
  if (!Unit.Embedded)
    CutDown = expectedToOptional(DeviceCode::of(Unit, Lint));
}

probe::Module UnitBuild::buildWith(ArrayRef<Edit> Edits, bool IsTraced) const {
  probe::CompileJob Own = Job;
  if (CutDown || !Edits.empty() || Unit.Embedded) {
    Overrides Changed = CutDown ? CutDown->files() : Overrides();
    std::vector<std::string> Sources = Unit.Sources;
    if (Unit.Embedded) {
      Changed.insert(Unit.Embedded->Texts.begin(), Unit.Embedded->Texts.end());
      append_range(Sources, make_first_range(Changed));
    }
    Expected<Overrides> Edited = applyEdits(Edits, Changed);
    if (!Edited)
      return {.Failure = toString(Edited.takeError())};
    Edited->merge(Changed);
    if (CutDown)
      Edited
          ->try_emplace(Unit.Path,
                        expectedToOptional(readFile(Unit.Path)).value_or(""))
          .first->second += referencesTo(Kernels);
    if (Error Problem = Nvcc.copy(Job, Sources, *Edited,
                                  CutDown ? ArrayRef(Unit.MissingHeaders)
                                          : ArrayRef<std::string>())
                            .moveInto(Own))
      return {.Failure = toString(std::move(Problem))};
  }
  if (IsTraced)
    Own.Flags.insert(Own.Flags.begin(),
                     {"-include", resourcePath("trace/trace.cuh")});
  std::vector<probe::Module> Parts{Nvcc.compile(Own)};
  if (!Job.IsRelocatable || Parts.front().Path.empty())
    return Parts.front();
  // One that does not compile may not be needed; the linker will tell.
  for (probe::CompileJob Callee : Callees) {
    Callee.IsRelocatable = true;
    Callee.Features = Job.Features;
    if (probe::Module Part = Nvcc.compile(Callee); !Part.Path.empty())
      Parts.push_back(std::move(Part));
  }
  return Nvcc.link(Job, Parts);
}

} // namespace launchlint
