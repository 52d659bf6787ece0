#include "gate/Gate.h"

#include "gate/Baseline.h"
#include "gate/Diff.h"
#include "gate/Fingerprint.h"
#include "gate/Folding.h"
#include "gate/Scope.h"
#include "gate/Suppressions.h"
#include "project/Project.h"
#include "run/LintPaths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {
namespace {

constexpr size_t MaxDoubtsListed = 5;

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
    if (Error E = findBase(Paths))
      return E;
    Settings Announcing = Given;
    if (Gate.OnSettled)
      Announcing.OnFileDone = std::bind_front(&GatedRun::announce, this);
    if (Error E = lintPaths(Paths, Announcing, Unsaved).moveInto<Results>(Run))
      return E;
    Consequences = takeConsequences(Run.Findings);
    if (Error E = applyComments())
      return E;
    for (const Finding &F : Run.Findings)
      if (Error E = readConfiguredBaseline(F.Where.File))
        return E;
    assignFingerprints(Run.Findings, Texts);
    if (Error E =
            Gate.WriteBaseline.empty() ? keepNew(Paths) : writeBaseline(Paths))
      return E;
    fold(Run.Findings, Consequences);
    Run.IsCompared = compares();
    return std::move(Run);
  }

private:
  bool compares() const {
    return Base || !Gate.Baseline.empty() || !ConfiguredBaselines.empty();
  }

  /// Other files may add to what is found in a header, or caused there.
  void announce(const std::string &File, std::vector<Finding> Found) {
    const auto Config = expectedToOptional(Sources.configurationFor(File));
    if (!Config || !(*Config)->Baseline.empty() || compares() ||
        !Gate.WriteBaseline.empty())
      return;
    std::vector<Finding> Following = takeConsequences(Found);
    Suppressions Comments(Texts);
    for (std::vector<Finding> *List : {&Found, &Following})
      erase_if(*List, [&](const Finding &F) { return Comments.silences(F); });
    fold(Found, Following);
    erase_if(Found, [&](const Finding &F) {
      return F.Where.File != File || (F.Cause && F.Cause->Where.File != File);
    });
    Gate.OnSettled(Found);
  }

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
      return createStringError("the baseline in " +
                               displayPath((*Config)->Path) + ": " +
                               toString(Named.takeError()));
    Accepted.add(*Named);
    return Error::success();
  }

  Error findBase(ArrayRef<std::string> Paths) {
    if (Gate.Diff.empty())
      return Error::success();
    return Revision::find(Gate.Diff, projectRoots(Paths)).moveInto(Base);
  }

  Error applyComments() {
    Suppressions Comments(Texts);
    std::vector<Finding> Silenced;
    erase_if(Run.Findings, [&](const Finding &F) {
      return Comments.silences(F) && (Silenced.push_back(F), true);
    });
    erase_if(Consequences,
             [&](const Finding &F) { return Comments.silences(F); });
    keepOnePerFault(Run.Findings);
    account(std::move(Silenced), "silenced by NOLINT");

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

  /// The entries that this run cannot speak for stay, and still count.
  Error writeBaseline(ArrayRef<std::string> Paths) {
    const RunScope Scope(Run, Paths, Given, Sources);
    Accepted.forget(
        [&](const Baseline::Entry &Old) { return Scope.covers(Old); });
    for (const auto [F, IsKnown] :
         zip(Run.Findings, Accepted.accepts(Run.Findings, Texts)))
      if (!IsKnown)
        Accepted.add(F, Texts);
    account(std::exchange(Run.Findings, {}),
            "written to " + Gate.WriteBaseline);
    return Accepted.write(Gate.WriteBaseline);
  }

  void listStale(std::vector<Baseline::Entry> Unused,
                 ArrayRef<std::string> Paths) {
    constexpr size_t Listed = 8;
    if (Unused.empty())
      return;
    const RunScope Scope(Run, Paths, Given, Sources);
    erase_if(Unused,
             [&](const Baseline::Entry &Old) { return !Scope.covers(Old); });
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
    const std::vector<bool> IsAccepted =
        Accepted.accepts(Run.Findings, Texts, &Unused);
    listStale(std::move(Unused), Paths);
    Comparison Compared{std::vector<bool>(Run.Findings.size())};
    if (Base && is_contained(IsAccepted, false))
      if (Error E = compare(Run, *Base, Given, Unsaved).moveInto(Compared))
        return E;

    std::vector<Finding> New, InBaseline, InBase;
    for (auto [Index, F] : enumerate(Run.Findings))
      (IsAccepted[Index]       ? InBaseline
       : Compared.IsOld[Index] ? InBase
                               : New)
          .push_back(std::move(F));
    account(std::move(InBaseline), "in the baseline");
    account(std::move(InBase), "already in " + Gate.Diff);
    for (const std::string &Doubt :
         ArrayRef(Compared.Doubts)
             .take_front(New.empty() ? 0 : MaxDoubtsListed))
      Run.Account += Doubt + ", so findings that rest on it count as new\n";
    Run.Findings = std::move(New);
    return Error::success();
  }

  void account(std::vector<Finding> Findings, const Twine &Fate) {
    keepOnePerPlace(Findings);
    if (const size_t Count = Findings.size(); Count > 0)
      Run.HeldBack.push_back(
          formatv("{0} finding{1} {2}", Count, Count == 1 ? "" : "s", Fate));
  }

  const Settings &Given;
  const GateSettings &Gate;
  const Overrides &Unsaved;
  TextCache Texts;
  Project Sources;
  Baseline Accepted;
  std::set<std::string> ConfiguredBaselines;
  std::optional<Revision> Base;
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
