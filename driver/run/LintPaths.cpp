#include "run/LintPaths.h"

#include "project/Selection.h"
#include "run/Merge.h"
#include "run/UnitRunner.h"

using namespace llvm;

namespace launchlint {
namespace {

bool allSkipped(ArrayRef<LaunchRow> Launches) {
  return !Launches.empty() && all_of(Launches, [](const LaunchRow &Row) {
    return Row.Status == Coverage::Skipped;
  });
}

StringRef unqualified(StringRef Name) {
  return Name.substr(Name.rfind(':') + 1);
}

class Run {
public:
  Run(const Settings &Given, const Toolkit &Cuda, const Overrides &Unsaved)
      : Given(Given), Unsaved(Unsaved), Sources(Given, Cuda, Unsaved),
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
    if (Error E = readCallers(Chosen->Others))
      return E;

    Results Merged = merge();
    Merged.Files = std::move(Files);
    if (Error E = configure(Merged))
      return E;
    return Merged;
  }

private:
  void run(ArrayRef<Job> Jobs) {
    std::vector<UnitResult> Done = Runner.run(Jobs);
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

  /// A file with no launch may still check those of the functions it calls.
  Error readCallers(ArrayRef<std::string> Candidates) {
    std::set<std::string> Unchecked;
    for (const Finding &F : merge().Findings)
      if (!F.ExportedBy.empty())
        Unchecked.emplace(unqualified(F.ExportedBy));
    if (Unchecked.empty())
      return Error::success();
    std::vector<Job> Callers;
    bool AnyChecks = false;
    for (const std::string &File : Candidates) {
      const std::string Text =
          expectedToOptional(readFile(File, Unsaved)).value_or("");
      if (none_of(Unchecked, [&](StringRef Name) {
            return StringRef(Text).contains(Name);
          }))
        continue;
      if (Error E = Sources.jobFor(File).moveInto(Callers.emplace_back()))
        return E;
      AnyChecks |= Callers.back().Reads.MayFetchError ||
                   !Callers.back().Config->ErrorHandlers.empty();
    }
    if (AnyChecks)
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
  const Overrides &Unsaved;
  Project Sources;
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
