// Adds statements beside a launch, laid out as the file lays out its own.
#include "rules/Fixes.h"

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
  const llvm::StringRef Before = InFile.File->Text.take_front(InFile.Begin);
  return Before.contains("<c" + Header + ">") ||
         Before.contains("<" + Header + ".h>") ||
         Before.contains('"' + Header + ".h\"");
}

void addInclude(Fix &Remedy, const Span &InFile, const std::string &Header) {
  const SourceFile &File = *InFile.File;
  if (includes(InFile, Header))
    return;
  const unsigned Top = File.firstLine();
  Remedy.Edits.push_back(
      replaceWith({&File, Top, Top},
                  "#include <" + Header + ".h>" + InFile.lineEnd().str()));
}

bool isDefinedAfter(const std::string &Name, const Span &Place) {
  const llvm::StringRef Later = Place.File->Text.substr(Place.End);
  return Later.contains("define " + Name + "(") ||
         Later.contains("void " + Name + "(");
}

} // namespace launchlint
