// The mathematics of a loop: closed forms for the values that it carries from
// one iteration to the next, and the number of its trips.
#pragma once

#include "exec/Memory.h"

namespace launchlint {

/// A scalar that the loop changes.
struct Carried {
  Cell Start;
  Expr Head; ///< Stands for its value, or its offset, at the top of the loop.
  const Buffer *Within = nullptr; ///< For a pointer that stays in one buffer.
  std::optional<Induction> Rule = {};
  /// Where the variable started with which it is exchanged on every trip.
  Expr Exchanged = {};

  Expr at(Expr Iteration) const;
  Cell holding(Expr Value) const;
  /// Its value, or its offset, in \p In. None if it is gone.
  Expr valueIn(const State &In) const;
};

class Recurrence {
public:
  /// The symbols from \p FirstId on were made within the loop.
  Recurrence(uint32_t FirstId, bool TestsFirst)
      : FirstId(FirstId), TestsFirst(TestsFirst) {}

  bool isFresh(Expr Value) const {
    return Value.node()->NewestUnknown >= FirstId;
  }
  bool isFreshInput(Expr Value) const {
    return Value.op() == Op::Symbol && Value.has(kind::Input) &&
           Value.node()->Id >= FirstId;
  }
  /// \p Backedge is the state after one iteration from the heads.
  void findRule(Carried &C, const State &Backedge, llvm::StringRef Name) const;
  /// \p Value, which is in terms of the heads, in the given iteration.
  Expr inIteration(Expr Value, Expr Iteration) const;
  /// After \p Times trips, which may be unknown, for a variable that some trips
  /// set afresh, as in `if (differs) start = i;`. None for any other variable.
  Expr lastAssigned(const Carried &C, const State &Backedge, Expr Times) const;
  /// What the given iteration adds to a pointer that has no rule because the
  /// amount follows the loop's other variables. None for anything else.
  Expr drift(const Carried &C, const State &Backedge, Expr Iteration) const;
  /// None if unknown. Only for a loop that its own condition ends.
  Expr countTrips() const;
  /// False if a `!=` ends the loop, and the counter may step past that value.
  bool endsExactly() const { return !MayStepPast; }
  /// Holds if all iterations before this one went round again.
  Expr reaches(Expr Iteration) const;
  /// The loop's test holds in no iteration beyond its trips, so the condition
  /// on the path already says all.
  bool testBoundsTrips() const;
  /// The variable at the top of that iteration. It needs a rule.
  Expr valueAt(const Carried &C, Expr Iteration) const;
  /// Holds while no variable overflows that must not.
  Expr staysInType(Expr Iteration) const;
  Expr newCounter(Kinds Kind, Kinds Implied = 0) const;

  std::vector<Carried> Changing;
  /// What the loop's exits test to go round again, in terms of the heads.
  Expr Repeats;
  Expr Trips;

private:
  bool mayWrap(const Carried &C) const;
  Expr tripsWhile(Expr Test) const;
  bool hasClosedForm(Expr Value) const;

  const uint32_t FirstId;
  const bool TestsFirst;
  mutable bool MayStepPast = false;
};

} // namespace launchlint
