#include "run/LintPaths.h"

#include "project/Selection.h"
#include "run/Merge.h"
#include "run/UnitRunner.h"

using namespace llvm;

namespace launchlint {
namespace {

/// A host file that only calls the driver often has its own copy of CUDA's
/// declarations, which clashes with the toolkit's.
bool losesAllLaunches(StringRef File, ArrayRef<LaunchRow> Launches) {
  return any_of(Launches,
                [&](const LaunchRow &Row) {
                  return Row.Inactive.empty() &&
                         (kindOf(File) != FileKind::HostSource ||
                          !Row.Kernel.empty());
                }) &&
         all_of(Launches, [](const LaunchRow &Row) {
           return Row.Status == Coverage::Skipped;
         });
}

/// Nobody can edit or silence a line of an installed library.
void moveToLaunch(Finding &F) {
  F.Notes.push_back({F.Where, "it happens here, in a library"});
  F.AlsoAt.push_back(std::exchange(F.Where, F.Launch));
}

class Run {
public:
  Run(const Settings &Given, const Toolkit &Cuda, const Overrides &Unsaved)
      : Given(Given), Sources(Given, Cuda, Unsaved),
        Words(Sources.tree(), Unsaved),
        Runner(Given, Cuda, Unsaved, Sources, Words) {}

  Expected<Results> lint(ArrayRef<std::string> Paths) {
    Expected<Selection> Chosen = selectJobs(Paths, Given, Sources);
    if (!Chosen)
      return Chosen.takeError();
    run(Chosen->Jobs);
    erase_if(Chosen->Included,
             [&](const Job &Unit) { return wasRead(Unit.File); });
    run(Chosen->Included);
    for (const std::string &Path : Paths)
      if (Error E = addLaunchersOf(canonicalPath(Path)))
        return E;

    Results Merged = mergeReports(Reports);
    for (auto &[Path, Why] : LinkFailures)
      if (std::ranges::count(Files, Path, &LintedFile::Path) == 0)
        Files.push_back(
            {.Path = Path,
             .Failure =
                 "it was read for its callers and definitions, and " + Why});
    erase_if(Chosen->Unread,
             [&](StringRef Path) { return wasRead(canonicalPath(Path)); });
    Merged.Files = std::move(Files);
    Merged.Unread = std::move(Chosen->Unread);
    if (Error E = configure(Merged))
      return E;
    return Merged;
  }

  Expected<std::string> moduleText(StringRef File) {
    if (Error E = readFile(File).takeError())
      return E;
    Expected<Job> Unit = Sources.jobFor(canonicalPath(File));
    return Unit ? Runner.printModule(*Unit) : Unit.takeError();
  }

private:
  bool wasRead(StringRef Source) const {
    return any_of(Files, [&](const LintedFile &File) {
      return is_contained(File.Sources, Source);
    });
  }

  void run(ArrayRef<Job> Jobs) {
    std::vector<UnitResult> Done = Runner.run(Jobs);
    for (auto [Unit, Result] : zip(Jobs, Done)) {
      LintedFile &File = Files.emplace_back(
          LintedFile{Unit.File, Unit.Flags, Result.Report.Sources,
                     Result.Parsed.MissingHeaders, Result.Report.Failure,
                     Result.Parsed.Errors});
      File.ErrorCount = Result.Parsed.ErrorCount;
      if (StringRef Why = File.Failure;
          Why.consume_front(displayPath(Unit.File) + ": "))
        File.Failure = Why.str();
      if (!File.ParseErrors.empty() && File.Failure.empty() &&
          losesAllLaunches(Unit.File, Result.Report.Launches))
        File.Failure = "none of its launches could be read";
      File.Remedies = Unit.Remedies;
      for (const auto &[Name, Taken] : Unit.Reads.Guessed)
        if (is_contained(File.Sources, Taken)) {
          File.GuessedHeaders.emplace(Name, Taken);
          for (LaunchRow &Row : Result.Report.Launches)
            Row.qualify(assuming("'" + Name + "' is " + displayPath(Taken)));
        }
      LinkFailures.merge(Result.LinkFailures);
      append_range(File.Flags.Macros, Result.Parsed.GuessedMacros);
      for (const LinkedUnit &Other : Result.Linked)
        File.Linked.push_back({Other.File, flagsOf(Other), Other.Sources});
      for (Finding &F : Result.Report.Findings)
        if (!isWithin(F.Where.File, Unit.Root) && !File.readerOf(F.Where.File))
          moveToLaunch(F);
      Reports.push_back(std::move(Result.Report));
    }
  }

  /// Only the probe compiles a linked unit, and finding its flags takes time.
  CompileFlags flagsOf(const LinkedUnit &Other) {
    if (!Given.PlanExperiments)
      return {};
    CompileFlags Flags =
        expectedToOptional(Sources.jobFor(Other.File)).value_or(Job()).Flags;
    append_range(Flags.Macros, Other.GuessedMacros);
    return Flags;
  }

  /// A named file's kernels are judged wherever the project launches them.
  Error addLaunchersOf(const std::string &Named) {
    const auto Own = std::ranges::find(Files, Named, &LintedFile::Path);
    if (Own == Files.end())
      return Error::success();
    std::map<std::string, Job> Launchers;
    for (const std::string &Kernel : Reports[Own - Files.begin()].Kernels)
      for (const Mention &Each :
           Words.mentionsOf(Kernel, Words.scopeOf(Named).Folder))
        if (Sources.tree().facts(Each.File).MayLaunch && !wasRead(Each.File) &&
            !(Each.MayDefineMain && Sources.tree().facts(Named).MayDefineMain))
          if (Error E =
                  Sources.jobFor(Each.File).moveInto(Launchers[Each.File]))
            return E;
    const size_t First = Reports.size();
    run(to_vector_of<Job, 0>(make_second_range(Launchers)));
    auto IsOthers = [&](const auto &Item) {
      return Item.KernelBody.File != Named;
    };
    for (size_t I = Reports.size(); I-- > First;) {
      erase_if(Reports[I].Findings, IsOthers);
      erase_if(Reports[I].Launches, IsOthers);
      if (Reports[I].Launches.empty()) {
        Reports.erase(Reports.begin() + I);
        Files.erase(Files.begin() + I);
      }
    }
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
  WordIndex Words;
  UnitRunner Runner;
  std::vector<FileReport> Reports;
  std::vector<LintedFile> Files;
  std::map<std::string, std::string> LinkFailures;
};

} // namespace

Expected<Results> lintPaths(ArrayRef<std::string> Paths, const Settings &Given,
                            const Overrides &Unsaved) {
  Expected<Toolkit> Cuda = findToolkit(Given.CudaPath);
  if (!Cuda)
    return Cuda.takeError();
  return Run(Given, *Cuda, Unsaved).lint(Paths);
}

Expected<std::string> moduleText(StringRef File, const Settings &Given) {
  Expected<Toolkit> Cuda = findToolkit(Given.CudaPath);
  if (!Cuda)
    return Cuda.takeError();
  return Run(Given, *Cuda, {}).moduleText(File);
}

} // namespace launchlint
