#include "cli/Options.h"

#include "support/Command.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace launchlint {
namespace {

constexpr StringRef Commands[] = {"explain", "inspect", "lsp", "probe"};

constexpr const char *Overview = R"(finds faults in CUDA kernel launches

  launchlint [options] PATH... [-- compiler flags]   lint files or folders
  launchlint probe [options] PATH...                 test findings on a GPU
  launchlint probe [options] PATH... --run COMMAND...   and watch a program
  launchlint inspect [options] FILE[:LINE]           show what is known of launches
  launchlint explain CHECK                           print a check's page
  launchlint lsp [options]                           serve an editor

Compiler flags may be spelled for nvcc or for Clang. Lasting settings go in
.launchlint.yaml. Exit status: 0 clean or only remarks, 1 errors or warnings,
2 the tool could not do its job.
)";

const cl::cat Listed(optionCategory());

cl::list<std::string> Paths(cl::Positional, cl::desc("PATH..."), Listed);
cl::opt<std::string>
    Checks("checks", cl::value_desc("globs"), Listed,
           cl::desc("Checks to add or remove, as in -*,cuda-block-limit"));
cl::opt<std::string>
    WarningsAsErrors("warnings-as-errors", cl::value_desc("globs"), Listed,
                     cl::desc("Report these checks' findings as errors"));
cl::opt<bool> ListChecks("list-checks", Listed,
                         cl::desc("List the checks and whether each is on"));
cl::opt<bool> Strict("strict", Listed,
                     cl::desc("Also report unstated preconditions, and faults "
                              "at empty or huge inputs"));
cl::opt<std::string>
    Arch("arch", cl::value_desc("sm_NN"), Listed,
         cl::desc("The GPU (default: the compile command's, or sm_90)"));
cl::opt<std::string>
    CudaPath("cuda-path", cl::value_desc("folder"), Listed,
             cl::desc("The CUDA toolkit, or 'none' for built-in declarations"));
cl::opt<std::string> BuildPath("p", cl::value_desc("folder"), Listed,
                               cl::desc("Where compile_commands.json is"));
cl::list<std::string> ExtraArgs("extra-arg", cl::value_desc("flag"), Listed,
                                cl::desc("One more compiler flag"));
cl::opt<bool> WithIncluders(
    "with-includers", Listed,
    cl::desc("Lint a named header through the files that include it"));
cl::opt<unsigned> Jobs("j", cl::Prefix, cl::value_desc("N"), Listed,
                       cl::desc("Files at a time (default: one per core)"));
cl::opt<unsigned> Timeout("timeout", cl::init(Settings().SecondsPerFile),
                          cl::value_desc("seconds"), Listed,
                          cl::desc("Last guard for one file (default: 1200)"));
cl::opt<std::string> Shard("shard", cl::init("1/1"), cl::value_desc("I/N"),
                           Listed, cl::desc("Lint part I of N of the files"));
cl::opt<bool> NoCache("no-cache", Listed,
                      cl::desc("Neither read nor write the cache"));

cl::opt<Gap> FailOn(
    "fail-on", cl::desc("Exit with 2 at this level or worse"), Listed,
    cl::values(clEnumValN(Gap::Skipped, "skipped", "a launch was not read"),
               clEnumValN(Gap::Partial, "partial", "a launch was read in part"),
               clEnumValN(Gap::Unknown, "unknown",
                          "an obligation was not decided"),
               clEnumValN(Gap::Assumed, "assumed",
                          "an obligation rests on an assumption")));
cl::opt<bool> Statistics(
    "statistics", Listed,
    cl::desc("Print only counts: findings by check, gaps by reason"));
cl::opt<bool> NoFold("no-fold", Listed,
                     cl::desc("Show each of many like findings in full"));
cl::opt<bool> NoBaseline("no-baseline", Listed,
                         cl::desc("Ignore the configuration's baseline"));
cl::opt<std::string> Baseline("baseline", cl::value_desc("file"), Listed,
                              cl::desc("Leave out the findings in this file"));
cl::opt<std::string>
    WriteBaseline("write-baseline", cl::value_desc("file"), Listed,
                  cl::desc("Accept the present findings into this file"));
cl::opt<std::string>
    Diff("diff", cl::value_desc("revision"), Listed,
         cl::desc("Only findings that this revision does not have"));
cl::opt<bool> UnusedNoLint("unused-nolint", Listed,
                           cl::desc("Warn of NOLINT(cuda-...) with no effect"));
cl::opt<Format> Output(
    "format", cl::desc("The report's format"), Listed,
    cl::values(clEnumValN(Format::Text, "text", "as a compiler's (default)"),
               clEnumValN(Format::Concise, "concise", "one line a finding"),
               clEnumValN(Format::Json, "json", "findings and launches"),
               clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0"),
               clEnumValN(Format::GitHub, "github", "Actions annotations"),
               clEnumValN(Format::GitLab, "gitlab", "a code quality report"),
               clEnumValN(Format::Html, "html", "one page, with pictures")));
cl::opt<bool> UseColour("use-color", Listed,
                        cl::desc("Colour the report (default: on a terminal)"));
cl::opt<bool> Quiet("quiet", Listed, cl::desc("No progress and no summary"));
cl::opt<bool>
    Verbose("verbose", Listed,
            cl::desc("List parse errors and every launch not fully read"));

