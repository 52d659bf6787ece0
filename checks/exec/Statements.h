// Executes statement nodes. Loops are left to LoopSummary.
#pragma once

#include "ir/Module.h"

namespace launchlint {

struct Machine;

class Statements {
public:
  explicit Statements(Machine &M) : M(M) {}

  void exec(const ir::Node &N);

private:
  void declare(const ir::Node &N);
  void declareStatic(const ir::Variable &V, const ir::Node &Init);
  void execIf(const ir::Node &N);
  bool onlyChecksErrors(const ir::Node &N) const;
  void execSwitch(const ir::Node &N);
  void execBreak(const ir::Node &N);
  void execReturn(const ir::Node &N);
  void execLabel(const ir::Node &N);
  void execTry(const ir::Node &N);

  Machine &M;
};

} // namespace launchlint
