// Walking, rewriting and evaluating expressions.
#pragma once

#include "model/Expr.h"

#include "llvm/ADT/SetVector.h"

#include <functional>

namespace launchlint {

using ExprList = llvm::SmallVector<Expr, 8>;
using ExprSet = llvm::SmallSetVector<Expr, 8>;

/// Visits each distinct node once, parents first. Returning false skips the
/// node's operands.
void walk(llvm::ArrayRef<Expr> Roots, llvm::function_ref<bool(Expr)> Visit);
bool contains(Expr Whole, Expr Part);

/// The symbols of these kinds, those in other symbols' constraints included.
ExprSet symbolsOf(llvm::ArrayRef<Expr> Roots, Kinds Mask);
inline ExprSet inputsOf(llvm::ArrayRef<Expr> Roots) {
  return symbolsOf(Roots, kind::Input);
}
bool isSubset(const ExprSet &Part, const ExprSet &Whole);
bool intersects(const ExprSet &A, const ExprSet &B);

/// The conditions that must all hold for \p Condition to hold.
ExprList conjuncts(Expr Condition);

/// The same operation on other operands.
Expr withOperands(Expr E, const std::array<Expr, 3> &Operands);

/// Replaces chosen subexpressions, remembering its work between calls.
class Substitution {
public:
  void replace(Expr From, Expr To) { Done[From] = To; }
  Expr operator()(Expr E);

private:
  llvm::DenseMap<Expr, Expr> Done;
};

/// Values for symbols, and through them for expressions.
class Assignment {
public:
  void set(Expr Sym, Int Value);
  void forget(Expr Sym);
  std::optional<Int> lookup(Expr Sym) const;
  /// None if the value depends on a symbol that has none.
  std::optional<Int> operator[](Expr E) const;
  /// For an expression that the caller knows to be determined.
  Int at(Expr E) const { return (*this)[E].value_or(0); }
  bool holds(Expr Condition) const { return (*this)[Condition] == Int(1); }
  /// What the value can still be.
  Range rangeOf(Expr E) const;
  /// A copy without the symbols of these kinds, and without remembered results.
  Assignment fork(Kinds Dropped = 0) const;

private:
  llvm::DenseMap<Expr, Int> Values;
  mutable llvm::DenseMap<Expr, Range> Remembered;
};

/// Prints in C++ syntax. \p NameOf may supply a name for any subexpression.
std::string print(Expr E, llvm::function_ref<std::string(Expr)> NameOf = {});

} // namespace launchlint
