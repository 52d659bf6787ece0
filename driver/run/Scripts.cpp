#include "run/Scripts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace launchlint {
namespace {

Location locate(const python::Origin &From) {
  return launchlint::locate(Span{From.File, From.Begin, From.End});
}

size_t offsetIn(const SourceFile &File, int64_t Line, int64_t Column) {
  File.position(0);
  return File.LineStarts[std::clamp<int64_t>(Line, 1,
                                             std::ssize(File.LineStarts)) -
                         1] +
         Column - 1;
}

/// Arithmetic that reads the same in both languages, but for its divisions.
std::optional<std::string> asPython(StringRef Code) {
  static const Regex Arithmetic("^[A-Za-z0-9_ ()+*/-]*$"),
      Cast("\\) *[A-Za-z0-9_(]");
  if (!Arithmetic.match(Code) || Cast.match(Code) || Code.contains("sizeof"))
    return std::nullopt;
  return join(split(Code, '/'), "//");
}

std::string withoutBlanks(StringRef Text) { return join(split(Text, ' '), ""); }

std::optional<Note> cellOf(const python::Script &Notebook,
                           const Location &Where) {
  if (Notebook.Cells.empty() || Where.File != Notebook.File.Path)
    return std::nullopt;
  const size_t Offset = offsetIn(Notebook.File, Where.Line, Where.Column);
  for (const python::Cell &Each : Notebook.Cells) {
    const ArrayRef<python::Origin> Bytes = Each.Source.origins();
    const size_t At = partition_point(Bytes,
                                      [&](const python::Origin &Byte) {
                                        return Byte.End <= Offset;
                                      }) -
                      Bytes.begin();
    if (At < Bytes.size())
      return Note{Where,
                  formatv("this is line {0} of cell {1}",
                          Each.Source.text().take_front(At).count('\n') + 1,
                          Each.Number)};
  }
  return std::nullopt;
}

} // namespace

Scripts::Scripts(Overrides &Files)
    : Files(Files),
      Read([&Files](StringRef Path) -> std::optional<std::string> {
        return isFile(Path, Files) ? expectedToOptional(readScript(Path, Files))
                                   : std::nullopt;
      }) {
  Files.IsLasting |= !Files.changesAny();
}

Scripts::Opened Scripts::open(const std::string &Path) {
  const python::Script *Code = Read.script(Path);
  if (!Code)
    return {.Failure = toString(readScript(Path, Files).takeError())};
  Opened Made{{}, {Path}, Code->Failure, Code->hasErrors()};
  python::Extraction Found = extract(*Code, Read);
  for (python::Program &Each : Found.Programs) {
    const std::string Name =
        Path + "#/" +
        (Each.HeaderName.empty()
             ? formatv("embedded{0}.cu", Made.Units.size() + 1).str()
             : sys::path::filename(Each.HeaderName).str());
    for (const SourceFile *File : Each.Code.files())
      Made.Sources.insert(File->Path);
    Files[Name] = Each.Code.text();
    Files.Embedded[Name] = Each.Options;
    if (Each.HeaderName.empty())
      Made.Units.push_back(Name);
    Units[Name] = {Code, std::move(Each), {Name, Files[Name]}};
  }
  for (const python::Origin &Each : Found.Followed)
    Followed.insert(locate(Each));
  Gaps[Path] = std::move(Found.Gaps);
  return Made;
}

std::vector<LaunchRow> Scripts::gapsIn(StringRef Script) const {
  std::vector<LaunchRow> Rows;
  if (const auto Own = Gaps.find(Script); Own != Gaps.end())
    for (const python::Gap &Each : Own->second)
      if (const Location Where = locate(Each.Where); !Followed.contains(Where))
        Rows.push_back(
            skippedRow(Where, asUtf8(Each.Kernel), asUtf8(Each.Reason)));
  return Rows;
}

const Scripts::Unit *Scripts::unitAt(StringRef Path) const {
  const auto Found = Units.find(Path);
  return Found == Units.end() ? nullptr : &Found->second;
}

void Scripts::move(Location &Where) const {
  if (const Unit *In = unitAt(Where.File))
    Where = locate(In->Code.Code.originOf(
        offsetIn(In->Text, Where.Line, Where.Column),
        offsetIn(In->Text, Where.EndLine, Where.EndColumn)));
}

/// Reasons and parse errors name places as "file:line".
void Scripts::renamePlaces(std::string &Text, const Unit &In) const {
  const std::string Name = sys::path::filename(In.Text.Path).str() + ":";
  for (size_t At = 0; (At = Text.find(Name, At)) != std::string::npos;) {
    const bool HasFolder = StringRef(Text).starts_with(In.Text.Path);
    StringRef Rest = StringRef(Text).substr(At + Name.size());
    int64_t Line = 1, Column = 1;
    Rest.consumeInteger(10, Line);
    const bool HasColumn = HasFolder && Rest.consume_front(":") &&
                           !Rest.consumeInteger(10, Column);
    Location Where{In.Text.Path, Line, Column, Line, Column};
    move(Where);
    const std::string Place =
        HasColumn
            ? formatv("{0}:{1}:{2}", Where.File, Where.Line, Where.Column).str()
            : formatv("{0}:{1}", sys::path::filename(Where.File), Where.Line)
                  .str();
    At = HasFolder ? 0 : At;
    Text.replace(At, Text.size() - Rest.size() - At, Place);
    At += Place.size();
  }
}

bool Scripts::isShared(const Unit &Own, const python::Origin &Where) const {
  return any_of(make_second_range(Units), [&](const Unit &Other) {
    return &Other != &Own && Other.Of == Own.Of &&
           any_of(Other.Code.Code.origins(), [&](const python::Origin &Byte) {
             return Byte.IsVerbatim && Byte.File == Where.File &&
                    Byte.Begin == Where.Begin;
           });
  });
}

