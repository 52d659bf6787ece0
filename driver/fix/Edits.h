// Choosing fixes and applying them to text.
#pragma once

#include "model/Finding.h"
#include "support/Files.h"

#include <set>

namespace launchlint {

struct ChosenFixes {
  /// Without overlaps; an edit that several findings share is here once.
  std::set<Edit> Edits;
  /// For each finding, the fix that was taken, or null.
  std::vector<const Fix *> Taken;
};

/// Takes the first usable fix of each finding, whole or not at all.
ChosenFixes
chooseFixes(llvm::ArrayRef<Finding> Findings,
            llvm::function_ref<bool(const Finding &, const Fix &)> IsUsable);

/// The new text of each file that \p Edits change. Nothing is written.
llvm::Expected<Overrides> applyEdits(llvm::ArrayRef<Edit> Edits,
                                     const Overrides &Unsaved = {});

} // namespace launchlint
