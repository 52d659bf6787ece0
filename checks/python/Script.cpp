#include "python/Script.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace launchlint::python {
namespace {

Node memberOf(Node Object, StringRef Key) {
  for (const Node Pair : Object.children())
    if (Pair["key"].text().trim('"') == Key)
      return Pair["value"];
  return {};
}

/// It is one string, or a list of lines.
MappedText sourceOf(Node Cell, const SourceFile &File) {
  MappedText Source;
  memberOf(Cell, "source").walk([&](Node Part) {
    if (Part.kind() != "string")
      return true;
    MappedText Written;
    for (unsigned At = Part.begin() + 1; At + 1 < Part.end(); ++At)
      Written.append(File.Text.substr(At, 1), {&File, At, At + 1, 0, true});
    Source += unquote(Written, quoting::Json);
    return false;
  });
  return Source;
}

llvm::SmallVector<StringRef> wordsOf(StringRef Line) {
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(Line, Words, " \t\r\"'");
  return Words;
}

/// These run the code that follows them.
bool timesCode(StringRef Magic) {
  return llvm::is_contained({"time", "timeit", "capture", "prun"},
                            Magic.ltrim('%'));
}

/// Leaves the statement of `%timeit -n 10 f(x)` where `pass; f(x)` has it.
void blankMagic(MappedText &Line) {
  const StringRef Text = Line.text();
  const size_t Start = Text.find_first_not_of(" \t");
  const llvm::SmallVector<StringRef> Words = wordsOf(Text);
  const auto Statement =
      llvm::find_if(llvm::drop_begin(Words), [](StringRef Word) {
        return !Word.starts_with("-") && !llvm::isDigit(Word.front());
      });
  const size_t Rest = timesCode(Words.front()) && Statement != Words.end()
                          ? Statement->begin() - Text.begin()
                          : Text.rtrim().size();
  Line = Line.slice(0, Start) +
         MappedText("pass;", Line.originOf(Start, Rest)) + Line.slice(Rest);
}

} // namespace

bool isNotebook(StringRef Path) { return Path.ends_with_insensitive(".ipynb"); }
bool isScript(StringRef Path) {
  return Path.ends_with_insensitive(".py") || isNotebook(Path);
}

/// JSON is a Python expression, and this parser tells where each value is.
std::optional<std::vector<Cell>> readCells(const SourceFile &Notebook) {
  const Tree Json(Notebook.Text);
  const Node Listed = memberOf(Json.root().first().first(), "cells");
  if (Json.hasErrors() || Listed.kind() != "list")
    return std::nullopt;
  std::vector<Cell> Cells;
  unsigned Number = 0;
  for (const Node Each : Listed.children())
    if (++Number; memberOf(Each, "cell_type").text() == "\"code\"")
      Cells.push_back({Number, sourceOf(Each, Notebook)});
  return Cells;
}

Script::Script(const SourceFile &File) : File(File) {
  if (!isNotebook(File.Path))
    Code = MappedText(File);
  else if (std::optional<std::vector<Cell>> Read = readCells(File))
    Cells = std::move(*Read);
  else
    Failure = "it is not a notebook in format 4";
  for (const Cell &Each : Cells)
    addCell(Each.Source);
  Parsed.emplace(Code.text(), &Code);
}

void Script::addCell(const MappedText &Source) {
  const StringRef Text = Source.text();
  const StringRef Head = Text.ltrim().split('\n').first;
  if (const llvm::SmallVector<StringRef> Words = wordsOf(Head);
      Head.starts_with("%%") && !timesCode(Words.front())) {
    const MappedText Body = Source.slice(Head.end() - Text.begin() + 1);
    if (Words.front() == "%%writefile" || Words.front() == "%%file")
      Saved.push_back({Words.back().str(), Body});
    else if (Words.front().starts_with("%%cu"))
      Saved.push_back({"", Body, {Words.begin() + 1, Words.end()}});
    else
      for (const StringRef Line : llvm::split(Body.text(), '\n'))
        addOptions(Line);
    return;
  }
  bool InString = false;
  for (size_t At = 0; At < Text.size();) {
    const size_t End = std::min(Text.find('\n', At), Text.size() - 1) + 1;
    MappedText Line = Source.slice(At, End);
    const StringRef Start = Line.text().ltrim();
    if (!InString && Start.size() > 1 &&
        StringRef("!%?").contains(Start.front()) &&
        !StringRef("= (").contains(Start[1])) {
      addOptions(Start);
      blankMagic(Line);
    }
    InString ^= (Line.text().count("'''") + Line.text().count("\"\"\"")) % 2;
    Code += Line;
    At = End;
  }
  Code.append("\n", Source.originOf(Source.size(), Source.size()));
}

void Script::addOptions(StringRef Command) {
  const llvm::SmallVector<StringRef> Words = wordsOf(Command.split("&&").first);
  for (SavedCell &Each : Saved)
    if (Command.contains("nvcc ") && Each.Options.empty() &&
        llvm::is_contained(Words, Each.Name))
      Each.Options = {Words.begin() + 1, Words.end()};
}

} // namespace launchlint::python
