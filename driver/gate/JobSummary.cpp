// The page of a GitHub Actions job, which has room for all that its annotations
// leave out. It is HTML without blank lines, so no text is read as Markdown.
#include "gate/Formats.h"
#include "report/Reports.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace launchlint {
namespace {

/// GitHub drops a summary of more than 1 MiB.
constexpr size_t MostBytes = 900'000;

std::string text(StringRef Bytes) {
  std::string Html;
  raw_string_ostream Out(Html);
  printHTMLEscaped(asUtf8(Bytes), Out);
  std::ranges::replace_if(
      Html, [](char C) { return C == '\n' || C == '\r'; }, ' ');
  return Html;
}

void addTable(ArrayRef<const Finding *> Findings, std::string &Page) {
  Page += "<table>\n";
  for (; !Findings.empty() && Page.size() < MostBytes;
       Findings = Findings.drop_front()) {
    const Finding &F = *Findings.front();
    Page += formatv("<tr><td>{0}</td><td><code>{1}:{2}</code></td><td>{3}</td>"
                    "<td>{4}</td></tr>\n",
                    nameOf(F.Level), text(checkoutPath(F.Where.File)),
                    F.Where.Line, text(F.Message), F.Check);
  }
  Page += "</table>\n";
  if (!Findings.empty())
    Page += formatv("<p>There is no room for {0} more.</p>\n", Findings.size());
}

std::string jobSummary(const Results &Run, const Outline &Order) {
  std::string Page =
      "<h2>launchlint</h2>\n<p>" + text(describeTotals(Run)) + "</p>\n";
  for (const LintedFile &Unit : Run.Files)
    if (!Unit.Failure.empty())
      Page += formatv("<p><code>{0}</code> was not linted: {1}</p>\n",
                      text(checkoutPath(Unit.Path)), text(Unit.Failure));
  if (!Order.Faults.empty())
    addTable(Order.Faults, Page);
  auto AddFolded = [&](StringRef Title, StringRef Remedy,
                       ArrayRef<const Finding *> Findings) {
    Page += "<details><summary>" + text(Title) +
            (Remedy.empty() ? "" : "; " + text(Remedy)) + "</summary>\n";
    addTable(Findings, Page);
    Page += "</details>\n";
  };
  for (const Habit &Usual : Order.Habits)
    AddFolded(Usual.Summary, Usual.Remedy, Usual.Findings);
  if (!Order.Remarks.empty())
    AddFolded("Remarks", "", Order.Remarks);
  return "\n" + Page + "\n";
}

} // namespace

Error appendJobSummary(const Results &Run, const Outline &Order) {
  const std::string Path =
      sys::Process::GetEnv("GITHUB_STEP_SUMMARY").value_or("");
  if (Path.empty())
    return Error::success();
  std::error_code Failure;
  raw_fd_ostream Out(Path, Failure, sys::fs::OF_Append);
  if (!Failure) {
    Out << jobSummary(Run, Order);
    Out.close();
    Failure = Out.error();
    Out.clear_error();
  }
  return Failure ? createFileError(Path, Failure) : Error::success();
}

} // namespace launchlint
