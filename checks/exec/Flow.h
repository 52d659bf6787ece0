// Where execution stands. Both arms of a branch are run and their states
// merged; a path that jumps waits until the flow comes to its target.
#pragma once

#include "exec/Memory.h"
#include "ir/Node.h"

namespace launchlint {

/// A state that left the normal flow.
struct Jump {
  State From;
  Expr Value = {};                 ///< Of a return.
  const ir::Node *Where = nullptr; ///< The statement that jumps.

  bool isGoto() const { return Where && Where->Is == ir::Code::Goto; }
};

class Flow {
public:
  explicit Flow(Memory &Mem) : Mem(Mem) {}

  Expr condition() const { return allOf(Now.Path); }
  bool dead() const { return Now.Dead; }

  Expr branch(Expr Condition, llvm::function_ref<Expr()> Then,
              llvm::function_ref<Expr()> Else);
  void jump(std::vector<Jump> &To, Jump Leaving);
  /// Merges \p Arriving into the present state, and their values into \p Value.
  Expr resume(std::vector<Jump> Arriving, Expr Value = {});
  /// The program stops here.
  void abort();

  bool exhausted() const { return Steps > StepLimit; }
  /// Whether what happens now goes into the model.
  bool records() const { return Recording && !Now.Dead && !exhausted(); }
  void addCost(unsigned Operations) { Cost += Recording ? Operations : 0; }

  State Now;
  /// Off while a loop is only being explored.
  bool Recording = true;
  /// How many of the loops around this point are.
  unsigned Exploring = 0;
  uint64_t Steps = 0, StepLimit = 0;
  /// Steps on the recorded pass, with loop bodies counted many times.
  unsigned Cost = 0;
  /// Counts of the paths that have left the flow, and of those that ended.
  unsigned Jumps = 0, Aborts = 0;

private:
  Memory &Mem;
};

} // namespace launchlint
