#include "html/Html.h"

#include "html/Pictures.h"
#include "report/Reports.h"
#include "support/IndexedText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {
namespace {

constexpr int64_t ContextLines = 2, MostMarkedLines = 6;

constexpr const char *Head = R"(<!doctype html>
<html lang=en><meta charset=utf-8>
<meta name=viewport content="width=device-width,initial-scale=1">
<title>launchlint report</title>
)";

constexpr const char *Filters = R"(<h2>Findings</h2>
<div id=filters hidden>
<label>Severity <select name=severity><option value="">all</select></label>
<label>Check <select name=check><option value="">all</select></label>
<label>File <select name=file><option value="">all</select></label>
<output></output></div>
)";

std::string asset(StringRef Name) {
  return expectedToOptional(readFile(resourcePath("page/" + Name.str())))
      .value_or("");
}

std::string place(const Location &Where) {
  return formatv("<code>{0}:{1}</code>", escaped(displayPath(Where.File)),
                 Where.Line);
}

std::string tag(StringRef Word) {
  return formatv("<span class=\"tag {0}\">{0}</span>", escaped(Word));
}

class PageWriter {
public:
  explicit PageWriter(raw_ostream &Out) : Out(Out) {}

  void write(const Results &Run, const Outline &Order) {
    Out << Head << "<style>\n"
        << asset("report.css") << "</style>\n<h1>launchlint report</h1>\n";
    overview(Run);
    Out << Filters;
    for (const Finding *F : Order.Faults)
      finding(*F);
    for (const Habit &Usual : Order.Habits)
      habit(Usual);
    for (const Finding *F : Order.Remarks)
      finding(*F);
    Out << "<h2>Launches</h2>\n"
           "<table><tr><th>Where<th>Kernel<th>Status<th>Details\n";
    for (const LaunchRow &Row : Run.Launches)
      launch(Row);
    Out << "</table>\n<script>\n"
        << asset("report.js") << "</script>\n</html>\n";
  }

private:
  void overview(const Results &Run) {
    auto Findings = [&](Severity Level) {
      return std::ranges::count(Run.Findings, Level, &Finding::Level);
    };
    auto Launches = [&](Coverage Status) {
      return std::ranges::count(Run.Launches, Status, &LaunchRow::Status);
    };
    Out << formatv(
        "<p>Errors: {0}. Warnings: {1}. Remarks: {2}. Files: {3}.</p>\n"
        "<p>Launches: {4} analysed, {5} partial, {6} skipped. "
        "Obligations: {7}.</p>\n",
        Findings(Severity::Error), Findings(Severity::Warning),
        Findings(Severity::Remark), Run.Files.size(),
        Launches(Coverage::Analysed), Launches(Coverage::Partial),
        Launches(Coverage::Skipped),
        tally([&](Verdict Each) { return Run.count(Each); }));
    for (const LintedFile &File : Run.Files)
      if (!File.Failure.empty())
        Out << formatv("<p>{0} <code>{1}</code>: {2}</p>\n", tag("error"),
                       escaped(displayPath(File.Path)), escaped(File.Failure));
    std::map<std::pair<Severity, StringRef>, size_t> ByCheck;
    for (const Finding &F : Run.Findings)
      ++ByCheck[{F.Level, F.Check}];
    Out << "<table id=overview>\n";
    for (const auto &[Kind, Count] : ByCheck)
      Out << formatv("<tr><td>{0} {1}<td class=count>{2}\n",
                     tag(nameOf(Kind.first)), escaped(Kind.second), Count);
    Out << "</table>\n";
    reasons("Why launches were not fully read", countGapsByReason(Run));
    reasons("Why obligations are unknown", countUnknownsByReason(Run));
  }

  void reasons(StringRef Title, const Counts &Rows) {
    if (Rows.empty())
      return;
    Out << "<details><summary>" << Title << "</summary><table>\n";
    for (const auto &[Reason, Count] : Rows)
      Out << formatv("<tr><td>{0}<td class=count>{1}\n", escaped(Reason),
                     Count);
    Out << "</table></details>\n";
  }

  void habit(const Habit &Usual) {
    Out << formatv(
        "<details class=habit><summary>{0} <b>{1}</b><br>{2}</summary>\n",
        tag(nameOf(Usual.Findings.front()->Level)), escaped(Usual.Summary),
        escaped(Usual.Remedy));
    for (const Finding *F : Usual.Findings)
      finding(*F);
    Out << "</details>\n";
  }

