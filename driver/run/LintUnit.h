// Lints one translation unit, with whatever else it needs of the project.
#pragma once

#include "model/Finding.h"
#include "run/ProjectModules.h"

namespace launchlint {

struct UnitResult {
  FileReport Report;
  ParseNotes Parsed;
  std::vector<LinkedUnit> Linked;
  ProjectModules::Answers Answers;
  /// The other files that it needed and that could not be read, and why.
  std::map<std::string, std::string> LinkFailures;
  /// If the job seeks them: the other units whose launches it calls.
  std::vector<std::string> Launchers;
};

llvm::json::Value toJSON(const UnitResult &Result);
bool fromJSON(const llvm::json::Value &Json, UnitResult &Result,
              llvm::json::Path Path);

UnitResult lintUnit(const Job &Unit, LoweredUnit Own, ProjectModules &Others,
                    const Planning *PlanExperiments, const Overrides &Unsaved);

} // namespace launchlint
