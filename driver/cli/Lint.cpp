#include "cli/Commands.h"

#include "cli/Fix.h"
#include "gate/Formats.h"
#include "html/Html.h"
#include "report/Reports.h"

using namespace llvm;

namespace launchlint {
namespace {

void writeReport(const Results &Run, const Options &Given) {
  switch (Given.Output) {
  case Format::Text:
    outs().enable_colors(Given.Colour);
    writeText(Run, Given.Folds, outs());
    break;
  case Format::Json:
    writeJson(Run, outs());
    break;
  case Format::Sarif:
    writeSarif(Run, outs());
    break;
  case Format::GitHub:
    writeGitHub(Run, outs());
    break;
  case Format::GitLab:
    writeGitLab(Run, outs());
    break;
  case Format::Html:
    writeHtml(Run, outs());
    break;
  }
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
  Expected<GatedResults> Run =
      Given.Command == "probe" ? lintAndFix(Given, Probe) : lintAndFix(Given);
  if (!Run)
    return fail(Run.takeError());
  if (!printsDiff(Given))
    writeReport(*Run, Given);
  if (Given.Statistics)
    writeStatistics(*Run, Given.Output == Format::Text && !printsDiff(Given)
                              ? outs()
                              : errs());
  outs().flush();
  for (const std::string &Warning : Run->Warnings)
    errs() << "launchlint: warning: " << Warning << '\n';
  const ExitStatus Unread = reportUnread(*Run, Given);
  if (!Given.Quiet)
    writeSummary(*Run, Given.Verbose, errs() << Run->Account);
  const bool Faulty = any_of(Run->Findings, [](const Finding &F) {
    return F.Level != Severity::Remark;
  });
  return std::max(Unread, Faulty ? HasFindings : Clean);
}

} // namespace launchlint
