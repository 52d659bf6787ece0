#include "run/LintPaths.h"

#include "project/Selection.h"
#include "run/Merge.h"
#include "run/Scripts.h"
#include "run/UnitRunner.h"

#include "llvm/Support/Path.h"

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

void keepWhatConcerns(const std::set<std::string> &Named, FileReport &Report) {
  auto IsNamed = [&](const std::string &File) { return Named.contains(File); };
  erase_if(Report.Findings, [&](const Finding &F) {
    return !IsNamed(F.KernelBody.File) &&
           (!F.blamesLaunch() || none_of(F.CallerFiles, IsNamed));
  });
  erase_if(Report.Launches, [&](const LaunchRow &Row) {
    return !IsNamed(Row.KernelBody.File) &&
           none_of(Report.Findings,
                   [&](const Finding &F) { return isAbout(F.Launch, Row); }) &&
           none_of(Row.Contexts, [&](const CallingContext &Way) {
             return any_of(Way.Callers, [&](const Note &Each) {
               return IsNamed(Each.Where.File);
             });
           });
  });
}

class Run {
public:
  Run(const Settings &Given, const Toolkit &Cuda, Overrides Texts)
      : Given(Given), Unsaved(std::move(Texts)), Embedding(Unsaved),
        Sources(Given, Cuda, Unsaved), Words(Sources.tree(), Unsaved),
        Runner(Given, Cuda, Unsaved, Sources, Words) {}

  Expected<Results> lintPaths(ArrayRef<std::string> Paths) {
    return lint(selectJobs(Paths, Given, Sources), Paths);
  }

  Expected<Results> lintUnits(ArrayRef<std::string> Units) {
    return lint(selectUnits(Units, Given, Sources), {});
  }

  bool awaitsPyTorch(StringRef File) {
    const std::optional<Job> Unit = expectedToOptional(Sources.jobFor(File));
    return Unit && Runner.awaitsPyTorch(*Unit);
  }

  Expected<std::string> moduleText(StringRef File) {
    if (Error E = readFile(File).takeError())
      return E;
    const std::string Path = canonicalPath(File);
    std::string All;
    for (const std::string &Each : python::isScript(Path)
                                       ? Embedding.open(Path).Units
                                       : std::vector{Path}) {
      Expected<Job> Unit = Sources.jobFor(Each);
      Expected<std::string> Text =
          Unit ? Runner.printModule(*Unit) : Unit.takeError();
      if (!Text)
        return Text;
      All += (Unit->IsEmbedded ? Unsaved[Each] : "") + *Text;
    }
    return All;
  }

private:
  Expected<Results> lint(Expected<Selection> Chosen,
                         ArrayRef<std::string> Paths) {
    if (!Chosen)
      return Chosen.takeError();
    if (Error E = addScripts(Chosen->Scripts, Chosen->Jobs))
      return E;
    run(Chosen->Jobs, Given.OnFileDone != nullptr);
    erase_if(Chosen->Included,
             [&](const Job &Unit) { return wasRead(Unit.File); });
    run(Chosen->Included);
    if (Error E = addWhatConcerns(Paths))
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
    Merged.Warnings = Sources.warnings();
    if (Chosen->ExcludesAll)
      Merged.Warnings.push_back(displayPath(Chosen->ExcludesAll->Path) +
                                ": 'exclude' leaves no file to lint");
    return Merged;
  }

  /// What they do not follow gets a row at once.
  Error addScripts(ArrayRef<std::string> Paths, std::vector<Job> &Jobs) {
    std::vector<LintedFile> Opened;
    for (const std::string &Path : Paths) {
      if (const auto Text = expectedToOptional(readScript(Path, Unsaved));
          Text && !python::mayHoldCuda(*Text))
        continue;
      const Scripts::Opened Own = Embedding.open(Path);
      for (const std::string &Unit : Own.Units)
        if (Error E = Sources.jobFor(Unit).moveInto(Jobs.emplace_back()))
          return E;
      // A file that the script compiles may need the script's headers and
      // flags.
      erase_if(Jobs, [&](const Job &Unit) {
        return Own.Sources.contains(Unit.File);
      });
      Opened.push_back({.Path = Path,
                        .Sources = {Own.Sources.begin(), Own.Sources.end()},
                        .Failure = Own.Failure});
    }
    for (LintedFile &Script : Opened)
      if (std::vector<LaunchRow> Gaps = Embedding.gapsIn(Script.Path);
          !Gaps.empty() || !Script.Failure.empty()) {
        Files.push_back(std::move(Script));
        Reports.push_back({.Launches = std::move(Gaps)});
      }
    return Error::success();
  }

  /// The scripts that may read \p Named and launch its kernels.
  void findScriptsReading(const std::string &Named,
                          std::set<std::string> &Found) {
    const TextFacts &Own = Sources.tree().facts(Named);
    if (kindOf(Named) == FileKind::Other || !Own.MayDefineKernel ||
        Own.MayLaunch)
      return;
    for (const std::string &File :
         Sources.tree().filesBelow(projectRoot(Named)))
      if (python::isScript(File) && !wasRead(File) &&
          StringRef(expectedToOptional(readScript(File, Unsaved)).value_or(""))
              .contains(sys::path::stem(Named)))
        Found.insert(canonicalPath(File));
  }

  bool wasRead(StringRef Source) const {
    return any_of(Files, [&](const LintedFile &File) {
      return is_contained(File.Sources, Source);
    });
  }

