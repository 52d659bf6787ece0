// Finds values that make a condition hold, or shows that there are none. It
// tries the preferred boundary first and halves ranges from there; a witness is
// always one that evaluation has confirmed.
#pragma once

#include "model/Traversal.h"

namespace launchlint {

/// Work left for all the searches of one launch, in evaluated operations.
struct Budget {
  int64_t Left = 6'000'000;
  /// Some search ended with neither a witness nor a proof that there is none.
  bool LeftUndecided = false;
  bool spent() const { return Left <= 0; }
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

/// Values under which \p Condition holds whatever the opaque values are.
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
