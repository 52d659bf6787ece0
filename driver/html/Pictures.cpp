#include "html/Pictures.h"

#include "model/Architecture.h"
#include "runtime_probe/Timing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;

namespace launchlint {
namespace {

constexpr double Width = 900, Margin = 110, Cell = (Width - Margin) / WarpSize;
constexpr int BankBytes = 4;

/// A figure that ends when this does. The style sheet colours its classes.
class Figure {
public:
  Figure(raw_ostream &Out, double Height, const std::string &Caption)
      : Out(Out) {
    Out << formatv("<figure><figcaption>{0}</figcaption><svg role=img "
                   "aria-label=\"{0}\" viewBox=\"0 0 {1:F0} {2:F0}\">",
                   escaped(Caption), Width, Height);
  }
  Figure(const Figure &) = delete;
  Figure &operator=(const Figure &) = delete;
  ~Figure() { Out << "</svg></figure>\n"; }

  void box(double X, double Y, double W, double H, StringRef Class) {
    Out << formatv(
        R"(<rect x="{0:F1}" y="{1:F1}" width="{2:F1}" height="{3:F1}" class="{4}"/>)",
        X, Y, W, H, Class);
  }
  void line(double X1, double Y1, double X2, double Y2) {
    Out << formatv(R"(<path d="M{0:F1} {1:F1}L{2:F1} {3:F1}"/>)", X1, Y1, X2,
                   Y2);
  }
  void text(double X, double Y, const std::string &Words,
            StringRef Anchor = "middle") {
    Out << formatv(
        R"(<text x="{0:F1}" y="{1:F1}" text-anchor="{2}">{3}</text>)", X, Y,
        Anchor, escaped(Words));
  }
  void rowName(double Y, const std::string &Name) {
    text(Margin - 10, Y + 15, Name, "end");
  }
  /// One of 32 cells in a row.
  void cell(size_t Column, double Y, StringRef Class,
            const std::string &Words) {
    box(Margin + Column * Cell, Y, Cell - 2, 22, Class);
    text(middleOf(Column), Y + 15, Words);
  }
  static double middleOf(size_t Column) {
    return Margin + (Column + 0.5) * Cell - 1;
  }

private:
  raw_ostream &Out;
};

template <typename T>
std::optional<T> fact(const json::Object &Facts, StringRef Key) {
  T Value;
  json::Path::Root Root;
  const json::Value *Json = Facts.get(Key);
  if (Json && fromJSON(*Json, Value, Root))
    return Value;
  return std::nullopt;
}

using LaneOffsets = std::vector<std::optional<int64_t>>;
constexpr double LowerRow = 80;

void drawLanes(Figure &Picture, const LaneOffsets &Offsets,
               function_ref<size_t(int64_t)> ColumnOf) {
  Picture.rowName(0, "lane");
  for (auto [Lane, Offset] : enumerate(Offsets)) {
    Picture.cell(Lane, 0, Offset ? "busy" : "empty", utostr(Lane));
    if (Offset)
      Picture.line(Figure::middleOf(Lane), 22,
                   Figure::middleOf(ColumnOf(*Offset)), LowerRow);
  }
}

void drawSectors(const LaneOffsets &Offsets, int64_t ElementBytes,
                 raw_ostream &Out) {
  std::map<int64_t, std::set<int64_t>> Used;
  for (const std::optional<int64_t> &Offset : Offsets)
    if (Offset)
      Used[*Offset / SectorBytes].insert(*Offset);
  Figure Picture(Out, LowerRow + 24,
                 formatv("One warp's request moves {0} sectors of 32 bytes. "
                         "Green is used, red is wasted.",
                         Used.size()));
  drawLanes(Picture, Offsets, [&](int64_t Offset) {
    return std::distance(Used.begin(), Used.find(Offset / SectorBytes));
  });
  Picture.rowName(LowerRow, "sector");
  for (auto [Column, Starts] : enumerate(make_second_range(Used))) {
    Picture.cell(Column, LowerRow, "bad", "");
    const double Share = std::min(
        1.0, static_cast<double>(Starts.size() * ElementBytes) / SectorBytes);
    Picture.box(Margin + Column * Cell, LowerRow, (Cell - 2) * Share, 22,
                "good");
  }
}

void drawBanks(const LaneOffsets &Offsets, raw_ostream &Out) {
  auto BankOf = [](int64_t Offset) {
    return static_cast<size_t>(Offset) / BankBytes % SharedBanks;
  };
  std::array<std::set<int64_t>, SharedBanks> Words;
  for (const std::optional<int64_t> &Offset : Offsets)
    if (Offset)
      Words[BankOf(*Offset)].insert(*Offset / BankBytes);
  Figure Picture(Out, LowerRow + 24,
                 "The words that one warp asks of each bank. A bank serves one "
                 "at a time.");
  drawLanes(Picture, Offsets, BankOf);
  Picture.rowName(LowerRow, "words per bank");
  for (auto [Bank, Asked] : enumerate(Words))
    if (Asked.empty())
      Picture.cell(Bank, LowerRow, "empty", "");
    else
      Picture.cell(Bank, LowerRow, Asked.size() > 1 ? "bad" : "good",
                   utostr(Asked.size()));
}

void drawIdleLanes(int64_t Idle, raw_ostream &Out) {
  Figure Picture(
      Out, 24,
      formatv("The last warp of each block has {0} idle lanes.", Idle));
  Picture.rowName(0, "lane");
  for (int64_t Lane = 0; Lane < WarpSize; ++Lane)
    Picture.cell(Lane, 0, Lane < WarpSize - Idle ? "busy" : "bad",
                 itostr(Lane));
}

/// A close-up of the end of the buffer at which the indices leave it.
void drawOverrun(const json::Object &Witness, int64_t Extent, int64_t First,
                 int64_t Last, raw_ostream &Out) {
  const std::string Name = Witness.getString("buffer").value_or("data").str();
  const bool Below = First < 0;
  const int64_t StrayBegin = Below ? First : Extent,
                StrayEnd = Below ? 0 : Last + 1;
  if (StrayEnd <= StrayBegin)
    return;
  const int64_t Context =
      std::min(Extent, std::max<int64_t>(4 * (StrayEnd - StrayBegin), 16));
  const int64_t Begin = Below ? StrayBegin : Extent - Context;
  const int64_t End = Below ? Context : StrayEnd;
  auto X = [&](int64_t Index) {
    return Margin + (Width - Margin - 2) * static_cast<double>(Index - Begin) /
                        static_cast<double>(End - Begin);
  };
  Figure Picture(Out, 74,
                 formatv("Threads reach {0}[{1}], but '{0}' has {2} elements.",
                         Name, Below ? First : Last, Extent));
  Picture.rowName(0, "threads");
  Picture.box(X(Begin), 0, X(End) - X(Begin), 22, "busy");
  Picture.box(X(StrayBegin), 0, X(StrayEnd) - X(StrayBegin), 22, "bad");
  Picture.rowName(30, "buffer");
  const int64_t Inside = Below ? 0 : Begin;
  Picture.box(X(Inside), 30, X(Inside + Context) - X(Inside), 22, "good");
  Picture.text(X(Begin), 68, itostr(Begin), "start");
  Picture.text(X(Below ? 0 : Extent), 68, itostr(Below ? 0 : Extent));
  Picture.text(X(End), 68, itostr(End), "end");

  // Where thread i handles element i, the blocks can be drawn in.
  const std::optional<Shape> Grid = fact<Shape>(Witness, "grid"),
                             Block = fact<Shape>(Witness, "block");
  if (Below || !Grid || !Block || (*Grid)[0] * (*Block)[0] != End ||
      End - Begin > 8 * (*Block)[0])
    return;
  for (int64_t Start = End - (*Block)[0]; Start >= Begin;
       Start -= (*Block)[0]) {
    Picture.line(X(Start), 0, X(Start), 26);
    Picture.text(X(Start) + 5, 15, "block " + itostr(Start / (*Block)[0]),
                 "start");
  }
}

struct Bar {
  std::string Name;
  double Milliseconds;
  StringRef Class;
  std::string Remark;
};

void drawBars(ArrayRef<Bar> Bars, const std::string &Caption,
              raw_ostream &Out) {
  constexpr double Pitch = 28, Longest = Width - Margin - 330;
  const double Slowest =
      std::ranges::max(Bars, {}, &Bar::Milliseconds).Milliseconds;
  Figure Picture(Out, Pitch * Bars.size(), Caption);
  for (auto [Row, Each] : enumerate(Bars)) {
    const double Length = Longest * Each.Milliseconds / Slowest;
    Picture.rowName(Row * Pitch, Each.Name);
    Picture.box(Margin, Row * Pitch, Length, 22, Each.Class);
    Picture.text(Margin + Length + 8, Row * Pitch + 15,
                 formatv("{0:F3} ms{1}", Each.Milliseconds, Each.Remark),
                 "start");
  }
}

} // namespace

std::string escaped(StringRef Text) {
  std::string Html;
  raw_string_ostream Out(Html);
  printHTMLEscaped(asUtf8(Text), Out);
  return Html;
}

void drawWitness(const Finding &F, raw_ostream &Out) {
  const json::Object &Witness = F.Witness;
  const std::optional<int64_t> Extent = Witness.getInteger("extent"),
                               First = Witness.getInteger("index"),
                               Last = Witness.getInteger("lastIndex");
  if (auto Offsets = fact<LaneOffsets>(Witness, "laneOffsets");
      Offsets && Witness.get("ways"))
    drawBanks(*Offsets, Out);
  else if (Offsets)
    drawSectors(*Offsets, Witness.getInteger("elementBytes").value_or(1), Out);
  else if (std::optional<int64_t> Idle = Witness.getInteger("idleLanes"))
    drawIdleLanes(*Idle, Out);
  else if (Extent && First && Last)
    drawOverrun(Witness, *Extent, *First, *Last, Out);
}

void drawTiming(const json::Object &Evidence, raw_ostream &Out) {
  if (!Evidence.get("slowdown"))
    return;
  auto Time = [&](StringRef Side) {
    return *Evidence.getObject(Side)->getNumber("milliseconds");
  };
  drawBars({{"as written", Time("subject"), "bad"},
            {"fixed", Time("control"), "good"}},
           "Median time on the GPU.", Out);
}

void drawSweep(const json::Object &Facts, raw_ostream &Out) {
  const auto Points = fact<std::vector<probe::SweepPoint>>(Facts, "sweep");
  if (!Points)
    return;
  const double Fastest =
      std::ranges::min(*Points, {}, &probe::SweepPoint::Milliseconds)
          .Milliseconds;
  std::vector<Bar> Bars;
  for (const probe::SweepPoint &Point : *Points)
    Bars.push_back(
        {Point.Config.Block.str(), Point.Milliseconds,
         Point.Milliseconds == Fastest ? "good" : "busy",
         formatv("{0}{1}", Point.AsWritten ? ", as written" : "",
                 Point.Suggested ? ", the occupancy API's choice" : "")});
  drawBars(Bars, "Median time by block size.", Out);
}

} // namespace launchlint
