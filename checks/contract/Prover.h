// Decides a condition over all the inputs that reach a launch.
#pragma once

#include "contract/Contract.h"

namespace launchlint {

class Prover {
public:
  struct Scope {
    /// Sizes go from 1 to here, unless the code tests them against more.
    Int Largest = LargestOrdinary;
    bool IsAccepted = true; ///< By the GPU.
    /// Every input may have any value of its type.
    bool IsUnlimited = false;
  };

  explicit Prover(Contract &A);

  /// Values that make \p Condition hold, or that there are none. Opaque values
  /// are free, and nothing overflows.
  SearchResult find(Expr Condition, Scope Within);
  bool rulesOut(Expr Condition, Scope Within);

  /// The symbols on which a scope has a bearing.
  ExprSet sizesIn(Expr Condition) const;
  /// Only ever compared with a constant, as a mode or a flag is.
  bool isSwitch(Expr Sym) const { return !Computed.contains(Sym); }

private:
  struct Fact {
    Expr Holds;
    ExprSet Symbols;
    bool IsLimit = false; ///< Of the GPU, on the grid and block.
  };

  void classify();
  bool isSize(Expr Sym) const;
  Expr factsFor(Expr Condition, bool IsAccepted) const;

  Contract &A;
  std::vector<Fact> Facts;
  /// The host's symbols that are computed with, and those that a cap or a
  /// branch tests.
  ExprSet Computed, Capped;
  llvm::DenseMap<std::tuple<Expr, int64_t, unsigned>, bool> RuledOut;
};

} // namespace launchlint
