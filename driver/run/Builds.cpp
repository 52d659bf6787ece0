#include "run/Builds.h"

#include "project/Words.h"
#include "run/Scripts.h"
#include "run/UnitRunner.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {
namespace {

constexpr size_t MaxSwitches = 4;

/// Those that may include one of \p Files, going by file names alone.
std::vector<std::string> possibleIncluders(const std::set<std::string> &Files,
                                           SourceTree &Tree) {
  StringSet<> Names;
  std::set<std::string> Found = Files, Roots;
  for (const std::string &File : Files) {
    Names.insert(sys::path::filename(File));
    Roots.insert(projectRoot(File));
  }
  for (size_t Known = 0; Known != Found.size();) {
    Known = Found.size();
    for (const std::string &Root : Roots)
      for (const std::string &File : Tree.filesBelow(Root))
        if (kindOf(File) != FileKind::Other && Tree.isFile(File) &&
            any_of(Tree.facts(File).Includes, [&](const IncludeLine &Line) {
              return Names.contains(sys::path::filename(Line.Name));
            })) {
          Found.insert(canonicalPath(File));
          Names.insert(sys::path::filename(File));
        }
  }
  return {Found.begin(), Found.end()};
}

/// Adds the macros of each `#if` around a line that may define one of \p Names.
void addSwitches(StringRef Text, const std::set<std::string> &Names,
                 std::set<std::string> &Switches) {
  auto Defines = [](StringRef In, StringRef Name) {
    return In.contains(("define " + Name).str());
  };
  SmallVector<std::string> Open;
  for (const StringRef Line : split(Text, '\n')) {
    StringRef Directive = Line.ltrim();
    const bool IsDirective = Directive.consume_front("#");
    Directive = Directive.ltrim();
    if (IsDirective && Directive.starts_with("if"))
      Open.emplace_back(Directive.drop_while(isAlpha));
    else if (IsDirective && Directive.starts_with("elif") && !Open.empty())
      Open.back() += Directive.drop_while(isAlpha);
    else if (IsDirective && Directive.starts_with("endif") && !Open.empty())
      Open.pop_back();
    else if (any_of(Names, [&](const std::string &Name) {
               return Defines(Line, Name) || Line.contains("undef " + Name) ||
                      Line.contains("void " + Name);
             }))
      forEachWord(join(Open, " "), [&](const Word &Each) {
        // A guard is set by the file itself, and the reserved names by the
        // compiler.
        if (Each.Text != "defined" && !Each.Text.starts_with("__") &&
            !Defines(Text, Each.Text) && Switches.size() < MaxSwitches)
          Switches.emplace(Each.Text);
      });
  }
}

void addBuilds(const Job &Unit, size_t Command,
               const std::set<std::string> &Names, const Overrides &Unsaved,
               std::vector<Build> &All) {
  const Build Plain{
      .Unit = Unit.File, .Command = Command, .Reads = Unit.Reads.Files};
  All.push_back(Plain);
  if (Unit.Reads.TestsArchitecture)
    for (const std::string &Arch : Unit.Flags.OlderArchs)
      All.emplace_back(Plain).Arch = Arch;
  std::set<std::string> Switches;
  for (const std::string &File : Unit.Reads.Files)
    addSwitches(expectedToOptional(readSource(File, Unsaved)).value_or(""),
                Names, Switches);
  for (const std::string &Macro : Switches)
    for (const char *Option : {"-D", "-U"})
      All.emplace_back(Plain).Macro = Option + Macro;
}

void summarize(const UnitResult &Done, ParseResult &Result) {
  const ParseNotes &Notes = Done.Parsed;
  Result.ErrorCount += Notes.ErrorCount + Notes.LibraryErrorCount;
  if (!Done.Report.Failure.empty())
    Result.Complaints.push_back(Done.Report.Failure);
  for (const StringRef Each : Notes.Errors)
    Result.Complaints.emplace_back(Each.split(": ").second);
  for (const std::string &Header : Notes.MissingHeaders)
    Result.Complaints.push_back("'" + Header + "' is not found");
  for (const std::string &Macro : Notes.GuessedMacros)
    Result.Complaints.push_back("it needs " + Macro);
}

} // namespace

Expected<std::vector<Build>> buildsOf(const std::set<std::string> &Files,
                                      const std::set<std::string> &Names,
                                      const Settings &Given,
                                      const Overrides &Unsaved) {
  Expected<Toolkit> Cuda = findToolkit(Given.CudaPath);
  if (!Cuda)
    return Cuda.takeError();
  Project Sources(Given, *Cuda, Unsaved);
  std::vector<Build> All;
  const std::vector<std::string> Units =
      possibleIncluders(Files, Sources.tree());
  // A header is parsed on its own only if no source includes it.
  for (const bool OfHeaders : {false, true})
    for (const std::string &File : Units) {
      if (python::isScript(File)) {
        if (!OfHeaders)
          All.push_back({.Unit = File, .Reads = {File}});
        continue;
      }
      const bool IsSource = kindOf(File) == FileKind::Cuda ||
                            kindOf(File) == FileKind::HostSource;
      if (IsSource == OfHeaders ||
          (OfHeaders &&
           (!Files.contains(File) || any_of(All, [&](const Build &Each) {
             return Each.Reads.contains(File);
           }))))
        continue;
      for (size_t Command = 0; Command < Sources.buildsOf(File); ++Command) {
        Expected<Job> Unit = Sources.jobFor(File, Command);
        if (!Unit)
          return Unit.takeError();
        if (any_of(Files, [&](const std::string &Each) {
              return Unit->Reads.Files.contains(Each);
            }))
          addBuilds(*Unit, Command, Names, Unsaved, All);
      }
    }
  return All;
}

Expected<std::vector<ParseResult>> parseEach(ArrayRef<Build> Builds,
                                             const Settings &Given,
                                             const Overrides &Unsaved) {
  Expected<Toolkit> Cuda = findToolkit(Given.CudaPath);
  if (!Cuda)
    return Cuda.takeError();
  Overrides Texts = Unsaved;
  Scripts Embedding(Texts);
  Project Sources(Given, *Cuda, Texts);
  std::vector<ParseResult> Results(Builds.size());
  std::vector<Job> Jobs;
  std::vector<ParseResult *> Owners;
  for (auto [Each, Result] : zip(Builds, Results)) {
    Scripts::Opened Own{.Units = {Each.Unit}};
    if (python::isScript(Each.Unit))
      Own = Embedding.open(Each.Unit);
    if (Own.HasSyntaxErrors || !Own.Failure.empty())
      Result.Complaints.emplace_back("the script does not parse");
    for (const std::string &File : Own.Units) {
      Job &Unit = Jobs.emplace_back();
      Owners.push_back(&Result);
      if (Error E = Sources.jobFor(File, Each.Command).moveInto(Unit))
        return E;
      Unit.For = Job::ParseErrors;
      if (!Each.Arch.empty())
        Unit.Flags.Arch = Each.Arch;
      if (!Each.Macro.empty())
        Unit.Flags.Macros.push_back(Each.Macro);
      Unit.HeedsNdebug = Each.Macro == "-DNDEBUG";
    }
  }
  WordIndex Words(Sources.tree(), Texts);
  UnitRunner(Given, *Cuda, Texts, Sources, Words)
      .run(Jobs, [&](const Job &Unit, const UnitResult &Done) {
        summarize(Done, *Owners[&Unit - Jobs.data()]);
      });
  return Results;
}

} // namespace launchlint