bool Scripts::move(Fix &Remedy) const {
  move(Remedy.Where);
  for (Edit &Change : Remedy.Edits) {
    const Unit *In = unitAt(Change.File);
    if (!In)
      continue;
    const python::MappedText &Code = In->Code.Code;
    const size_t Begin = Change.Offset, End = Begin + Change.Length;
    const python::Origin Place = Code.originOf(Begin, End);
    std::optional<std::string> Text;
    if (Begin >= In->Code.HostCodeAt) {
      const std::optional<std::string> Old =
          asPython(Code.text().slice(Begin, End));
      Text = asPython(Change.Replacement);
      if (!Old || !Text || Old->empty() ||
          withoutBlanks(*Old) !=
              withoutBlanks(Place.File->Text.slice(Place.Begin, Place.End)))
        return false;
      Remedy.Message = join(split(Remedy.Message, Change.Replacement), *Text);
      Remedy.require(false, "it changes Python code");
    } else if (const ArrayRef<python::Origin> Old = Code.origins().slice(
                   Begin, std::max<size_t>(Change.Length, 1));
               all_of(Old, std::mem_fn(&python::Origin::IsVerbatim)) &&
               equal(drop_end(Old), drop_begin(Old),
                     [](const python::Origin &A, const python::Origin &B) {
                       return A.End == B.Begin ||
                              (A.Quoting & python::quoting::Json);
                     })) {
      Text = python::quote(Change.Replacement, Place.Quoting);
      Remedy.require(In->Code.Caveats.empty() &&
                         !(Place.Quoting & (python::quoting::Braces |
                                            python::quoting::Percent)),
                     "Python fills in parts of this source");
      Remedy.require(!isShared(*In, Old.front()),
                     "the same text is compiled into another module too");
    }
    if (!Text) {
      Remedy.Edits.clear();
      Remedy.Safe = false;
      return true;
    }
    Change = {Place.File->Path, Place.Begin, Place.End - Place.Begin,
              std::move(*Text)};
  }
  return true;
}

void Scripts::move(Finding &F) const {
  const Unit *In = unitAt(F.Where.File);
  for (Location *Each : {&F.Where, &F.Launch, &F.KernelBody})
    move(*Each);
  for (Location &Each : concat<Location>(F.AlsoAt, F.InMacros))
    move(Each);
  for (Note &Each : F.Notes)
    move(Each.Where);
  for (std::optional<Note> *Each : {&F.Cause, &F.FollowsFrom})
    if (*Each)
      move((*Each)->Where);
  for (std::vector<Fix> *Fixes : {&F.Fixes, &F.Fallbacks})
    std::erase_if(*Fixes, [&](Fix &Each) { return !move(Each); });
  if (const std::optional<Note> Cell =
          In ? cellOf(*In->Of, F.Where) : std::nullopt)
    F.Notes.insert(F.Notes.begin(), *Cell);
}

void Scripts::move(LaunchRow &Row, const Unit &In) const {
  const bool KernelIsInside = Row.KernelBody.File == In.Text.Path;
  for (Outcome &Each : Row.Outcomes) {
    renamePlaces(Each.Detail, In);
    if (!KernelIsInside &&
        !(Row.Extent.Line <= Each.Line && Each.Line <= Row.Extent.EndLine))
      continue;
    // The end of a line of host code stands for the launch.
    const size_t End = In.Text.Text.find('\n', offsetIn(In.Text, Each.Line, 1));
    Each.Line = locate(In.Code.Code.originOf(End, End)).Line;
  }
  renamePlaces(Row.Reason, In);
  renamePlaces(Row.Runs.Reason, In);
  for (Location *Each : {&Row.Where, &Row.Extent, &Row.KernelBody})
    move(*Each);
  for (CallingContext &Way : Row.Contexts)
    for (Note &Each :
         concat<Note>(Way.Callers, Way.Buffers, Way.Assumptions, Way.Evident))
      move(Each.Where);
}

void Scripts::relocate(LintedFile &Linted, FileReport &Report) const {
  const Unit *In = unitAt(Linted.Path);
  if (!In)
    return;
  for (const Caveat &Limit : In->Code.Caveats)
    Report.qualify(Limit);
  for (Finding &F : Report.Findings)
    move(F);
  EmbeddedUnit &Own = Linted.Embedded.emplace(Linted.Path);
  for (LaunchRow &Row : Report.Launches) {
    move(Row, *In);
    Own.Launches.push_back(Row.Extent);
  }
  // One launch may be made from several entry points, each a function in C++.
  std::vector<LaunchRow> Rows;
  for (LaunchRow &Row : Report.Launches)
    if (const auto Same = std::ranges::find(Rows, Row.Where, &LaunchRow::Where);
        Same != Rows.end() && In->Code.IsLaunchedByPython)
      Same->merge(Row);
    else
      Rows.push_back(std::move(Row));
  Report.Launches = std::move(Rows);
  for (std::string &Message : Linted.ParseErrors)
    renamePlaces(Message, *In);
  std::set<std::string> Written{In->Of->File.Path};
  for (const std::string &Source : Linted.Sources) {
    const Unit *Part = unitAt(Source);
    if (!Part) {
      Written.insert(Source);
      continue;
    }
    Own.Texts.emplace(Source, Part->Text.Text);
    for (const SourceFile *File : Part->Code.Code.files())
      Written.insert(File->Path);
  }
  Linted.Sources = {Written.begin(), Written.end()};
  Linted.Path = In->Of->File.Path;
}

} // namespace launchlint
