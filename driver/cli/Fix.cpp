#include "cli/Fix.h"

#include "fix/FixFiles.h"
#include "fix/Fixer.h"
#include "support/Command.h"

using namespace llvm;

namespace launchlint {
namespace {

cl::opt<bool> Apply("fix", cl::cat(optionCategory()),
                    cl::desc("Apply the safe fixes and report what is left"));
cl::opt<bool> Unsafe("unsafe-fixes", cl::cat(optionCategory()),
                     cl::desc("Also apply or export fixes that need a review"));

cl::opt<std::string>
    Export("export-fixes", cl::value_desc("file"), cl::cat(optionCategory()),
           cl::desc("Write the fixes for clang-apply-replacements"));

Error checkOptions(const Options &Given) {
  if (Unsafe && !Apply && Export.empty())
    return createStringError("--unsafe-fixes needs --fix or --export-fixes");
  if (Given.DryRun && !Apply && Given.Command != "probe")
    return createStringError(
        "--dry-run belongs to --fix or 'launchlint probe'");
  if (printsDiff(Given) &&
      (!Export.empty() || !Given.Gate.WriteBaseline.empty()))
    return createStringError("--dry-run writes nothing, so it takes neither "
                             "--export-fixes nor --write-baseline");
  return checkExportTarget(Export);
}

} // namespace

bool printsDiff(const Options &Given) { return Apply && Given.DryRun; }

Expected<GatedResults> lintAndFix(const Options &Given,
                                  function_ref<Expected<GatedResults>()> Last) {
  if (Error E = checkOptions(Given))
    return E;
  const bool DryRun = printsDiff(Given);
  Settings Wanted = Given.Lint;
  Wanted.FollowsCalls = !Last;
  GateSettings Gate = Given.Gate;
  if (Apply)
    Gate.OnSettled = nullptr;
  auto Lint = [&](const Overrides &Draft) {
    return lintThroughGate(Given.Paths, Wanted, Gate, Draft);
  };
  const auto Started = std::chrono::system_clock::now();
  Expected<GatedResults> Run = Last && !Apply ? Last() : Lint({});
  if (!Run || (!Apply && Export.empty()))
    return Run;

  Fixer Fixes(Given.Paths, Wanted, Unsafe);
  if (!Export.empty()) {
    Expected<ChosenFixes> Chosen = Fixes.choose(*Run);
    if (Error E = Chosen ? exportFixes(*Run, std::move(*Chosen), Export)
                         : Chosen.takeError())
      return E;
  }
  if (!Apply)
    return Run;
  GatedResults Fixed = *Run;
  if (Error E = Fixes.fix(Fixed, Lint))
    return E;
  if (Error E = DryRun ? printDiff(Fixes.Draft, outs())
                       : rewriteFiles(Fixes.Draft, Started))
    return E;
  errs() << (DryRun ? "" : Fixes.Log);
  Fixes.explain(Fixed, errs());
  if (DryRun)
    return Run;
  return Last ? Last() : std::move(Fixed);
}

} // namespace launchlint
