// The sum-of-products form of an expression, from which strides are read.
#pragma once

#include "model/Traversal.h"

namespace launchlint {

struct Term {
  Expr Atom; ///< Varies, and is no sum or multiple of something simpler.
  Expr Coefficient;
};

/// Constant + the sum of the terms, provided that nothing wraps.
struct Linear {
  llvm::SmallVector<Term, 4> Terms;
  Expr Constant = 0;

  Expr coefficientOf(Expr Atom) const;
  /// The sum of the terms alone.
  Expr varyingPart() const;
};

/// \p Known settles choices that do not vary.
Linear linearize(Expr E, llvm::function_ref<bool(Expr)> Varies,
                 const Assignment &Known = {});
Linear linearize(Expr E, Kinds Varying, const Assignment &Known);

/// A condition of the form Value < Limit, where only Value varies.
struct UpperBound {
  Expr Value, Limit;
  Expr Written; ///< The side that Limit came from: `n` for `i <= n`.
};
std::vector<UpperBound> upperBounds(Expr Guard, Kinds Varying = kind::Varying);

/// The symbols of these kinds that are computed with, not merely tested.
ExprSet operandsIn(llvm::ArrayRef<Expr> Values, Kinds Mask);

/// A power of two that \p Value is a multiple of, whatever its symbols are.
Int powerOfTwoIn(Expr Value, int Depth = 0);
/// Any number that it is a multiple of where \p Given holds, and nothing wraps.
/// That is 0 for 0.
int64_t multipleIn(Expr Value, Expr Given, int Depth = 0);

} // namespace launchlint
