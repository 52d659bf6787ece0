#include "cli/Commands.h"

#include "report/Reports.h"
#include "run/LintPaths.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace launchlint {
namespace {

/// FILE or FILE:LINE. A file's own name may end in a colon and digits.
std::pair<StringRef, std::optional<int64_t>> splitPlace(StringRef Place) {
  const auto [File, Number] = Place.rsplit(':');
  uint32_t Line = 0;
  if (sys::fs::exists(Place) || Number.getAsInteger(10, Line))
    return {Place, std::nullopt};
  return {File, Line};
}

ExitStatus printModule(StringRef File, const Settings &Given) {
  Expected<std::string> Text = moduleText(File, Given);
  if (!Text)
    return fail(Text.takeError());
  outs() << *Text;
  return Clean;
}

} // namespace

ExitStatus inspectCommand(const Options &Given) {
  if (Given.Paths.size() != 1)
    return fail(createStringError(
        "name one place, as in 'launchlint inspect kernels.cu:42'"));
  if (Given.Output != Format::Text && Given.Output != Format::Json)
    return fail(createStringError("inspect writes only text or JSON"));
  const auto [File, Line] = splitPlace(Given.Paths.front());
  if (Given.PrintsIr)
    return printModule(File, Given.Lint);
  Settings Wider = Given.Lint;
  Wider.WithIncluders = true;
  Wider.Inspects = true;
  Expected<GatedResults> Run = lintThroughGate({File.str()}, Wider, Given.Gate);
  if (!Run)
    return fail(Run.takeError());

  const std::string Path = canonicalPath(File);
  auto Holds = [&](const Location &Where) {
    return isWithin(Where.File, Path) &&
           (!Line || (Where.Line <= *Line && *Line <= Where.EndLine));
  };
  erase_if(Run->Launches, [&](const LaunchRow &Row) {
    return !Holds(Row.Where) && !Holds(Row.Extent) && !Holds(Row.KernelBody);
  });
  erase_if(Run->Findings, [&](const Finding &F) {
    return none_of(Run->Launches, [&](const LaunchRow &Row) {
      return isAbout(F.Launch, Row);
    });
  });
  if (Given.Output == Format::Json)
    writeJson(*Run, outs());
  else
    writeInspection(*Run, outs());
  outs().flush();
  if (const ExitStatus Unread = reportUnread(*Run, Given); Unread != Clean)
    return Unread;
  if (Run->Launches.empty())
    return fail(createStringError("no launch and no launched kernel at " +
                                  Given.Paths.front()));
  if (!Wider.Given.empty() && all_of(Run->Launches, [](const LaunchRow &Row) {
        return Row.Runs.Finished + Row.Runs.Stopped == 0;
      })) {
    const std::string &Reason = Run->Launches.front().Runs.Reason;
    return fail(createStringError(
        "the launch was not run: " +
        (Reason.empty() ? "no call reaches it with these values" : Reason)));
  }
  return Clean;
}

} // namespace launchlint
