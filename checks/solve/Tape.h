// Conditions flattened for repeated evaluation over ranges of their variables.
#pragma once

#include "model/Traversal.h"

namespace launchlint {

/// A range for each of a tape's variables.
using Box = llvm::SmallVector<Range, 12>;

class Tape {
public:
  enum class Outcome : uint8_t { Fails, Holds, Open };

  struct Step {
    Op Operator = Op::Literal;
    IntType Type;
    std::array<unsigned, 3> Operands{}; ///< For a symbol, its variable.
  };

  explicit Tape(const Assignment &Known) : Known(Known) {}

  void require(Expr Condition) { Conditions.push_back(add(Condition)); }
  /// Adds an expression whose range is wanted, and returns its slot.
  unsigned add(Expr E);

  llvm::ArrayRef<Expr> variables() const { return Variables; }
  llvm::ArrayRef<Step> steps() const { return Steps; }
  llvm::ArrayRef<unsigned> conditions() const { return Conditions; }
  size_t size() const { return Steps.size(); }
  /// The same for tapes that differ only in their symbols. Equal \p Numbers
  /// are part of it.
  using Key = std::pair<uint64_t, uint64_t>;
  Key key(llvm::ArrayRef<Int> Numbers) const;

  /// Says whether the conditions hold nowhere in \p B or everywhere in it. If
  /// neither, shrinks \p B without losing a point where they hold.
  Outcome narrow(Box &B);
  /// After `narrow`: a range for the slot wherever the conditions hold.
  Range rangeAt(unsigned Slot) const { return Values[Slot]; }
  /// After an open outcome: the unsettled variables of the open condition that
  /// has the fewest.
  llvm::SmallVector<unsigned> openVariables(const Box &B);

private:
  /// Most steps are as they were in the pass before, and are passed over.
  enum : uint8_t {
    Changed = 1,     ///< The steps that use it are out of date.
    Constrained = 2, ///< A condition has narrowed it, so its operands may be.
  };

  static Range image(const Step &S, llvm::ArrayRef<Range> Of);
  bool hasChangedOperand(const Step &S) const;
  void evaluate(const Box &B);
  void limit(unsigned Slot, const Range &R, uint8_t Mark);
  bool forward();
  bool backward(Box &B);
  void narrowOperands(const Step &S, Range Result);

  const Assignment &Known;
  std::vector<Step> Steps;
  /// Each step's range over the last box: as it is, and where the conditions
  /// hold.
  std::vector<Range> Plain, Values;
  size_t Evaluated = 0; ///< Steps that have been given a range.
  std::vector<uint8_t> Marks;
  /// For each step, one more than the slot of a condition that uses it.
  std::vector<unsigned> LastNeededBy;
  std::vector<Expr> Variables;
  llvm::SmallVector<unsigned> Conditions, Open;
  llvm::DenseMap<Expr, unsigned> Slots;
};

} // namespace launchlint
