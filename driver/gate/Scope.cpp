#include "gate/Scope.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace launchlint {
namespace {

std::string patternOf(StringRef Kernel) {
  return Kernel.split('<').first.str();
}

} // namespace

RunScope::RunScope(const Results &Run, ArrayRef<std::string> Paths,
                   const Settings &Given, Project &Sources)
    : Sources(Sources) {
  for (const std::string &Path : Paths)
    if (Given.ShardCount == 1 && sys::fs::is_directory(Path))
      Folders.push_back(canonicalPath(Path));
  for (const LintedFile &Unit : Run.Files) {
    if (!Unit.Failure.empty()) {
      Unread.emplace(Unit.Path, "");
      for (const std::string &File : Unit.Sources)
        Unread.emplace(File, "");
    } else if (!Unit.IsReportedInPart) {
      Units.insert(Unit.Path);
    }
  }
  // A missing header may be all that keeps a finding away.
  for (const LaunchRow &Row : Run.Launches)
    if (const LintedFile *Unit = Run.unitOf(Row.Where.File);
        Row.Status == Coverage::Skipped ||
        (Row.Status == Coverage::Partial && Unit &&
         !Unit->MissingHeaders.empty()))
      Unread.emplace(Row.Where.File, patternOf(Row.Kernel));
}

bool RunScope::covers(const Baseline::Entry &Old) const {
  const std::string &Origin =
      Old.LaunchFile.empty() ? Old.File : Old.LaunchFile;
  const Configuration *Config =
      expectedToOptional(Sources.configurationFor(Origin)).value_or(nullptr);
  if (!Config ||
      (!Config->Checks.contains(Old.Check) &&
       StringRef(Old.Check).starts_with("cuda-")) ||
      (Old.Certainty == nameOf(Certainty::Extreme) && !Config->Strict) ||
      Unread.contains({Origin, ""}) ||
      Unread.contains({Origin, patternOf(Old.Kernel)}))
    return false;
  // A file that is gone may have a new name anywhere in the project, and a
  // header may have includers anywhere.
  const bool NeedsProject =
      !sys::fs::exists(Origin) || kindOf(Origin) == FileKind::Header;
  const std::string Needed = NeedsProject ? projectRoot(Origin) : Origin;
  return (!NeedsProject && Units.contains(Origin)) ||
         any_of(Folders,
                [&](StringRef Folder) { return isWithin(Needed, Folder); });
}

} // namespace launchlint
