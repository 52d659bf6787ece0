#include "cli/Commands.h"

#include "cli/Fix.h"
#include "gate/Formats.h"
#include "html/Html.h"
#include "report/Reports.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchlint {
namespace {

/// Those that decide which files are linted, and how they are read.
std::vector<std::string> argumentsToRepeat(const Options &Given) {
  std::vector<std::string> Words;
  for (const auto &[Option, Value] : {std::pair("-p=", Given.Lint.BuildPath),
                                      {"--arch=", Given.Lint.Arch},
                                      {"--cuda-path=", Given.Lint.CudaPath},
                                      {"--baseline=", Given.Gate.Baseline},
                                      {"--diff=", Given.Gate.Diff}})
    if (!Value.empty())
      Words.push_back(Option + Value);
  if (Given.Lint.WithIncluders)
    Words.emplace_back("--with-includers");
  append_range(Words, Given.Paths);
  if (!Given.Lint.ExtraArgs.empty())
    Words.emplace_back("--");
  append_range(Words, Given.Lint.ExtraArgs);
  return Words;
}

Error writeReport(const Results &Run, const Options &Given, TextReport &Text) {
  const Outline Order =
      outlineOf(Run, Given.Folds && Given.Output != Format::Concise,
                argumentsToRepeat(Given));
  switch (Given.Output) {
  case Format::Text:
    if (!Given.Statistics)
      Text.writeRest(Run, Order);
    break;
  case Format::Concise:
    writeConcise(Order, outs());
    break;
  case Format::Json:
    writeJson(Run, outs());
    break;
  case Format::Sarif:
    writeSarif(Run, outs());
    break;
  case Format::GitHub:
    writeGitHub(Run, Order, outs());
    return appendJobSummary(Run, Order);
  case Format::GitLab:
    writeGitLab(Run, outs());
    break;
  case Format::Html:
    writeHtml(Run, Order, outs());
    break;
  }
  return Error::success();
}

/// A gate that passes says so in one line, after what it could not read. With
/// a baseline or a revision, the team has seen that list before.
void writeSummary(const GatedResults &Run, const Options &Given, bool Passes) {
  std::string Gaps;
  raw_string_ostream GapLines(Gaps);
  writeGaps(Run, Given.Verbose, GapLines);
  std::vector<std::string> Parts = Run.HeldBack;
  if (!Run.Launches.empty())
    Parts.push_back(describeObligations(Run));
  errs() << Run.Account;
  if (!Passes) {
    Parts.push_back(describeTotals(Run));
    errs() << Gaps << join(Parts, "\n") << '\n';
    return;
  }
  Parts.insert(Parts.begin(), describeTotals(Run));
  if (Run.IsCompared && !Given.Verbose && !Gaps.empty())
    Parts.emplace_back("not all was read; --verbose says what");
  else
    errs() << Gaps;
  errs() << join(Parts, "; ") << '\n';
}

} // namespace

ExitStatus reportUnread(const Results &Run, const Options &Given) {
  ExitStatus Status = Clean;
  for (const LintedFile &File : Run.Files)
    if (!File.Failure.empty())
      Status =
          fail(createStringError(displayPath(File.Path) + ": " + File.Failure));
  size_t Met = 0, Skipped = 0, Partial = 0, Unknown = 0, Assumed = 0;
  for (const LaunchRow &Row : Run.Launches) {
    // No flag could bring that one back.
    if (Row.Inactive == "#if 0")
      continue;
    ++Met;
    Skipped += Row.Status == Coverage::Skipped;
    Partial += Row.Status == Coverage::Partial;
    Unknown += Row.count(Verdict::Unknown);
    Assumed += Row.count(Verdict::Assumed);
  }
  if (Status == Clean && Met > 0 && Skipped == Met)
    return fail(createStringError("none of the launches could be read"));
  if (Given.FailOn >= Gap::Skipped && Skipped > 0)
    return fail(createStringError("launches were skipped"));
  if (Given.FailOn >= Gap::Partial && Partial > 0)
    return fail(createStringError("launches were read only in part"));
  if (Given.FailOn >= Gap::Unknown && Unknown > 0)
    return fail(createStringError(
        "obligations were not decided; 'launchlint inspect FILE' lists them"));
  if (Given.FailOn >= Gap::Assumed && Assumed > 0)
    return fail(createStringError("obligations rest on assumptions; "
                                  "'launchlint inspect FILE' names them"));
  return Status;
}

ExitStatus lintCommand(const Options &Given) {
  if (Given.Paths.empty())
    return fail(createStringError(
        "name a file or folder, as in 'launchlint .'; --help has more"));
  auto Probe = [&] {
    return probePaths(Given.Paths, Given.Lint, Given.Gate, Given.Probe);
  };
  outs().enable_colors(Given.Colour);
  TextReport Text(Given.Folds, outs());
  Options Streaming = Given;
  if (Given.Output == Format::Text && !Given.Statistics)
    Streaming.Gate.OnSettled = std::bind_front(&TextReport::writeEarly, &Text);
  Expected<GatedResults> Run = Given.Command == "probe"
                                   ? lintAndFix(Given, Probe)
                                   : lintAndFix(Streaming);
  if (!Run)
    return fail(Run.takeError());
  if (!printsDiff(Given))
    if (Error E = writeReport(*Run, Given, Text))
      return fail(std::move(E));
  if (Given.Statistics)
    writeStatistics(*Run, Given.Output == Format::Text && !printsDiff(Given)
                              ? outs()
                              : errs());
  outs().flush();
  for (const std::string &Warning : Run->Warnings)
    errs() << "launchlint: warning: " << Warning << '\n';
  const ExitStatus Unread = reportUnread(*Run, Given);
  const bool Faulty = any_of(Run->Findings, [](const Finding &F) {
    return F.Level != Severity::Remark;
  });
  const ExitStatus Status = std::max(Unread, Faulty ? HasFindings : Clean);
  if (!Given.Quiet)
    writeSummary(*Run, Given, Status == Clean);
  return Status;
}

} // namespace launchlint
