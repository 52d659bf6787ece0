#include "cli/Commands.h"

#include "cli/Fix.h"
#include "gate/Formats.h"
#include "probe/Html.h"
#include "report/Reports.h"

using namespace llvm;

namespace launchlint {
namespace {

void writeReport(const Results &Run, const Options &Given) {
  switch (Given.Output) {
  case Format::Text:
    outs().enable_colors(Given.Colour);
    writeText(Run, outs());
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
  outs().flush();
}

} // namespace

ExitStatus reportUnread(const Results &Run, const Options &Given) {
  ExitStatus Status = Clean;
  for (const LintedFile &File : Run.Files)
    if (!File.Failure.empty())
      Status =
          fail(createStringError(displayPath(File.Path) + ": " + File.Failure));
  if (Given.FailOnSkipped && any_of(Run.Launches, [](const LaunchRow &Row) {
        // No flag could bring that one back.
        return Row.Status == Coverage::Skipped && Row.Inactive != "#if 0";
      }))
    Status = fail(createStringError("launches were skipped"));
  return Status;
}

ExitStatus lintCommand(const Options &Given) {
  if (Given.Paths.empty())
    return fail(createStringError(
        "name a file or folder, as in 'launchlint .'; --help has more"));
  auto Probe = [&] {
    return probePaths(Given.Paths, Given.Lint, Given.Gate, Given.Probe);
  };
  Expected<GatedResults> Run = lintAndFix(
      [&] { return lintThroughGate(Given.Paths, Given.Lint, Given.Gate); },
      Given.Command == "probe" ? Linting(Probe) : Linting());
  if (!Run)
    return fail(Run.takeError());
  writeReport(*Run, Given);
  const ExitStatus Unread = reportUnread(*Run, Given);
  if (!Given.Quiet)
    writeSummary(*Run, Given.Verbose, errs() << Run->Account);
  const bool Faulty = any_of(Run->Findings, [](const Finding &F) {
    return F.Level != Severity::Remark;
  });
  return std::max(Unread, Faulty ? HasFindings : Clean);
}

} // namespace launchlint
