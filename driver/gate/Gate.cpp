#include "gate/Gate.h"

#include "gate/Baseline.h"
#include "gate/Diff.h"
#include "gate/Fingerprint.h"
#include "gate/Suppressions.h"
#include "project/Project.h"
#include "run/LintPaths.h"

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

/// Comes last, so that a finding that is excused hides none that is not.
void mergeByCause(std::vector<Finding> &Findings) {
  std::vector<Finding> Kept;
  for (Finding &F : Findings) {
    const auto Same = find_if(Kept, [&](const Finding &Earlier) {
      // One precondition may stand behind findings of several checks.
      return F.Cause && Earlier.Cause == F.Cause &&
             (Earlier.Check == F.Check || !F.Cause->Message.empty());
    });
    if (Same == Kept.end()) {
      Kept.push_back(std::move(F));
      continue;
    }
    Note Also{F.Where, "the same cause shows here too"};
    if (F.Level < Same->Level) {
      Also.Where = Same->Where;
      *Same = std::move(F);
    }
    Same->Notes.push_back(std::move(Also));
  }
  Findings = std::move(Kept);
}

class GatedRun {
public:
  GatedRun(const Settings &Given, const GateSettings &Gate,
           const Overrides &Unsaved)
      : Given(Given), Gate(Gate), Unsaved(Unsaved), Texts(Unsaved) {}

  Expected<GatedResults> lint(ArrayRef<std::string> Paths) {
    if (Error E = readBaseline())
      return E;
    if (Error E = readChanges(Paths.front()))
      return E;
    if (Error E = lintPaths(Paths, Given, Unsaved).moveInto<Results>(Run))
      return E;
    if (Error E = applyComments())
      return E;
    assignFingerprints(Run.Findings, Texts);
    if (Error E = Gate.WriteBaseline.empty() ? keepNew() : writeBaseline())
      return E;
    mergeByCause(Run.Findings);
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
    uint64_t Size = 0;
    if (sys::fs::file_size(Gate.WriteBaseline, Size) || Size == 0)
      return Error::success();
    if (Error E = Baseline::read(Gate.WriteBaseline).moveInto(Accepted))
      return createStringError(toString(std::move(E)) +
                               "; remove it to write a new one");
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
    const size_t Before = Run.Findings.size();
    erase_if(Run.Findings,
             [&](const Finding &F) { return Comments.silences(F); });
    account(Before - Run.Findings.size(), "silenced by NOLINT");

    Project Sources(Given, Toolkit(), Unsaved);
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

  Error keepNew() {
    const std::vector<bool> Excused = Accepted.excuses(Run.Findings, Texts);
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
  Baseline Accepted;
  std::optional<Changes> Diff;
  GatedResults Run;
};

} // namespace

Expected<GatedResults> lintThroughGate(ArrayRef<std::string> Paths,
                                       const Settings &Given,
                                       const GateSettings &Gate,
                                       const Overrides &Unsaved) {
  return GatedRun(Given, Gate, Unsaved).lint(Paths);
}

} // namespace launchlint
