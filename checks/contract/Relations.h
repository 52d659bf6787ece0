// Whether the project says how a buffer's length and the sizes that drive an
// index into it belong together. Where it does not, its callers may be bound to
// keep them in step, and no choice of them is evidence.
#pragma once

#include "contract/Contract.h"

#include "llvm/ADT/EquivalenceClasses.h"

namespace launchlint {

enum class Relation : uint8_t {
  Tied,   ///< No relation that goes unsaid could keep the index inside.
  Partly, ///< They share some inputs, or the length is fixed.
  Apart,
};

class Relations {
public:
  explicit Relations(Contract &A);

  /// For an access to a buffer whose length is known.
  Relation of(const Access &Use);
  /// For the end of a copy or a memset.
  bool areTied(Expr Length, Expr End) const;

private:
  ExprSet defining(const ExprSet &Inputs) const;
  ExprSet drivingInputs(const Access &Use) const;
  bool overruns(const Access &Use, llvm::function_ref<Int(Expr)> SizeOf,
                Expr Factor = 1);
  bool isTiedByShape(const Access &Use, const ExprSet &Own,
                     const ExprSet &Driving);

  Contract &A;
  /// An input that a test makes equal to others, and those.
  llvm::DenseMap<Expr, ExprSet> Definitions;
  /// The axes of one array, and whatever a test compares with them.
  llvm::EquivalenceClasses<Expr> Shapes;
  /// One axis of each tensor.
  llvm::DenseMap<const Buffer *, Expr> OfTensor;
};

} // namespace launchlint
