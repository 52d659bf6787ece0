#include "lsp/DocumentView.h"

#include "gate/Formats.h"
#include "lsp/Untitled.h"
#include "report/Reports.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;
using llvm::lsp::DiagnosticSeverity;
using llvm::lsp::Range;

namespace launchlint {
namespace {

DiagnosticSeverity severityOf(const Finding &F) {
  return std::array{DiagnosticSeverity::Error, DiagnosticSeverity::Warning,
                    DiagnosticSeverity::Information}[static_cast<int>(F.Level)];
}

llvm::lsp::Position fromZero(WidePosition At) {
  return {static_cast<int>(At.Line - 1), static_cast<int>(At.Column - 1)};
}

/// "(n, 1, 1)" as "n blocks", and "(16, 16, 1)" as "16 x 16 threads".
std::string countOf(StringRef Sizes, StringRef Noun) {
  Sizes = Sizes.drop_front().drop_back();
  while (Sizes.consume_back(", 1"))
    continue;
  std::string Text;
  for (int Depth = 0; const char Next : Sizes) {
    Depth += (Next == '(') - (Next == ')');
    Text += Next == ',' && Depth == 0 ? " x" : std::string(1, Next);
  }
  return Text + " " + Noun.str() + (Text == "1" ? "" : "s");
}

} // namespace

bool DocumentView::onLines(const Location &Where, Range Lines) const {
  return Where.Line - 1 <= Lines.end.line && Lines.start.line < Where.EndLine &&
         Where.File == Path;
}

const Location *DocumentView::anchorOf(const Finding &F) const {
  for (const Location *Where : {&F.Where, &F.Launch})
    if (Where->File == Path)
      return Where;
  return nullptr;
}

template <typename Place>
Range DocumentView::rangeOf(const Place &Where) const {
  const auto [Begin, End] = Texts.wideRange(Where);
  return {fromZero(Begin), fromZero(End)};
}

std::string DocumentView::uriOf(StringRef File) const {
  if (File == Path)
    return editorsName(Uri);
  return llvm::cantFail(llvm::lsp::URIForFile::fromFile(File)).uri().str();
}

Object DocumentView::diagnostic(const Location &Where, DiagnosticSeverity Level,
                                StringRef Message) const {
  return Object{{"range", rangeOf(Where)},
                {"severity", static_cast<int>(Level)},
                {"source", "launchlint"},
                {"message", asUtf8(Message)}};
}

Object DocumentView::diagnostic(const Finding &F) const {
  Array Related;
  auto Relate = [&](const Location &Where, StringRef Message) {
    const Location &Place = Where.File.empty() ? F.Where : Where;
    Related.push_back(Object{{"location", Object{{"uri", uriOf(Place.File)},
                                                 {"range", rangeOf(Place)}}},
                             {"message", asUtf8(Message)}});
  };
  const Location *Anchor = anchorOf(F);
  if (Anchor != &F.Where)
    Relate(F.Where, "the fault is here");
  for (const Note &N : F.Notes)
    Relate(N.Where, N.Message);
  for (const Fix &Remedy : F.Fixes)
    Relate(Remedy.Where, Remedy.Message);

  Object Result =
      diagnostic(*Anchor, severityOf(F),
                 Editor.RelatedPlaces ? F.Message : describeFully(F));
  Result["code"] = F.Check;
  if (const std::string Page = pageOf(F.Check);
      Editor.LinksToPages && llvm::sys::fs::exists(Page))
    Result["codeDescription"] = Object{{"href", uriOf(Page)}};
  if (Editor.RelatedPlaces)
    Result["relatedInformation"] = std::move(Related);
  return Result;
}

Array DocumentView::diagnostics(bool AreOld) const {
  Array All;
  if (AreOld)
    All.push_back(diagnostic({Path, 1, 1, 1, 1}, DiagnosticSeverity::Hint,
                             "the text does not parse, so the findings are "
                             "those from before; save it to lint it as it is"));
  for (const LintedFile &Unit : Run.Files)
    if (!Unit.Failure.empty())
      All.push_back(diagnostic({Path, 1, 1, 2, 1}, DiagnosticSeverity::Warning,
                               displayPath(Unit.Path) +
                                   " was not linted: " + Unit.Failure));
  for (const Finding &F : Run.Findings)
    if (anchorOf(F))
      All.push_back(diagnostic(F));
  for (const LaunchRow &Row : Run.Launches)
    if (Row.Status != Coverage::Analysed && Row.Where.File == Path)
      All.push_back(
          diagnostic(Row.Where, DiagnosticSeverity::Hint, describeGap(Row)));
  return All;
}

Object DocumentView::quickFix(const Finding &F, const Fix &Remedy) const {
  llvm::lsp::WorkspaceEdit Edits;
  for (const Edit &E : Remedy.Edits)
    Edits.changes[uriOf(E.File)].push_back({rangeOf(E), asUtf8(E.Replacement)});
  Object Action{
      {"title", asUtf8(Remedy.Message) + (Remedy.Safe ? "" : " (unsafe)")},
      {"kind", llvm::lsp::CodeAction::kQuickFix},

      {"diagnostics", Array{diagnostic(F)}},
      {"edit", Edits}};
  if (Editor.PreferredActions)
    Action["isPreferred"] = Remedy.Safe;
  return Action;
}

Array DocumentView::quickFixes(Range Selection) const {
  Array All;
  for (const Finding &F : Run.Findings)
    if (onLines(F.Where, Selection) || onLines(F.Launch, Selection))
      for (const Fix &Remedy : F.Fixes)
        if (Editor.CodeActions && !Remedy.Edits.empty())
          All.push_back(quickFix(F, Remedy));
  return All;
}

Array DocumentView::inlayHints(Range Visible) const {
  Array All;
  for (const LaunchRow &Row : Run.Launches) {
    if (Row.Contexts.empty() || !onLines(Row.Extent, Visible))
      continue;
    const CallingContext &First = Row.Contexts.front();
    const bool Varies =
        llvm::any_of(Row.Contexts, [&](const CallingContext &Other) {
          return Other.Grid != First.Grid || Other.Block != First.Block;
        });
    All.push_back(
        Object{{"position", rangeOf(Row.Extent).end},
               {"label", asUtf8(countOf(First.Grid, "block") + " of " +
                                countOf(First.Block, "thread") +
                                (Varies ? ", or others" : ""))},
               {"paddingLeft", true}});
  }
  return All;
}

llvm::json::Value DocumentView::hover(llvm::lsp::Position Cursor) const {
  std::optional<llvm::lsp::Hover> Result;
  for (const LaunchRow &Row : Run.Launches) {
    if (!onLines(Row.Where, Cursor) && !onLines(Row.Extent, Cursor))
      continue;
    if (!Result)
      Result.emplace(rangeOf(Row.Where));
    const std::string Lines = asUtf8(llvm::join(describeLaunch(Row), "\n"));
    Result->contents.kind = Editor.MarkdownHover
                                ? llvm::lsp::MarkupKind::Markdown
                                : llvm::lsp::MarkupKind::PlainText;
    // Fenced, because `*` and `<` are common in a grid's size.
    Result->contents.value +=
        Editor.MarkdownHover ? "```text\n" + Lines + "\n```\n" : Lines + "\n";
  }
  return Result;
}

} // namespace launchlint
