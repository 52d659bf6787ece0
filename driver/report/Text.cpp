#include "report/Reports.h"

#include "support/IndexedText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Locale.h"

using namespace llvm;

namespace launchlint {
namespace {

using Colour = raw_ostream::Colors;

/// Source text as one line of a terminal can show it.
std::string printable(StringRef Bytes) {
  std::string Text = asUtf8(Bytes);
  std::ranges::replace_if(
      Text, [](unsigned char C) { return C < ' ' || C == 0x7F; }, ' ');
  return Text;
}

size_t widthOf(StringRef Bytes) {
  const int Width = sys::locale::columnWidth(printable(Bytes));
  return Width < 0 ? Bytes.size() : Width;
}

class TextWriter {
public:
  explicit TextWriter(raw_ostream &Out) : Out(Out) {}

  void write(const Finding &F) {
    static constexpr Colour Colours[] = {Colour::RED, Colour::MAGENTA,
                                         Colour::BLUE};
    heading(F.Where, nameOf(F.Level), Colours[static_cast<int>(F.Level)]);
    Out.changeColor(Colour::SAVEDCOLOR, /*Bold=*/true)
        << printable(F.Message) << " [" << F.Check << "]";
    Out.resetColor() << '\n';
    snippet(F.Where);
    for (const Note &N : F.Notes)
      note(N.Where.File.empty() ? F.Where : N.Where, N.Message);
    for (const Fix &Change : F.Fixes)
      note(Change.Where.File.empty() ? F.Where : Change.Where, Change.Message);
    if (F.Probe)
      verdict(F.Launch, *F.Probe);
  }

  void write(const LaunchRow &Row) {
    if (Row.Probe)
      for (const json::Value &Line : *Row.Probe->getArray("summary"))
        note(Row.Where, *Line.getAsString());
  }

private:
  void heading(const Location &Where, StringRef Kind, Colour Shade) {
    Out.changeColor(Colour::SAVEDCOLOR, /*Bold=*/true)
        << displayPath(Where.File) << ':' << Where.Line << ':' << Where.Column
        << ": ";
    Out.changeColor(Shade, /*Bold=*/true) << Kind << ": ";
    Out.resetColor();
  }

  void note(const Location &Where, StringRef Message) {
    heading(Where, "note", Colour::CYAN);
    Out << printable(Message) << '\n';
  }

  void verdict(const Location &Where, const json::Object &Probe) {
    auto Part = [&](StringRef Key) {
      return Probe.getString(Key).value_or("");
    };
    heading(Where, (Part("verdict") + " on " + Part("device")).str(),
            Colour::YELLOW);
    Out << printable(Part("summary")) << '\n';
    if (!Part("control").empty()) {
      heading(Where, "control", Colour::YELLOW);
      Out << printable(Part("control")) << '\n';
    }
  }

  void snippet(const Location &Where) {
    const IndexedText &Source = Texts[Where.File];
    if (Where.Line < 1 || Where.Line > Source.lineCount())
      return;
    StringRef Line = Source.line(Where.Line).rtrim();
    StringRef Marked = Line.slice(Where.Column - 1, Where.EndLine == Where.Line
                                                        ? Where.EndColumn - 1
                                                        : StringRef::npos);
    Out << format_decimal(Where.Line, 5) << " | " << printable(Line) << '\n';
    Out.indent(5) << " | ";
    Out.indent(widthOf(Line.take_front(Where.Column - 1)))
            .changeColor(Colour::GREEN, /*Bold=*/true)
        << '^' << std::string(std::max<size_t>(widthOf(Marked), 1) - 1, '~');
    Out.resetColor() << '\n';
  }

  raw_ostream &Out;
  TextCache Texts;
};

} // namespace

void writeText(const Results &Run, raw_ostream &Out) {
  TextWriter Writer(Out);
  for (const Finding &F : Run.Findings)
    Writer.write(F);
  for (const LaunchRow &Row : Run.Launches)
    Writer.write(Row);
}

} // namespace launchlint