  void run(ArrayRef<Job> Jobs, bool Announces = false) {
    Runner.run(Jobs, [&](const Job &Unit, UnitResult Result) {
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
          Result.Report.qualify(
              assuming("'" + Name + "' is " + displayPath(Taken)));
        }
      LinkFailures.merge(Result.LinkFailures);
      append_range(File.Flags.Macros, Result.Parsed.GuessedMacros);
      for (const LinkedUnit &Other : Result.Linked)
        File.Linked.push_back({Other.File, flagsOf(Other), Other.Sources});
      for (Finding &F : Result.Report.Findings)
        if (!isWithin(F.Where.File, Unit.Root) && !File.readerOf(F.Where.File))
          moveToLaunch(F);
      Embedding.relocate(File, Result.Report);
      Reports.push_back(std::move(Result.Report));
      if (Announces && &Unit != &Jobs.back())
        announce(File.Path, Reports.back());
    });
  }

  void announce(const std::string &File, const FileReport &Report) {
    Results Part = mergeReports(FileReport{.Findings = Report.Findings});
    // The end of the run will say what is wrong.
    if (!errorToBool(configure(Part)))
      Given.OnFileDone(File, std::move(Part.Findings));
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

  /// The other units that may launch the kernels of \p Named.
  void findLaunchersOf(const std::string &Named, std::set<std::string> &Units) {
    const auto Own = std::ranges::find(Files, Named, &LintedFile::Path);
    if (Own == Files.end())
      return;
    for (const std::string &Kernel : Reports[Own - Files.begin()].Kernels)
      for (const Mention &Each :
           Words.mentionsOf(Kernel, Words.scopeOf(Named).Folder))
        if (Sources.tree().facts(Each.File).MayLaunch &&
            !(Each.MayDefineMain && Sources.tree().facts(Named).MayDefineMain))
          Units.insert(Each.File);
  }

  /// The other units with a launcher that one of \p Named calls.
  Error findLaunchersCalledBy(const std::set<std::string> &Named,
                              std::set<std::string> &Units) {
    std::vector<Job> Callers;
    for (const std::string &File : Named) {
      if (kindOf(File) != FileKind::Cuda &&
          kindOf(File) != FileKind::HostSource)
        continue;
      Expected<Job> Unit = Sources.jobFor(File);
      if (!Unit)
        return Unit.takeError();
      Unit->For = Job::Launchers;
      if (!Unit->Config->excludes(File) && Words.sharesScopeWithLaunches(File))
        Callers.push_back(std::move(*Unit));
    }
    Runner.run(Callers, [&](const Job &Unit, const UnitResult &Result) {
      Units.insert(Result.Launchers.begin(), Result.Launchers.end());
      LinkFailures.insert(Result.LinkFailures.begin(),
                          Result.LinkFailures.end());
      if (!Result.Report.Failure.empty())
        LinkFailures.emplace(Unit.File, Result.Report.Failure);
    });
    return Error::success();
  }

  /// A named file's kernels are judged wherever the project launches them, and
  /// its calls wherever they lead to a launch.
  Error addWhatConcerns(ArrayRef<std::string> Paths) {
    std::set<std::string> Named, Units, Readers;
    for (const std::string &Path : Paths)
      if (const std::string File = canonicalPath(Path);
          Sources.tree().isFile(File)) {
        Named.insert(File);
        if (!python::isScript(File))
          findLaunchersOf(File, Units);
        findScriptsReading(File, Readers);
      }
    if (Given.FollowsCalls)
      if (Error E = findLaunchersCalledBy(Named, Units))
        return E;
    std::vector<Job> Jobs;
    for (const std::string &File : Units)
      if (!wasRead(File))
        if (Error E = Sources.jobFor(File).moveInto(Jobs.emplace_back()))
          return E;
    const size_t First = Reports.size();
    if (Error E = addScripts(std::vector(Readers.begin(), Readers.end()), Jobs))
      return E;
    run(Jobs);
    for (size_t I = Reports.size(); I-- > First;) {
      keepWhatConcerns(Named, Reports[I]);
      Files[I].IsReportedInPart = true;
      if (Reports[I].Launches.empty() && Files[I].Failure.empty()) {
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
  Overrides Unsaved;
  Scripts Embedding;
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
  return Run(Given, *Cuda, Unsaved).lintPaths(Paths);
}

Expected<Results> lintUnits(ArrayRef<std::string> Files, const Settings &Given,
                            const Overrides &Unsaved) {
  Expected<Toolkit> Cuda = findToolkit(Given.CudaPath);
  if (!Cuda)
    return Cuda.takeError();
  return Run(Given, *Cuda, Unsaved).lintUnits(Files);
}

bool awaitsPyTorch(StringRef File, const Settings &Given,
                   const Overrides &Unsaved) {
  const std::optional<Toolkit> Cuda =
      expectedToOptional(findToolkit(Given.CudaPath));
  return Cuda && Run(Given, *Cuda, Unsaved).awaitsPyTorch(File);
}

Expected<std::string> moduleText(StringRef File, const Settings &Given) {
  Expected<Toolkit> Cuda = findToolkit(Given.CudaPath);
  if (!Cuda)
    return Cuda.takeError();
  return Run(Given, *Cuda, {}).moduleText(File);
}

} // namespace launchlint
