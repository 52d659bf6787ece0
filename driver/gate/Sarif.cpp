// SARIF 2.1.0.
#include "gate/Formats.h"
#include "gate/Suppressions.h"
#include "rules/Registry.h"
#include "support/IndexedText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace launchlint {
namespace {

constexpr StringLiteral Schema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
    "sarif-schema-2.1.0.json";
constexpr StringLiteral RootId = "%SRCROOT%";

/// Single braces would be placeholders.
std::string doubleBraces(StringRef Text) {
  std::string Escaped;
  for (const char C : asUtf8(Text))
    Escaped.append(C == '{' || C == '}' ? 2 : 1, C);
  return Escaped;
}

Object message(StringRef Text) { return Object{{"text", doubleBraces(Text)}}; }

std::string uriOf(StringRef Path) {
  std::string Uri = sys::path::is_absolute(Path) ? "file://" : "";
  for (const char C : Path)
    Uri += isAlnum(C) || StringRef("/-._~").contains(C)
               ? std::string(1, C)
               : "%" + toHex(StringRef(&C, 1));
  return Uri;
}

Object artifact(StringRef File) {
  const std::string Path = checkoutPath(File);
  Object Result{{"uri", uriOf(Path)}};
  if (sys::path::is_relative(Path))
    Result["uriBaseId"] = RootId;
  return Result;
}

Object region(std::pair<WidePosition, WidePosition> Range) {
  const auto [Begin, End] = Range;
  return Object{{"startLine", Begin.Line},
                {"startColumn", Begin.Column},
                {"endLine", End.Line},
                {"endColumn", End.Column}};
}

Object place(const Location &Where, TextCache &Texts) {
  Object Physical{{"artifactLocation", artifact(Where.File)}};
  if (Where.Line > 0)
    Physical["region"] = region(Texts.wideRange(Where));
  return Object{{"physicalLocation", std::move(Physical)}};
}

/// A viewer cannot reach the manual's other pages.
std::string withoutRelativeLinks(std::string Page) {
  static const Regex Link(R"(\[([^]]*)\]\([^):]*\.md[^)]*\))");
  while (Link.match(Page))
    Page = Link.sub("\\1", Page);
  return Page;
}

/// Headings become lines of their own, and code is indented.
std::string asPlainText(StringRef Page) {
  std::string Text;
  bool IsCode = false;
  for (const StringRef Line : split(Page.rtrim(), '\n'))
    if (Line.starts_with("```"))
      IsCode = !IsCode;
    else if (IsCode)
      Text += "    " + Line.str() + "\n";
    else
      Text += join(split(Line.ltrim('#').ltrim(), '`'), "'") + "\n";
  return Text;
}

/// A page's first paragraph of prose, on one line.
std::string openingOf(StringRef Page) {
  for (const StringRef Paragraph : split(Page, "\n\n"))
    if (!Paragraph.starts_with("#") && !Paragraph.starts_with("```"))
      return join(split(Paragraph.trim(), '\n'), " ");
  return "";
}

Object rule(StringRef Name, StringRef Summary) {
  Object Rule{{"id", Name},
              {"shortDescription", message(Summary)},
              {"fullDescription", message(Summary)}};
  if (const std::optional<std::string> Saved =
          expectedToOptional(readFile(pageOf(Name)))) {
    const std::string Page = withoutRelativeLinks(asUtf8(*Saved));
    Rule["fullDescription"] =
        message(StringRef(asPlainText(openingOf(Page))).rtrim());
    Rule["help"] = Object{{"text", asPlainText(Page)}, {"markdown", Page}};
  }
  return Rule;
}

/// Code such as `f[i](2)` would be taken for a link.
std::string withoutLinks(StringRef Text) {
  return join(split(Text, "]("), "] (");
}

Array rules() {
  Array Rules;
  for (const Check &C : allChecks())
    Rules.push_back(rule(C.Name, C.Summary));
  Rules.push_back(rule(NoLintCheck, "an unmatched or unused NOLINT comment"));
  return Rules;
}

Object fix(const Fix &Remedy, TextCache &Texts) {
  std::map<StringRef, Array> ByFile;
  for (const Edit &E : Remedy.Edits)
    ByFile[E.File].push_back(
        Object{{"deletedRegion", region(Texts.wideRange(E))},
               {"insertedContent", Object{{"text", asUtf8(E.Replacement)}}}});
  Array Changes;
  for (auto &[File, Replacements] : ByFile)
    Changes.push_back(Object{{"artifactLocation", artifact(File)},
                             {"replacements", std::move(Replacements)}});
  return Object{{"description", message(Remedy.Message)},
                {"artifactChanges", std::move(Changes)},
                {"properties", Object{{"safe", Remedy.Safe}}}};
}

Object result(const Finding &F, TextCache &Texts) {
  Array Related, Fixes;
  std::string Text = withoutLinks(F.Message);
  auto Relate = [&](const Location &Where, StringRef Message) {
    // GitHub shows a related location only where the message links to it.
    Text += formatv("\n[line {0}]({1}): {2}",
                    (Where.File.empty() ? F.Where : Where).Line,
                    Related.size() + 1, withoutLinks(Message));
    Object Place = place(Where.File.empty() ? F.Where : Where, Texts);
    Place["id"] = Related.size() + 1;
    Place["message"] = message(Message);
    Related.push_back(std::move(Place));
  };
  for (const Note &N : F.Notes)
    Relate(N.Where, N.Message);
  for (const Fix &Remedy : F.Fixes) {
    Relate(Remedy.Where, Remedy.Message);
    if (!Remedy.Edits.empty())
      Fixes.push_back(fix(Remedy, Texts));
  }
  Object Properties{{"certainty", nameOf(F.Sureness)},
                    {"witness", Object(F.Witness)}};
  if (F.Probe)
    Properties["probe"] = Object(*F.Probe);
  return Object{
      {"ruleId", F.Check},
      {"level", F.Level == Severity::Remark ? "note" : nameOf(F.Level)},
      {"message", message(Text)},
      {"locations", Array{place(F.Where, Texts)}},
      {"relatedLocations", std::move(Related)},
      {"fixes", std::move(Fixes)},
      {"partialFingerprints",
       Object{{"launchlint/v1", F.Fingerprint},
              {"primaryLocationLineHash", F.Fingerprint}}},
      {"properties", std::move(Properties)}};
}

Object invocation(const Results &Run, TextCache &Texts) {
  Array Notifications;
  auto Notify = [&](StringRef Level, StringRef Text, const Location &Where) {
    Notifications.push_back(Object{{"level", Level},
                                   {"message", message(Text)},
                                   {"locations", Array{place(Where, Texts)}}});
  };
  for (const LintedFile &Unit : Run.Files)
    if (!Unit.Failure.empty())
      Notify("error", Unit.Failure, {.File = Unit.Path});
  const bool ReadAll = Notifications.empty();
  for (const LaunchRow &Row : Run.Launches)
    if (Row.Status != Coverage::Analysed)
      Notify("warning", describeGap(Row), Row.Where);
  return Object{{"executionSuccessful", ReadAll},
                {"toolExecutionNotifications", std::move(Notifications)}};
}

} // namespace

void writeSarif(const Results &Run, raw_ostream &Out) {
  TextCache Texts;
  Array Findings;
  for (const Finding &F : Run.Findings)
    Findings.push_back(result(F, Texts));
  Object Driver{{"name", "launchlint"},
                {"version", LAUNCHLINT_VERSION},
                {"rules", rules()}};
  Object Root{{"uri", uriOf(joinPath(checkoutRoot(), "/"))}};
  Object OnlyRun{{"tool", Object{{"driver", std::move(Driver)}}},
                 {"originalUriBaseIds", Object{{RootId, std::move(Root)}}},
                 {"columnKind", "utf16CodeUnits"},
                 {"invocations", Array{invocation(Run, Texts)}},
                 {"results", std::move(Findings)}};
  Out << formatv("{0:2}\n",
                 json::Value(Object{{"$schema", Schema},
                                    {"version", "2.1.0"},
                                    {"runs", Array{std::move(OnlyRun)}}}));
}

} // namespace launchlint
