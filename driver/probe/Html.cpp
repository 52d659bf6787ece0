#include "probe/Html.h"

#include "probe/Pictures.h"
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
<style>
:root { color-scheme: light dark; --line: #8884; --shade: #8881;
  --bad: #e5484d; --good: #30a46c; --busy: #5b9cf5; --warn: #d98a00 }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 980px;
  margin: 24px auto; padding: 0 16px; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 24px } h3 { margin: 6px 0; font-size: 16px }
p, ul { margin: 6px 0 }
article { border: 1px solid var(--line); border-radius: 8px; margin: 14px 0;
  padding: 12px 16px }
code, pre { font: 13px/1.4 ui-monospace, monospace }
pre { background: var(--shade); padding: 6px 10px; margin: 6px 0;
  border-radius: 4px; overflow-x: auto }
pre i { font-style: normal; opacity: .5; user-select: none }
mark { background: #f5c54266; color: inherit }
.tag { border-radius: 4px; padding: 1px 7px; color: #fff; font-size: 13px;
  font-weight: 600; background: #777 }
.error, .confirmed { background: var(--bad) } .warning { background: var(--warn) }
.remark { background: #3672d9 } .refuted { background: var(--good) }
.probe { border-top: 1px solid var(--line); margin-top: 10px; padding-top: 4px }
figure { margin: 10px 0 } figcaption, small, summary { font-size: 13px; opacity: .8 }
svg { margin-top: 4px; font-size: 12px; fill: currentColor }
path { stroke: currentColor; opacity: .4 } rect { rx: 2px; fill-opacity: .75 }
.bad { fill: var(--bad) } .good { fill: var(--good); fill-opacity: 1 }
.busy { fill: var(--busy) } .empty { fill: var(--line) }
table { border-collapse: collapse; width: 100% }
td, th { text-align: left; padding: 4px 8px; border-top: 1px solid var(--line) }
</style>
<h1>launchlint report</h1>
)";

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

  void write(const Results &Run) {
    auto Count = [&](Severity Level) {
      return std::ranges::count(Run.Findings, Level, &Finding::Level);
    };
    Out << Head
        << formatv("<p>Errors: {0}. Warnings: {1}. Remarks: {2}. Launches: "
                   "{3}. Files: {4}.</p>\n",
                   Count(Severity::Error), Count(Severity::Warning),
                   Count(Severity::Remark), Run.Launches.size(),
                   Run.Files.size());
    for (const LintedFile &File : Run.Files)
      if (!File.Failure.empty())
        Out << formatv("<p>{0} <code>{1}</code>: {2}</p>\n", tag("error"),
                       escaped(displayPath(File.Path)), escaped(File.Failure));
    for (const Finding &F : Run.Findings)
      finding(F);
    Out << "<h2>Launches</"
           "h2>\n<table><tr><th>Where<th>Kernel<th>Status<th>Details\n";
    for (const LaunchRow &Row : Run.Launches)
      launch(Row);
    Out << "</table>\n</html>\n";
  }

private:
  void finding(const Finding &F) {
    Out << formatv("<article>{0} {1} <small>{2}, {3}</small>\n<h3>{4}</h3>\n",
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
    if (!Row.Reason.empty())
      Lines.push_back(Row.Reason);
    if (Row.Probe)
      for (const json::Value &Line : *Row.Probe->getArray("summary"))
        Lines.emplace_back(*Line.getAsString());
    Out << formatv(
        "<tr><td>{0}<td><code>{1}</code><td>{2}<td><small>{3}</small>\n",
        place(Row.Where), escaped(Row.Kernel), nameOf(Row.Status),
        join(map_range(Lines, escaped), "<br>"));
    if (Row.Probe && Row.Probe->get("sweep")) {
      Out << "<tr><td colspan=4>";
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

void writeHtml(const Results &Run, raw_ostream &Out) {
  PageWriter(Out).write(Run);
}

} // namespace launchlint
