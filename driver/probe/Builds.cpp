#include "probe/Builds.h"

#include "fix/Edits.h"
#include "run/LintPaths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;

namespace launchlint {
namespace {

/// nvcc splits the value of an option at commas.
std::string escapeCommas(StringRef Value) {
  return join(split(Value, ','), "\\,");
}

/// These stand for options of nvcc, such as -rdc. Defined without the option,
/// they would make the toolkit's headers call what is not linked.
bool isSetByNvcc(StringRef Macro) { return Macro.starts_with("-D__CUDACC_"); }

probe::CompileJob jobFor(const LintedFile &Unit) {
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
  return Job;
}

/// The unit that holds the kernel's code, which may not be the launch's.
const LintedFile *unitWithKernel(const Results &Run, const Location &Launch,
                                 const Location &KernelBody) {
  const LintedFile *Unit = Run.unitOf(Launch.File);
  const LintedFile *Holder = Unit ? Unit->readerOf(KernelBody.File) : nullptr;
  return Holder ? Holder : Unit;
}

} // namespace

void Builds::compileUnits(const Results &Run) {
  DefaultThreadPool Pool(hardware_concurrency(Lint.Jobs));
  for (const LaunchRow &Row : Run.Launches) {
    const LintedFile *Unit = unitWithKernel(Run, Row.Where, Row.KernelBody);
    if (!Unit || Row.Plans.empty())
      continue;
    if (auto [Entry, IsNew] = Units.try_emplace(Unit->Path); IsNew)
      Pool.async([this, Unit, &Code = Entry->second] {
        Code = Nvcc.compile(jobFor(*Unit));
      });
  }
}

const probe::Module &Builds::moduleOf(const Results &Run,
                                      const Location &Launch,
                                      const Location &KernelBody) {
  const LintedFile *Unit = unitWithKernel(Run, Launch, KernelBody);
  return Units[Unit ? Unit->Path : ""];
}

/// A fix may change the grid and block, so the launch is modelled afresh.
Error Builds::relint(const std::string &Launcher, const Finding &F,
                     const Fix &Change, FixedCopy &Copy) const {
  if (Error Problem = applyEdits(Change.Edits).moveInto(Copy.Changed))
    return Problem;
  Expected<Results> Again = lintPaths(Launcher, Lint, Copy.Changed);
  if (!Again)
    return Again.takeError();
  for (const LaunchRow &Row : Again->Launches)
    if (const Replay *Same =
            isAbout(F.Launch, Row)
                ? probe::counterpartOf(F.Plan->Subject, Row.Plans)
                : nullptr) {
      Copy.Launch = *Same;
      return Error::success();
    }
  return createStringError("it has no launch with the same arguments");
}

void Builds::compileFixes(const Results &Run) {
  for (const Finding &F : Run.Findings) {
    const auto Change =
        find_if(F.Fixes, [](const Fix &Each) { return !Each.Edits.empty(); });
    if (!F.Plan || Change == F.Fixes.end() ||
        moduleOf(Run, F.Launch, F.KernelBody).Path.empty() ||
        !is_contained({Method::Comparison, Method::Timing}, F.Plan->How))
      continue;
    FixedCopy &Copy = Fixed[&F];
    Copy.Unit = unitWithKernel(Run, F.Launch, F.KernelBody);
    if (Error Problem =
            relint(Run.unitOf(F.Launch.File)->Path, F, *Change, Copy))
      Copy.Code.Failure = toString(std::move(Problem));
  }
  // Linting forks, so the threads start only now.
  DefaultThreadPool Pool(hardware_concurrency(Lint.Jobs));
  for (FixedCopy &Copy : make_second_range(Fixed))
    if (Copy.Launch)
      Pool.async([this, &Copy] {
        Copy.Code = Nvcc.compileCopy(jobFor(*Copy.Unit), Copy.Unit->Sources,
                                     Copy.Changed);
      });
}

void Builds::addFixedCopy(probe::Case &Question) const {
  auto Found = Fixed.find(&Question.Found);
  if (Found == Fixed.end())
    return;
  const FixedCopy &Copy = Found->second;
  if (Copy.Code.Path.empty())
    Question.WhyNotFixed =
        "the fixed copy cannot be used: " + Copy.Code.Failure;
  else
    Question.Fixed = {Copy.Code.Path, *Copy.Launch};
}

std::string Builds::failures() const {
  std::string Lines;
  for (const auto &[File, Code] : Units)
    if (!Code.Failure.empty())
      Lines += "nvcc cannot compile " + displayPath(File) + ": " +
               Code.Failure + "\n";
  return Lines;
}

} // namespace launchlint
