// A git revision of the project, as text that stands in for the working tree's.
#pragma once

#include "support/Files.h"

#include "llvm/ADT/StringSet.h"

namespace launchlint {

struct OldTree {
  Overrides Files;
  /// Files that were read now and that git ignores, such as generated headers.
  /// The old tree lacks them.
  std::vector<std::string> Generated;
  /// The build's files have changed, so compile commands that git does not hold
  /// may have too.
  bool HasOtherBuild = false;
};

class Revision {
public:
  /// In each of \p Checkouts, the commit at which its branch left \p Name.
  static llvm::Expected<Revision> find(llvm::StringRef Name,
                                       const std::set<std::string> &Checkouts);

  /// \p Read are the files that linting the working tree has read. Only git's
  /// objects are opened.
  llvm::Expected<OldTree> tree(const llvm::StringSet<> &Read) const;

private:
  /// For each checkout.
  std::map<std::string, std::string> Commits;
};

} // namespace launchlint
