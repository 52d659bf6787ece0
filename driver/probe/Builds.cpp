#include "probe/Builds.h"

#include "fix/Edits.h"
#include "run/LintPaths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;

namespace launchlint {
namespace {

std::string shellWord(StringRef Word) {
  const bool IsPlain = all_of(Word, [](char Next) {
    return isAlnum(Next) || StringRef("-_=/.,+:").contains(Next);
  });
  return IsPlain ? Word.str() : "'" + join(split(Word, '\''), "'\\''") + "'";
}

/// The unit that holds the kernel's code, which may not be the launch's, with
/// the macros under which the launch was read.
std::optional<LintedFile> unitWithKernel(const Results &Run,
                                         const Location &Launch,
                                         const Location &KernelBody) {
  const LintedFile *Launcher = Run.unitOf(Launch);
  if (!Launcher)
    return std::nullopt;
  const LintedFile *Holder = Launcher->readerOf(KernelBody.File);
  LintedFile Unit = Holder ? *Holder : *Launcher;
  const auto Row = find_if(Run.Launches, [&](const LaunchRow &Each) {
    return isAbout(Launch, Each) && !Each.Plans.empty();
  });
  if (Unit.Embedded)
    Unit.Path = Unit.Embedded->Path;
  if (Row != Run.Launches.end())
    append_range(Unit.Flags.Macros, Row->Plans.front().Macros);
  return Unit;
}

} // namespace

void Builds::compileUnits(const Results &Run) {
  for (const LaunchRow &Row : Run.Launches)
    if (const auto Unit = unitWithKernel(Run, Row.Where, Row.KernelBody))
      for (const LaunchPlan &Plan : Row.Plans)
        Units
            .try_emplace({Unit->Path, Unit->Flags.Macros}, Nvcc, *Unit,
                         *Run.unitOf(Row.Where))
            .first->second.addKernel(Plan.Ordinary.front().Kernel);
  auto BuildTheRest = [&] {
    DefaultThreadPool Pool(hardware_concurrency(Lint.Jobs));
    for (UnitBuild &Each : make_second_range(Units))
      if (Each.module().Path.empty())
        Pool.async([&Each] { Each.build(); });
  };
  BuildTheRest();
  for (UnitBuild &Each : make_second_range(Units))
    if (Each.module().Path.empty())
      Each.leaveOutHostCode(Lint);
  BuildTheRest();
}

const UnitBuild *Builds::buildOf(const Results &Run, const Location &Launch,
                                 const Location &KernelBody) const {
  const auto Unit = unitWithKernel(Run, Launch, KernelBody);
  const auto Found =
      Unit ? Units.find({Unit->Path, Unit->Flags.Macros}) : Units.end();
  return Found == Units.end() ? nullptr : &Found->second;
}

const probe::Module &Builds::moduleOf(const Results &Run,
                                      const Location &Launch,
                                      const Location &KernelBody) const {
  static const probe::Module None{.Failure = "its kernel was not modelled"};
  const UnitBuild *Built = buildOf(Run, Launch, KernelBody);
  return Built ? Built->module() : None;
}

std::vector<probe::Module>
Builds::compileTraced(const Results &Run,
                      ArrayRef<const Finding *> Findings) const {
  std::vector<probe::Module> Copies(Findings.size());
  DefaultThreadPool Pool(hardware_concurrency(Lint.Jobs));
  for (auto [F, Copy] : zip(Findings, Copies)) {
    const UnitBuild *Built = buildOf(Run, F->Launch, F->KernelBody);
    if (!Built || !F->Plan->Traced)
      continue;
    std::vector<Edit> Edits;
    for (const Insertion &Each : F->Plan->Traced->Instruments)
      Edits.push_back({Each.File, Each.Offset, 0, Each.Text});
    sort(Edits);
    Pool.async([Built, Edits, &Copy] {
      Copy = Built->buildWith(Edits, /*IsTraced=*/true);
    });
  }
  Pool.wait();
  return Copies;
}

std::string Builds::commandFor(const Results &Run, const Finding &F,
                               const probe::Compiler &Nvcc) {
  const auto Unit = unitWithKernel(Run, F.Launch, F.KernelBody);
  std::string Line;
  raw_string_ostream Out(Line);
  ListSeparator Blank(" ");
  for (const std::string &Word : Unit ? Nvcc.commandFor(compileJobFor(*Unit))
                                      : std::vector<std::string>())
    Out << Blank << shellWord(Word);
  return Line;
}

/// A fix may change the grid and block, so the launch is modelled afresh.
Error Builds::relint(const std::string &Launcher, const Finding &F,
                     const Fix &Change, FixedCopy &Copy) const {
  Expected<Overrides> Changed = applyEdits(Change.Edits);
  if (!Changed)
    return Changed.takeError();
  Expected<Results> Again = lintPaths(Launcher, Lint, *Changed);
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
    if (!F.Plan || Change == F.Fixes.end() || !Run.unitOf(F.Launch) ||
        Run.unitOf(F.Launch)->Embedded ||
        moduleOf(Run, F.Launch, F.KernelBody).Path.empty() ||
        !is_contained({Method::Comparison, Method::Timing}, F.Plan->How))
      continue;
    FixedCopy &Copy = Fixed[&F];
    Copy.Original = buildOf(Run, F.Launch, F.KernelBody);
    Copy.Edits = Change->Edits;
    if (Error Problem = relint(Run.unitOf(F.Launch)->Path, F, *Change, Copy))
      Copy.Code.Failure = toString(std::move(Problem));
  }
  // Linting forks, so the threads start only now.
  DefaultThreadPool Pool(hardware_concurrency(Lint.Jobs));
  for (FixedCopy &Copy : make_second_range(Fixed))
    if (Copy.Launch)
      Pool.async([&Copy] {
        Copy.Code = Copy.Original->buildWith(Copy.Edits, /*IsTraced=*/false);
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
  for (const auto &[Key, Built] : Units)
    if (!Built.module().Failure.empty())
      Lines += "nvcc cannot compile " + displayPath(Key.first) + ": " +
               Built.module().Failure + "\n";
  return Lines;
}

} // namespace launchlint
