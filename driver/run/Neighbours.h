// What a translation unit needs from the other sources of its project.
#pragma once

#include "project/Project.h"

namespace launchlint {

class Neighbours {
public:
  Neighbours(Project &Sources, const Overrides &Unsaved)
      : Sources(Sources), Unsaved(Unsaved) {}

  /// The definitions of \p Helpers for \p Unit: of each, the nearest, if no
  /// other is as near.
  std::vector<Borrowed> definitionsOf(llvm::ArrayRef<std::string> Helpers,
                                      const Job &Unit);

  /// The sources below \p Root that may call \p Function and do not define it.
  std::vector<std::string> callersOf(llvm::StringRef Function,
                                     llvm::StringRef Root);

  /// The sources that are all the users of the \p Function that \p Unit has.
  /// None if there are none, or if the text cannot tell. Tests and examples are
  /// left out: they show some of the uses, not all.
  std::vector<std::string> onlyUsersOf(llvm::StringRef Function,
                                       const Job &Unit);

  /// The unit's folder has exactly one `main`, and something there uses the
  /// function.
  bool servesProgram(llvm::StringRef Function, const Job &Unit);
  bool defines(llvm::StringRef File, llvm::StringRef Function) const;

private:
  const std::map<std::string, std::string> &textsBelow(llvm::StringRef Root,
                                                       bool Headers = false);

  Project &Sources;
  const Overrides &Unsaved;
  std::map<std::pair<std::string, bool>, std::map<std::string, std::string>>
      Texts;
};

} // namespace launchlint
