#include "report/Reports.h"

#include "support/IndexedText.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Locale.h"

using namespace llvm;

namespace launchlint {
namespace {

/// More findings than this of one check in one file are folded.
constexpr size_t MostUnfolded = 10, MostEchoes = 3, MostLinesListed = 12;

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

  void headline(const Finding &F, StringRef Message) {
    static constexpr Colour Colours[] = {Colour::RED, Colour::MAGENTA,
                                         Colour::BLUE};
    heading(F.Where, nameOf(F.Level), Colours[static_cast<int>(F.Level)]);
    Out.changeColor(Colour::SAVEDCOLOR, /*Bold=*/true)
        << printable(Message) << " [" << F.Check << "]";
    Out.resetColor() << '\n';
  }

  void write(const Habit &Usual) {
    const Finding &First = *Usual.Findings.front();
    headline(First, Usual.Summary);
    snippet(First.Where);
    note(First.Where, "the first: " + First.Message + "; --no-fold shows each");
    note(First.Where, Usual.Remedy);
  }

  void write(const Finding &F, bool Folds) {
    headline(F, F.Message);

    snippet(F.Where);
    const size_t Echoes =
        std::ranges::count(F.Notes, SameCauseNote.str(), &Note::Message);
    std::vector<Location> Folded;
    for (const Note &N : F.Notes)
      if (Folds && Echoes > MostEchoes && N.Message == SameCauseNote)
        Folded.push_back(N.Where);
      else
        note(N.Where.File.empty() ? F.Where : N.Where, N.Message);
    fold(Folded, "with the same cause");
    for (const Fix &Change : F.Fixes)
      note(Change.Where.File.empty() ? F.Where : Change.Where, Change.Message);
    if (F.Probe)
      verdict(F.Launch, *F.Probe);
  }

  void fold(ArrayRef<Location> Places, const Twine &Kind) {
    if (Places.empty())
      return;
    SmallVector<std::string> Lines;
    for (const Location &Where : Places.take_front(MostLinesListed))
      Lines.push_back((Where.File == Places.front().File
                           ? ""
                           : displayPath(Where.File) + ":") +
                      itostr(Where.Line));
    note(Places.front(),
         formatv("{0} more {1}, at lines {2}{3}; --no-fold shows them",
                 Places.size(), Kind, join(Lines, ", "),
                 Places.size() > Lines.size() ? ", ..." : "")
             .str());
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

void TextReport::write(ArrayRef<const Finding *> Findings) {
  auto KeyOf = [](const Finding &F) {
    return std::tuple(StringRef(F.Where.File), StringRef(F.Check), F.Level);
  };
  std::vector<const Finding *> New;
  copy_if(Findings, std::back_inserter(New), [&](const Finding *F) {
    return Written.emplace(F->Where, F->Check, F->Level).second;
  });
  // Files are printed as they finish, so each is read from top to bottom.
  std::ranges::sort(
      New, {}, [](const Finding *F) { return std::pair(mayBeHabit(*F), F); });
  std::map<std::tuple<StringRef, StringRef, Severity>,
           std::vector<const Finding *>>
      Crowds;
  for (const Finding *F : New)
    if (Folds && F->Level != Severity::Error && !F->Probe)
      Crowds[KeyOf(*F)].push_back(F);
  std::erase_if(Crowds, [](const auto &Entry) {
    return Entry.second.size() <= MostUnfolded;
  });

  TextWriter Writer(Out);
  for (const Finding *F : New) {
    const auto Crowd = Crowds.find(KeyOf(*F));
    if (Crowd == Crowds.end()) {
      Writer.write(*F, Folds);
    } else if (Crowd->second.front() == F) {
      Writer.write(*F, Folds);
      Writer.fold(map_to_vector(drop_begin(Crowd->second),
                                std::mem_fn(&Finding::Where)),
                  "of " + F->Check + " in this file");
    }
  }
}

void TextReport::writeEarly(ArrayRef<Finding> Findings) {
  const Results Part{.Findings = Findings};
  std::vector<const Finding *> Faults = outlineOf(Part, false, {}).Faults;
  erase_if(Faults, [](const Finding *F) { return mayBeHabit(*F); });
  write(Faults);
  Out.flush();
}

void TextReport::writeRest(const Results &Run, const Outline &Order) {
  TextWriter Writer(Out);
  write(Order.Faults);
  for (const Habit &Usual : Order.Habits)
    Writer.write(Usual);
  write(Order.Remarks);
  for (const LaunchRow &Row : Run.Launches)
    Writer.write(Row);
}

void writeConcise(const Outline &Order, raw_ostream &Out) {
  TextWriter Writer(Out);
  for (const Finding *F :
       concat<const Finding *const>(Order.Faults, Order.Remarks))
    Writer.headline(*F, F->Message);
}

} // namespace launchlint
