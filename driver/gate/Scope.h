// Which entries of a baseline a run can speak for.
#pragma once

#include "gate/Baseline.h"
#include "project/Project.h"
#include "support/Results.h"
#include "llvm/ADT/StringSet.h"

namespace launchlint {

class RunScope {
public:
  RunScope(const Results &Run, llvm::ArrayRef<std::string> Paths,
           const Settings &Given, Project &Sources);

  /// If the entry's fault were still there, the run would have reported it.
  bool covers(const Baseline::Entry &Old) const;

private:
  Project &Sources;
  /// The folders that were linted whole, and the files that were.
  std::vector<std::string> Folders;
  llvm::StringSet<> Units;
  /// The files and kernels of launches that were not read in full.
  std::set<std::pair<std::string, std::string>> Unread;
};

} // namespace launchlint