cl::opt<bool>
    PrintsIr("ir", Listed,
             cl::desc("inspect: print the file as the analysis reads it"));

cl::list<std::string>
    With("with", Listed, cl::CommaSeparated, cl::value_desc("name=number"),
         cl::desc("inspect: run the launch with these values"));

cl::opt<bool> Sweep("sweep", Listed,
                    cl::desc("probe: time each launch with other block sizes"));
cl::opt<bool> DryRun("dry-run", Listed,
                     cl::desc("With --fix, print the diff and change nothing. "
                              "probe: show the experiments; needs no GPU"));
cl::opt<unsigned>
    TrialTimeout("probe-timeout", cl::init(ProbeSettings().SecondsPerTrial),
                 cl::value_desc("seconds"), Listed,
                 cl::desc("probe: limit for one run on the GPU (default: 20)"));

/// \p Watch is `--run` with the words after it, or empty.
Error readProbe(ArrayRef<const char *> Watch, Options &Parsed) {
  if (Parsed.Command != "probe" &&
      (!Watch.empty() || Sweep || TrialTimeout.getNumOccurrences() > 0))
    return createStringError("--run, --sweep and --probe-timeout "
                             "belong to 'launchlint probe'");
  if (Watch.size() == 1)
    return createStringError("--run needs a command");
  if (DryRun && (!Watch.empty() || Sweep))
    return createStringError("--dry-run excludes --run and --sweep");
  if (TrialTimeout == 0)
    return createStringError("--probe-timeout must be at least 1");
  Parsed.Probe = {{}, Sweep, DryRun, TrialTimeout};
  if (!Watch.empty())
    append_range(Parsed.Probe.Program, Watch.drop_front());
  return Error::success();
}

Error readShard(Settings &Lint) {
  auto [Part, Count] = StringRef(Shard).split('/');
  if (Part.getAsInteger(10, Lint.Shard) ||
      Count.getAsInteger(10, Lint.ShardCount) || Lint.Shard < 1 ||
      Lint.Shard > Lint.ShardCount)
    return createStringError("--shard takes I/N with I from 1 to N, not '" +
                             Shard + "'");
  --Lint.Shard;
  return Error::success();
}

} // namespace

Expected<Options> parseOptions(ArrayRef<const char *> Args) {
  Options Parsed;
  const ArrayRef<const char *> Watch =
      Args.drop_until([](StringRef Arg) { return Arg == "--run"; });
  Args = Args.drop_back(Watch.size());
  const auto *Dashes = find(Args, StringRef("--"));
  std::vector<const char *> Own(Args.begin(), Dashes);
  cl::HideUnrelatedOptions(optionCategory());
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "launchlint " LAUNCHLINT_VERSION " (Clang " LLVM_VERSION_STRING
           ")\n";
  });
  if (!cl::ParseCommandLineOptions(Own.size(), Own.data(), Overview, &errs()))
    return createStringError("bad command line");

  Parsed.Paths = Paths;
  // After an option, the word may just as well be a folder.
  if (!Paths.empty() && is_contained(Commands, Paths.front()) &&
      (Paths.front() == Own[1] || !sys::fs::exists(Paths.front()))) {
    Parsed.Command = Paths.front();
    Parsed.Paths.erase(Parsed.Paths.begin());
  }
  Parsed.Lint = {.Checks = Checks,
                 .WarningsAsErrors = WarningsAsErrors,
                 .Strict = Strict,
                 .Arch = Arch,
                 .CudaPath = CudaPath,
                 .BuildPath = BuildPath,
                 .ExtraArgs = ExtraArgs,
                 .WithIncluders = WithIncluders,
                 .UseCache = !NoCache,
                 .ShowProgress = !Quiet && errs().is_displayed(),
                 .Jobs = Jobs,
                 .SecondsPerFile = Timeout};
  if (Dashes != Args.end())
    append_range(Parsed.Lint.ExtraArgs, make_range(Dashes + 1, Args.end()));
  Parsed.Gate = {Baseline, WriteBaseline, Diff, UnusedNoLint, NoBaseline};
  Parsed.Output = Output;
  Parsed.Colour =
      UseColour.getNumOccurrences() > 0
          ? UseColour
          : outs().has_colors() && !sys::Process::GetEnv("NO_COLOR");
  Parsed.Quiet = Quiet;
  Parsed.Verbose = Verbose;
  Parsed.ListChecks = ListChecks;
  Parsed.FailOn = FailOn;
  Parsed.Statistics = Statistics;
  Parsed.Folds = !NoFold && !Verbose;
  Parsed.PrintsIr = PrintsIr;
  Parsed.DryRun = DryRun;
  if (PrintsIr && Parsed.Command != "inspect")
    return createStringError("--ir belongs to 'launchlint inspect'");
  for (const StringRef Each : With) {
    const auto [Name, Number] = Each.rsplit('=');
    if (Parsed.Command != "inspect")
      return createStringError("--with belongs to 'launchlint inspect'");
    if (Name.trim().empty() ||
        Number.trim().getAsInteger(0, Parsed.Lint.Given[Name.trim().str()]))
      return createStringError("--with takes names and whole numbers, as in "
                               "'rows=7,cols=33', not '" +
                               Each + "'");
  }
  if (Error E = readProbe(Watch, Parsed))
    return E;
  if (Error E = readShard(Parsed.Lint))
    return E;
  return Parsed;
}

} // namespace launchlint
