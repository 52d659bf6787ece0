#include "gate/Gate.h"

#include "gate/Baseline.h"
#include "gate/Diff.h"
#include "gate/Fingerprint.h"
#include "gate/Suppressions.h"
#include "project/Project.h"
#include "run/LintPaths.h"

#include "gate/Folding.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {
namespace {

StringSet<> filesRead(const Results &Run) {
  StringSet<> Files;
  for (const LintedFile &Unit : Run.Files)
    if (Unit.Failure.empty())
      Files.insert_range(Unit.Sources);
  for (const LaunchRow &Row : Run.Launches)
    Files.insert(Row.KernelBody.File);
  return Files;
}

class GatedRun {
public:
  GatedRun(const Settings &Given, const GateSettings &Gate,
           const Overrides &Unsaved)
      : Given(Given), Gate(Gate), Unsaved(Unsaved), Texts(Unsaved),
        Sources(Given, Toolkit(), Unsaved) {}

  Expected<GatedResults> lint(ArrayRef<std::string> Paths) {
    if (Error E = readBaseline())
      return E;
    for (const std::string &Path : Paths)
      if (Error E = readConfiguredBaseline(canonicalPath(Path)))
        return E;
    if (Error E = readChanges(Paths.front()))
      return E;
    if (Error E = lintPaths(Paths, Given, Unsaved).moveInto<Results>(Run))
      return E;
    Consequences = takeConsequences(Run.Findings);
    if (Error E = applyComments())
      return E;
    for (const Finding &F : Run.Findings)
      if (Error E = readConfiguredBaseline(F.Where.File))
        return E;
    assignFingerprints(Run.Findings, Texts);
    if (Error E = Gate.WriteBaseline.empty() ? keepNew(Paths) : writeBaseline())
      return E;
    fold(Run.Findings, Consequences);
    return std::move(Run);
  }

private:
  Error readBaseline() {
    if (Gate.WriteBaseline.empty())
      return Gate.Baseline.empty()
                 ? Error::success()
                 : Baseline::read(Gate.Baseline).moveInto(Accepted);
    if (!Gate.Baseline.empty() || !Gate.Diff.empty())
      return createStringError("--write-baseline records every finding, so it "
                               "takes neither --baseline nor --diff");
    // Reading it first also keeps a mistyped name from costing a file.
    if (uint64_t Size = 0;
        Gate.WriteBaseline == "/dev/null" ||
        !sys::fs::exists(Gate.WriteBaseline) ||
        (!sys::fs::file_size(Gate.WriteBaseline, Size) && Size == 0))
      return Error::success();
    if (Error E = Baseline::read(Gate.WriteBaseline).moveInto(Accepted))
      return createStringError(toString(std::move(E)) +
                               "; remove it to write a new one");
    return Error::success();
  }

  Error readConfiguredBaseline(StringRef File) {
    if (Gate.NoBaseline || !Gate.Baseline.empty() ||
        !Gate.WriteBaseline.empty())
      return Error::success();
    Expected<const Configuration *> Config = Sources.configurationFor(File);
    if (!Config)
      return Config.takeError();
    const std::string &Path = (*Config)->Baseline;
    if (Path.empty() || !ConfiguredBaselines.insert(Path).second)
      return Error::success();
    Expected<Baseline> Named = Baseline::read(Path);
    if (!Named)
      return createStringError("the baseline in " + ConfigurationName + ": " +
                               toString(Named.takeError()));
    Accepted.add(*Named);
    return Error::success();
  }

  Error readChanges(StringRef FirstPath) {
    if (Gate.Diff.empty())
      return Error::success();
    std::string Inside = canonicalPath(FirstPath);
    if (sys::fs::is_directory(Inside))
      Inside = joinPath(Inside, ".");
    return Changes::since(Gate.Diff, canonicalPath(projectRoot(Inside)))
        .moveInto(Diff);
  }

