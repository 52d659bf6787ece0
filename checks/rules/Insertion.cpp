// Adds statements beside a launch, laid out as the file lays out its own.
#include "rules/Fixes.h"
#include "llvm/ADT/StringExtras.h"

namespace launchlint {
namespace {

/// Each on a new line.
std::string layOut(const Lines &Code, const LaunchSyntax &Syntax,
                   llvm::StringRef Indent) {
  std::string Text;
  for (llvm::StringRef Line : Code) {
    Text += (Syntax.Whole.lineEnd() + Indent).str();
    if (Line.consume_front("\t"))
      Text += indentUnit(Syntax.Function);
    Text += Line;
  }
  return Text;
}

/// After the includes that a file begins with, since one of them, or a macro
/// before them, may have to come first. Without any, at the top.
unsigned placeForIncludes(const SourceFile &File, unsigned Before) {
  llvm::StringRef Rest = File.Text.take_front(Before).substr(File.firstLine());
  size_t Place = File.firstLine();
  int Depth = 0;
  while (true) {
    Rest = Rest.ltrim();
    if (Rest.consume_front("/*")) {
      Rest = Rest.split("*/").second;
      continue;
    }
    const auto [Line, Next] = Rest.split('\n');
    if ((!Line.starts_with("#") && !Line.starts_with("//")) ||
        Line.rtrim().ends_with("\\") ||
        Line.contains("/*") != Line.contains("*/") || Next.empty())
      break;
    const llvm::StringRef Directive =
        Line.starts_with("#") ? Line.ltrim("# \t") : "";
    Depth +=
        int{Directive.starts_with("if")} - int{Directive.starts_with("endif")};
    if (Depth == 0 && (Directive.starts_with("include") ||
                       Directive.starts_with("pragma once")))
      Place = Next.data() - File.Text.data();
    Rest = Next;
  }
  return Place;
}

} // namespace

std::vector<Edit> insertBeside(const LaunchSyntax &Syntax, const Lines &Before,
                               const Lines &After) {
  const Span &Launch = Syntax.Statement;
  const llvm::StringRef Text = Launch.File->Text;
  const unsigned HeadEnd = Text.take_front(Launch.Begin).rtrim().size();
  const Span Gap{Launch.File, HeadEnd, Launch.Begin};
  const llvm::StringRef Head = Text.take_front(HeadEnd).rsplit('\n').second;
  const llvm::StringRef Outer =
      Span{Launch.File, HeadEnd - 1, HeadEnd}.indentation();
  const bool StartsLine = Gap.text().contains('\n');
  const std::string Inner = StartsLine
                                ? Launch.indentation().str()
                                : (Outer + indentUnit(Syntax.Function)).str();
  // A brace cannot follow a comment or a directive on its line.
  const bool BraceFollowsHead =
      !Head.contains("//") && !Head.ltrim().starts_with("#");

  std::vector<Edit> Edits;
  Lines Leading = Before;
  Leading.emplace_back(); // The launch's own line.
  const std::string Opening = layOut(Leading, Syntax, Inner);
  if (!Syntax.InBlock)
    Edits.push_back(BraceFollowsHead
                        ? replaceWith(Gap, " {" + Opening)
                        : replaceWith(Launch.front(), "{" + Opening));
  else if (!StartsLine)
    Edits.push_back(replaceWith(Gap, Opening));
  else if (!Before.empty())
    Edits.push_back(
        replaceWith(Launch.front(), llvm::StringRef(Opening).ltrim().str()));

  std::string Closing = layOut(After, Syntax, Inner);
  if (!Syntax.InBlock)
    Closing += layOut({"}"}, Syntax, BraceFollowsHead ? Outer : Inner);
  if (const std::optional<Span> End = endOfLineAfter(Launch)) {
    if (!Closing.empty())
      Edits.push_back(replaceWith(*End, Closing));
    return Edits;
  }
  // What followed on the launch's line goes on a new one.
  const llvm::StringRef Rest = Text.substr(Launch.End).ltrim(" \t");
  const bool Outdents = Rest.starts_with("}") || !Syntax.InBlock;
  Edits.push_back(
      replaceWith({Launch.File, Launch.End,
                   static_cast<unsigned>(Text.size() - Rest.size())},
                  Closing + layOut({""}, Syntax, Outdents ? Outer : Inner)));
  return Edits;
}

bool includes(const Span &InFile, const std::string &Header) {
  // An include counts only while the `#if` around it is still open.
  std::optional<int> IncludedAt;
  int Depth = 0;
  for (llvm::StringRef Line :
       llvm::split(InFile.File->Text.take_front(InFile.Begin)
                       .substr(InFile.File->firstLine()),
                   '\n')) {
    if (Line = Line.ltrim(); !Line.consume_front("#"))
      continue;
    Line = Line.ltrim();
    if (IncludedAt == Depth &&
        (Line.starts_with("el") || Line.starts_with("endif")))
      IncludedAt.reset();
    Depth += int{Line.starts_with("if")} - int{Line.starts_with("endif")};
    if (!IncludedAt && (Line.contains("<c" + Header + ">") ||
                        Line.contains("<" + Header + ".h>") ||
                        Line.contains('"' + Header + ".h\"")))
      IncludedAt = Depth;
  }
  return IncludedAt.has_value();
}

void addIncludes(Fix &Remedy, const Span &InFile,
                 llvm::ArrayRef<std::string> Headers) {
  std::string Text;
  for (const std::string &Header : Headers)
    if (!includes(InFile, Header))
      Text += "#include <" + Header + ".h>" + InFile.lineEnd().str();
  if (const unsigned Top = placeForIncludes(*InFile.File, InFile.Begin);
      !Text.empty())
    Remedy.Edits.push_back(replaceWith({InFile.File, Top, Top}, Text));
}

bool isDefinedAfter(const std::string &Name, const Span &Place) {
  const llvm::StringRef Later = Place.File->Text.substr(Place.End);
  return Later.contains("define " + Name + "(") ||
         Later.contains("void " + Name + "(");
}

} // namespace launchlint
