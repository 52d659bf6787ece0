// The order in which people are told: what is broken, then each habit of the
// project as one entry, then remarks.
#pragma once

#include "support/Results.h"

namespace launchlint {

/// The findings of one check that say the same of launch after launch.
struct Habit {
  /// The most severe comes first.
  std::vector<const Finding *> Findings;
  /// "177 launches in 15 files are never checked for errors".
  std::string Summary;
  /// What to run about it, as a sentence that ends with the command.
  std::string Remedy;
};

struct Outline {
  /// Errors, then warnings; those of a habit's check come last.
  std::vector<const Finding *> Faults;
  std::vector<Habit> Habits;
  std::vector<const Finding *> Remarks;
};

/// Whether a project tends to have it at every launch or at none.
bool mayBeHabit(const Finding &F);

/// \p Arguments make the command line lint the same files with the same flags.
/// Unless it \p Folds, there are no habits.
Outline outlineOf(const Results &Run, bool Folds,
                  llvm::ArrayRef<std::string> Arguments);

} // namespace launchlint