  void finding(const Finding &F) {
    Out << formatv("<article data-severity={0} data-check=\"{1}\" "
                   "data-file=\"{2}\">",
                   nameOf(F.Level), escaped(F.Check),
                   escaped(displayPath(F.Where.File)))
        << formatv("{0} {1} <small>{2}, {3}</small>\n<h3>{4}</h3>\n",
                   tag(nameOf(F.Level)), place(F.Where), escaped(F.Check),
                   nameOf(F.Sureness), escaped(F.Message));
    excerpt(F.Where);
    Out << "<ul>";
    auto Item = [&](const Location &Where, StringRef Kind, StringRef Message) {
      Out << "<li>" << (Where.File.empty() ? "" : place(Where) + " ") << Kind
          << escaped(Message) << '\n';
    };
    for (const Note &N : F.Notes)
      Item(N.Where, "", N.Message);
    for (const Fix &Change : F.Fixes)
      Item(Change.Where, "<b>Fix:</b> ", Change.Message);
    Out << "</ul>\n";
    drawWitness(F, Out);
    details("Witness", F.Witness);
    if (F.Probe)
      verdict(*F.Probe);
    Out << "</article>\n";
  }

  void verdict(const json::Object &Probe) {
    auto Text = [&](StringRef Key) {
      return Probe.getString(Key).value_or("");
    };
    Out << formatv("<div class=probe><p>{0} on {1}: {2}</p>\n",
                   tag(Text("verdict")), escaped(Text("device")),
                   escaped(Text("summary")));
    if (!Text("control").empty())
      Out << "<p><b>Control:</b> " << escaped(Text("control")) << "</p>\n";
    if (const json::Object *Evidence = Probe.getObject("evidence")) {
      drawTiming(*Evidence, Out);
      details("Evidence", *Evidence);
    }
    Out << "</div>\n";
  }

  void details(StringRef Title, const json::Object &Facts) {
    if (!Facts.empty())
      Out << formatv(
          "<details><summary>{0}</summary><pre>{1}</pre></details>\n", Title,
          escaped(formatv("{0:2}", json::Value(json::Object(Facts))).str()));
  }

  void launch(const LaunchRow &Row) {
    std::vector<std::string> Lines = Row.Shape;
    Lines.push_back("obligations: " +
                    tally([&](Verdict Each) { return Row.count(Each); }));
    if (!Row.Reason.empty())
      Lines.push_back(Row.Reason);
    if (Row.Probe)
      for (const json::Value &Line : *Row.Probe->getArray("summary"))
        Lines.emplace_back(*Line.getAsString());
    const std::string Start =
        formatv("<tr data-file=\"{0}\">", escaped(displayPath(Row.Where.File)));
    Out << Start
        << formatv("<td>{0}<td><code>{1}</code><td>{2}<td><small>{3}</small>\n",
                   place(Row.Where), escaped(Row.Kernel), nameOf(Row.Status),
                   join(map_range(Lines, escaped), "<br>"));
    if (Row.Probe && Row.Probe->get("sweep")) {
      Out << Start << "<td colspan=4>";
      drawSweep(*Row.Probe, Out);
    }
  }

  void excerpt(const Location &Where) {
    const IndexedText &Source = Texts[Where.File];
    const int64_t Last = std::min<int64_t>(
        std::min(Where.EndLine, Where.Line + MostMarkedLines) + ContextLines,
        Source.lineCount());
    Out << "<pre>";
    for (int64_t Number = std::max<int64_t>(Where.Line - ContextLines, 1);
         Number <= Last; ++Number) {
      const StringRef Line = Source.line(Number).rtrim();
      Out << formatv("<i>{0,4}  </i>", Number);
      if (Number < Where.Line || Number > Where.EndLine) {
        Out << escaped(Line) << '\n';
        continue;
      }
      const size_t Begin = Number == Where.Line ? Where.Column - 1 : 0;
      const size_t End =
          Number == Where.EndLine ? Where.EndColumn - 1 : Line.size();
      Out << formatv(
          "{0}<mark>{1}</mark>{2}\n", escaped(Line.take_front(Begin)),
          escaped(Line.slice(Begin, End)), escaped(Line.substr(End)));
    }
    Out << "</pre>\n";
  }

  raw_ostream &Out;
  TextCache Texts;
};

} // namespace

void writeHtml(const Results &Run, const Outline &Order, raw_ostream &Out) {
  PageWriter(Out).write(Run, Order);
}

} // namespace launchlint