  Error applyComments() {
    Suppressions Comments(Texts);
    std::vector<Finding> Silenced;
    erase_if(Run.Findings, [&](const Finding &F) {
      return Comments.silences(F) && (Silenced.push_back(F), true);
    });
    erase_if(Consequences,
             [&](const Finding &F) { return Comments.silences(F); });
    keepOnePerPlace(Run.Findings);
    keepOnePerPlace(Silenced);
    account(Silenced.size(), "silenced by NOLINT");

    for (const StringSet<> Files = filesRead(Run);
         const StringRef File : Files.keys()) {
      Expected<const Configuration *> Config = Sources.configurationFor(File);
      if (!Config)
        return Config.takeError();
      if ((*Config)->excludes(File))
        continue;
      append_range(Run.Findings, Comments.unmatched(File));
      if (Gate.UnusedNoLint)
        append_range(Run.Findings, Comments.unused(File, (*Config)->Checks));
    }
    sort(Run.Findings, [](const Finding &A, const Finding &B) {
      return std::tie(A.Where.File, A.Where.Line, A.Where.Column, A.Check,
                      A.Message) < std::tie(B.Where.File, B.Where.Line,
                                            B.Where.Column, B.Check, B.Message);
    });
    return Error::success();
  }

  Error writeBaseline() {
    Accepted.forget(filesRead(Run));
    Accepted.add(Run.Findings, Texts);
    account(Run.Findings.size(), "written to " + Gate.WriteBaseline);
    Run.Findings.clear();
    return Accepted.write(Gate.WriteBaseline);
  }

  /// An entry is stale only if this run would have met its finding. A header's
  /// may come through a file that was not linted.
  void listStale(std::vector<Baseline::Entry> Unused,
                 ArrayRef<std::string> Paths) {
    constexpr size_t Listed = 8;
    const StringSet<> Read = filesRead(Run);
    erase_if(Unused, [&](const Baseline::Entry &Old) {
      const std::optional<const Configuration *> Config =
          expectedToOptional(Sources.configurationFor(Old.File));
      return !Config || !(*Config)->Checks.contains(Old.Check) ||
             (!Read.contains(Old.File) && sys::fs::exists(Old.File)) ||
             none_of(Paths, [&](StringRef Path) {
               return isWithin(Old.File, canonicalPath(Path));
             });
    });
    sort(Unused);
    for (const Baseline::Entry &Old : ArrayRef(Unused).take_front(Listed))
      Run.Account += formatv(
          "{0}: stale baseline entry{1} [{2}]\n", displayPath(Old.File),
          Old.Kernel.empty() ? "" : " for '" + Old.Kernel + "'", Old.Check);
    if (!Unused.empty())
      Run.Account += formatv(
          "{0} stale baseline entr{1} no finding; --write-baseline drops {2}\n",
          Unused.size(), Unused.size() == 1 ? "y matches" : "ies match",
          Unused.size() == 1 ? "it" : "them");
  }

  Error keepNew(ArrayRef<std::string> Paths) {
    std::vector<Baseline::Entry> Unused;
    const std::vector<bool> Excused =
        Accepted.excuses(Run.Findings, Texts, &Unused);
    listStale(std::move(Unused), Paths);
    std::vector<bool> Blamed(Run.Findings.size(), true);
    if (Diff)
      if (Error E = blameOnChanges(Run, *Diff, Given, Unsaved).moveInto(Blamed))
        return E;

    std::vector<Finding> Kept;
    for (auto [Index, F] : enumerate(Run.Findings))
      if (!Excused[Index] && Blamed[Index])
        Kept.push_back(std::move(F));
    const size_t InBaseline = count(Excused, true);
    account(InBaseline, "in the baseline");
    account(Run.Findings.size() - Kept.size() - InBaseline,
            "in code unchanged since " + Gate.Diff);
    Run.Findings = std::move(Kept);
    return Error::success();
  }

  void account(size_t Count, const Twine &Fate) {
    if (Count > 0)
      Run.Account +=
          formatv("{0} finding{1} {2}\n", Count, Count == 1 ? "" : "s", Fate);
  }

  const Settings &Given;
  const GateSettings &Gate;
  const Overrides &Unsaved;
  TextCache Texts;
  Project Sources;
  Baseline Accepted;
  std::set<std::string> ConfiguredBaselines;
  std::optional<Changes> Diff;
  GatedResults Run;
  std::vector<Finding> Consequences;
};

} // namespace

Expected<GatedResults> lintThroughGate(ArrayRef<std::string> Paths,
                                       const Settings &Given,
                                       const GateSettings &Gate,
                                       const Overrides &Unsaved) {
  return GatedRun(Given, Gate, Unsaved).lint(Paths);
}

} // namespace launchlint
