#include "report/Reports.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {
namespace {

std::string placed(const Note &Each) {
  return formatv("{0} ({1}:{2})", Each.Message, displayPath(Each.Where.File),
                 Each.Where.Line);
}

void describeContext(const CallingContext &Known, StringRef Launched,
                     std::vector<std::string> &Lines) {
  SmallVector<std::string> Steps;
  for (const Note &Step : Known.Callers)
    Steps.push_back(placed(Step));
  Lines.push_back("from " + join(Steps, " > "));
  if (!Known.Kernel.empty() && Known.Kernel != Launched)
    Lines.push_back("  kernel: " + Known.Kernel);
  Lines.push_back("  grid: " + Known.Grid);
  Lines.push_back("  block: " + Known.Block);
  Lines.push_back("  dynamic shared bytes: " + Known.SharedBytes);
  for (const auto &[Lead, Facts] :
       {std::pair("buffer", &Known.Buffers),
        std::pair("assuming", &Known.Assumptions),
        std::pair("taken for granted, and worth an assertion:",
                  &Known.Evident)})
    for (const Note &Fact : *Facts)
      Lines.push_back(
          formatv("  {0} {1}", Lead,
                  Fact.Where.File.empty() ? Fact.Message : placed(Fact)));
}

} // namespace

std::vector<std::string> describeLaunch(const LaunchRow &Row) {
  std::vector<std::string> Lines{formatv(
      "launch{0}: {1}{2}", Row.Kernel.empty() ? "" : " of " + Row.Kernel,
      nameOf(Row.Status), Row.Reason.empty() ? "" : " (" + Row.Reason + ")")};
  if (!Row.KernelBody.File.empty())
    Lines.push_back(formatv("kernel at {0}:{1}",
                            displayPath(Row.KernelBody.File),
                            Row.KernelBody.Line));
  for (const CallingContext &Known : Row.Contexts) {
    describeContext(Known, Row.Kernel, Lines);
    // The row's warps and occupancy are those of its first context.
    if (&Known == &Row.Contexts.front() && Row.Shape.size() > 2)
      for (const std::string &Line : drop_begin(Row.Shape, 2))
        Lines.push_back("  " + Line);
  }
  if (const RunTally &Runs = Row.Runs; Runs.Finished + Runs.Stopped > 0)
    Lines.push_back(formatv("simulated runs: {0} finished, {1} stopped{2}",
                            Runs.Finished, Runs.Stopped,
                            Runs.Stopped == 0 ? "" : " (" + Runs.Reason + ")"));
  Lines.push_back("obligations: " +
                  tally([&](Verdict Each) { return Row.count(Each); }));
  return Lines;
}

void writeInspection(const Results &Run, raw_ostream &Out) {
  for (const LaunchRow &Row : Run.Launches) {
    Out << formatv("{0}:{1}: {2}\n", displayPath(Row.Where.File),
                   Row.Where.Line, join(describeLaunch(Row), "\n  "));
    for (const Outcome &Each : Row.Outcomes)
      Out << formatv("    {0}: {1} (line {2}){3}{4}\n", nameOf(Each.Result),
                     Each.Claim, Each.Line, Each.Detail.empty() ? "" : ": ",
                     Each.Detail);
    for (const Finding &F : Run.Findings)
      if (isAbout(F.Launch, Row)) {
        Out << formatv("  {0}: {1} [{2}]\n", nameOf(F.Level), F.Message,
                       F.Check);
        if (F.Witness.get("simulated"))
          for (const Note &Each : F.Notes)
            Out << formatv("    line {0}: {1}\n", Each.Where.Line,
                           Each.Message);
      }
  }
}

} // namespace launchlint
