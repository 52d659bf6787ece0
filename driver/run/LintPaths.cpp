#include "run/LintPaths.h"

#include "project/Selection.h"
#include "run/Callers.h"
#include "run/Merge.h"
#include "run/Neighbours.h"
#include "run/UnitRunner.h"

using namespace llvm;

namespace launchlint {
namespace {

bool allSkipped(ArrayRef<LaunchRow> Launches) {
  return !Launches.empty() && all_of(Launches, [](const LaunchRow &Row) {
    return Row.Status == Coverage::Skipped;
  });
}

size_t analysedIn(const FileReport &Report) {
  return std::ranges::count(Report.Launches, Coverage::Analysed,
                            &LaunchRow::Status);
}

class Run {
public:
  Run(const Settings &Given, const Toolkit &Cuda, const Overrides &Unsaved)
      : Given(Given), Sources(Given, Cuda, Unsaved), Nearby(Sources, Unsaved),
        Runner(Given, Cuda, Unsaved) {}

  Expected<Results> lint(ArrayRef<std::string> Paths) {
    Expected<Selection> Chosen = selectJobs(Paths, Given, Sources);
    if (!Chosen)
      return Chosen.takeError();
    run(Chosen->Jobs);
    erase_if(Chosen->Included, [&](const Job &Unit) {
      return any_of(Files, [&](const LintedFile &File) {
        return is_contained(File.Sources, Unit.File);
      });
    });
    run(Chosen->Included);
    dropNamesakes();
    if (Error E = readCallers())
      return E;

    Results Merged = merge();
    Merged.Files = std::move(Files);
    if (Error E = configure(Merged))
      return E;
    return Merged;
  }

private:
  void run(MutableArrayRef<Job> Jobs) {
    std::vector<UnitResult> Done = Runner.run(Jobs);
    retryWithHelpers(Jobs, Done);
    applyCallers(Jobs, Done, Sources, Nearby, Runner);
    for (auto [Unit, Result] : zip(Jobs, Done)) {
      Files.push_back({Unit.File, Unit.Flags, Result.Report.Sources,
                       Result.MissingHeaders, Result.Report.Failure,
                       Result.Errors});
      if (!Result.Errors.empty() && Result.Report.Failure.empty() &&
          allSkipped(Result.Report.Launches))
        Files.back().Failure = "none of its launches could be read";
      append_range(Files.back().Flags.Macros, Result.GuessedMacros);
      Reports.push_back(std::move(Result.Report));
    }
  }

  Results merge() const {
    return mergeReports(to_vector_of<const FileReport *>(
        map_range(Reports, [](const FileReport &Report) { return &Report; })));
  }

  /// A grid may come from a function that another file defines.
  void retryWithHelpers(MutableArrayRef<Job> Jobs,
                        std::vector<UnitResult> &Done) {
    std::vector<Job> Retried;
    std::vector<size_t> Earlier;
    for (auto [Unit, Result] : zip(Jobs, Done))
      if (std::vector<Borrowed> Helpers =
              Nearby.definitionsOf(Result.Report.Undefined, Unit);
          !Helpers.empty()) {
        Retried.emplace_back(Unit).Helpers = std::move(Helpers);
        Earlier.push_back(&Result - Done.data());
      }
    std::vector<UnitResult> Later = Runner.run(Retried);
    for (auto [I, Unit, Second] : zip(Earlier, Retried, Later))
      if (Second.Errors == Done[I].Errors &&
          analysedIn(Second.Report) > analysedIn(Done[I].Report)) {
        Jobs[I] = std::move(Unit);
        Done[I] = std::move(Second);
      }
  }

  /// Programs in one folder often have launchers of one name. A call of a
  /// file's own says nothing about another's.
  void dropNamesakes() {
    std::set<std::string> Exported;
    for (const FileReport &Report : Reports)
      for (const Finding &F : Report.Findings)
        if (callersMayCheck(F))
          Exported.insert(F.ExportedBy);
    for (auto [File, Report] : zip(Files, Reports))
      erase_if(Report.Calls, [&](const CallEdge &Call) {
        return Exported.contains(Call.Callee) &&
               Nearby.defines(File.Path, Call.Callee);
      });
  }

  /// A file that was not linted may check the launches of what it calls.
  Error readCallers() {
    std::set<std::string> Candidates;
    auto AddCallers = [&](const Finding &F) {
      for (std::string &File :
           Nearby.callersOf(F.ExportedBy, projectRoot(F.Where.File)))
        Candidates.insert(std::move(File));
    };
    for (const FileReport &Report : Reports)
      for (const Finding &F : Report.Findings)
        if (callersMayCheck(F) &&
            is_contained(Report.LeftToOthers, F.ExportedBy))
          AddCallers(F);
    // Those callers are the evidence, so they matter even if they check
    // nothing.
    bool MustRead = !Candidates.empty();
    for (const Finding &F : merge().Findings)
      if (callersMayCheck(F))
        AddCallers(F);
    for (const LintedFile &File : Files)
      Candidates.erase(File.Path);
    std::vector<Job> Callers;
    for (const std::string &File : Candidates) {
      if (Error E = Sources.jobFor(File).moveInto(Callers.emplace_back()))
        return E;
      MustRead |= Callers.back().Reads.MayFetchError ||
                  !Callers.back().Config->ErrorHandlers.empty();
    }
    if (MustRead)
      for (UnitResult &Result : Runner.run(Callers))
        Reports.push_back({.Calls = std::move(Result.Report.Calls)});
    return Error::success();
  }

  /// Applies exclusions and severities, which go by where a finding is.
  Error configure(Results &Merged) {
    std::map<std::string, const Configuration *> Configs;
    for (const Finding &F : Merged.Findings)
      Configs[F.Where.File];
    for (const LaunchRow &Row : Merged.Launches)
      Configs[Row.Where.File];
    for (auto &[File, Config] : Configs)
      if (Error E = Sources.configurationFor(File).moveInto(Config))
        return E;
    auto Excluded = [&](const auto &Item) {
      return Configs[Item.Where.File]->excludes(Item.Where.File);
    };
    erase_if(Merged.Findings, Excluded);
    erase_if(Merged.Launches, Excluded);
    for (Finding &F : Merged.Findings) {
      const Configuration &Config = *Configs[F.Where.File];
      if (Config.WarningsAsErrors.contains(F.Check))
        F.Level = Severity::Error;
      else if (Config.Severities.contains(F.Check))
        F.Level = Config.Severities.at(F.Check);
    }
    return Error::success();
  }

  const Settings &Given;
  Project Sources;
  Neighbours Nearby;
  UnitRunner Runner;
  std::vector<FileReport> Reports;
  std::vector<LintedFile> Files;
};

} // namespace

Expected<Results> lintPaths(ArrayRef<std::string> Paths, const Settings &Given,
                            const Overrides &Unsaved) {
  Expected<Toolkit> Cuda = findToolkit(Given.CudaPath);
  if (!Cuda)
    return Cuda.takeError();
  return Run(Given, *Cuda, Unsaved).lint(Paths);
}

} // namespace launchlint
