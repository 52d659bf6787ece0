// Applies fixes to text in memory, round by round. One is kept only if it edits
// the project's own files, parses, and takes its finding away.
#pragma once

#include "fix/Edits.h"
#include "gate/Gate.h"
#include "support/IndexedText.h"

namespace launchlint {

class Fixer {
public:
  using Linting =
      llvm::function_ref<llvm::Expected<GatedResults>(const Overrides &)>;

  Fixer(llvm::ArrayRef<std::string> Paths, const Settings &Given,
        bool AllowUnsafe);

  /// The fixes for one round, all of which parse. They point into \p Run.
  llvm::Expected<ChosenFixes> choose(const Results &Run);
  /// \p Run is of the files as they are, and becomes that of the draft.
  llvm::Error fix(GatedResults &Run, Linting Lint);
  /// Why the findings of \p Run that have a fix are still there.
  void explain(const Results &Run, llvm::raw_ostream &Out) const;

  /// The new text of each file that has changed.
  Overrides Draft;
  /// A line for each fix in the draft.
  std::string Log;

private:
  /// Names a fix, although its line may move.
  std::string keyOf(const Finding &F, const Fix &Remedy) const;
  /// Empty if it may be tried.
  std::string whyRefused(const Results &Run, const Finding &F,
                         const Fix &Remedy) const;
  bool refuseUseless(const Results &Before, const ChosenFixes &Chosen,
                     const Results &After);

  const Settings &Given;
  std::set<std::string> Roots;
  bool AllowUnsafe;
  mutable TextCache Texts;
  std::map<std::string, std::string> Refused;
};

} // namespace launchlint
