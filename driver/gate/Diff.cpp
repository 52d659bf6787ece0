#include "gate/Diff.h"

#include "gate/Baseline.h"
#include "gate/Folding.h"
#include "gate/Suppressions.h"
#include "project/SourceTree.h"
#include "python/Script.h"
#include "run/LintPaths.h"

using namespace llvm;

namespace launchlint {
namespace {

StringSet<> filesBehind(const Results &Run) {
  StringSet<> Files;
  for (const LintedFile &Unit : Run.Files) {
    Files.insert_range(Unit.Sources);
    for (const LintedFile &Other : Unit.Linked)
      Files.insert_range(Other.Sources);
  }
  return Files;
}

/// Only these can have had the findings: their own units, and, if their code
/// may have moved, the sources that have changed or gone.
std::vector<std::string> unitsToCompare(const Results &Run,
                                        const Overrides &Old) {
  std::set<std::string> Origins, Units;
  bool MayHaveMoved = false;
  for (const Finding &F : Run.Findings) {
    Origins.insert(F.Launch.File.empty() ? F.Where.File : F.Launch.File);
    MayHaveMoved |= Old.changes(F.Launch.File) || Old.changes(F.Where.File);
  }
  for (const LintedFile &Unit : Run.Files)
    if (any_of(Unit.Sources, [&](const std::string &File) {
          return Origins.contains(File);
        })) {
      Units.insert(Unit.Path);
      MayHaveMoved |= Old.changes(Unit.Path);
    }
  for (const std::string &File : make_first_range(Old))
    if (const FileKind Kind = kindOf(File);
        MayHaveMoved && (Kind != FileKind::Other || python::isScript(File)) &&
        (Kind != FileKind::Header || !isFile(File, {})))
      Units.insert(File);
  std::erase_if(Units,
                [&](const std::string &File) { return !isFile(File, Old); });
  return {Units.begin(), Units.end()};
}

} // namespace

Expected<Comparison> compare(const Results &Run, const Revision &Base,
                             Settings Given, const Overrides &Unsaved) {
  Expected<OldTree> Old = Base.tree(filesBehind(Run));
  if (!Old)
    return Old.takeError();
  if (!Old->Files.changesAny() && !Unsaved.changesAny())
    return Comparison{std::vector<bool>(Run.Findings.size(), true)};

  Comparison Result;
  for (const std::string &File : Old->Generated)
    Result.Doubts.push_back("git has no old text of " + displayPath(File));
  Given.DistrustsCommands = Old->HasOtherBuild;
  Given.PlanExperiments = nullptr;
  Results Before;
  // The change may be what mends a broken configuration.
  if (Error E = lintUnits(unitsToCompare(Run, Old->Files), Given, Old->Files)
                    .moveInto(Before))
    Result.Doubts.push_back("the old revision cannot be linted: " +
                            toString(std::move(E)));
  for (const LintedFile &Unit : Before.Files)
    if (!Unit.Failure.empty())
      Result.Doubts.push_back("the old " + displayPath(Unit.Path) +
                              " failed: " + Unit.Failure);

  TextCache OldTexts(Old->Files), Texts(Unsaved);
  Suppressions Comments(OldTexts);
  takeConsequences(Before.Findings);
  erase_if(Before.Findings,
           [&](const Finding &F) { return Comments.silences(F); });
  keepOnePerFault(Before.Findings);
  // Findings about the comments themselves are old if their file is.
  for (const Finding &F : Run.Findings)
    if (F.Check == NoLintCheck && OldTexts[F.Where.File].text().contains(
                                      Texts[F.Where.File].line(F.Where.Line)))
      Before.Findings.push_back(F);
  Baseline Known;
  for (const Finding &F : Before.Findings)
    Known.add(F, F.Check == NoLintCheck ? Texts : OldTexts);
  Result.IsOld = Known.accepts(Run.Findings, Texts);
  return Result;
}

} // namespace launchlint
