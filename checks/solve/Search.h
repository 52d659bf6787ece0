// Finds values that make a condition hold, or shows that there are none. It
// tries the preferred boundary first and halves ranges from there; a witness is
// always one that evaluation has confirmed.
#pragma once

#include "model/Traversal.h"

namespace launchlint {

/// Work left for all the searches of one launch. It is counted, not timed, so
/// that results do not depend on the machine.
struct Budget {
  /// In evaluated operations.
  int64_t Left = 6'000'000;
  /// For Z3, in its own units.
  int64_t SolverLeft = 600'000;
  /// Z3 gets the least work for each question, and a failure does not make it
  /// give up sooner on later ones.
  bool IsBrief = false;

  bool spent() const { return Left <= 0; }
  /// In evaluated operations, which take a third of the time of Z3's unit.
  int64_t workSince(const Budget &Before) const {
    return Before.Left - Left + 3 * (Before.SolverLeft - SolverLeft);
  }
};

struct Choice {
  Range Allowed;
  Int Preferred = 0;
};

/// How a search may choose each symbol that has no value yet.
using Chooser = llvm::function_ref<Choice(Expr Sym)>;
Choice preferLow(Expr Sym);
/// The last block and thread, and the first iteration.
Choice preferLastThread(Expr Sym);

struct SearchResult {
  std::optional<Assignment> Witness;
  /// Shown to have no solution. If neither this nor a witness, it is undecided.
  bool Impossible = false;
};

/// Treats opaque symbols like any other, so this alone is evidence of nothing.
SearchResult solve(Expr Condition, const Assignment &Known, Budget &Work,
                   Chooser Choose = preferLow);

/// Like `solve`, but asks Z3 what a short search leaves open.
SearchResult decide(Expr Condition, const Assignment &Known, Budget &Work,
                    Chooser Choose = preferLow);

/// Like `decide`, for runs in which nothing overflows. Values that it finds are
/// only a hint, as they have not been evaluated in C++'s own arithmetic.
SearchResult decideWithoutOverflow(Expr Condition, const Assignment &Known,
                                   Budget &Work, Chooser Choose = preferLow);

/// \p Condition, with each test of an opaque value taken to fail.
Expr whateverIsOpaque(Expr Condition, const Assignment &Known);

/// Values under which \p Condition holds whatever the opaque values are. Data
/// that is only tested may be chosen.
std::optional<Assignment> findWitness(Expr Condition, const Assignment &Known,
                                      Budget &Work, Chooser Choose = preferLow);

/// True only if no values, opaque ones included, make \p Condition hold.
bool isImpossible(Expr Condition, const Assignment &Known, Budget &Work);

/// The witness at which \p Objective is greatest.
std::optional<Assignment> findGreatest(Expr Objective, Expr Condition,
                                       const Assignment &Known, Budget &Work);

/// Puts the loops in \p Roots that a witness leaves open at their start.
void startOpenLoops(Assignment &Witness, llvm::ArrayRef<Expr> Roots);

/// A range that holds \p Value wherever \p Condition holds; it may be wider.
Range boundWhere(Expr Value, Expr Condition, const Assignment &Known);

} // namespace launchlint
