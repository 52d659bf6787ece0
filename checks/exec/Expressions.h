// Evaluates expression nodes.
#pragma once

#include "ir/Node.h"
#include "model/Expr.h"

namespace launchlint {

struct Machine;

class Expressions {
public:
  explicit Expressions(Machine &M) : M(M) {}

  /// An object of class type is built at \p Into where that can be done; the
  /// result is its address either way.
  Expr eval(const ir::Node &N, Expr Into = {});
  Expr condition(const ir::Node &N);
  void initialize(Expr Address, const ir::Type &Type, const ir::Node &Init);

private:
  Expr evalNode(const ir::Node &N, Expr Into);
  Expr useBitField(const ir::Node &Place, bool Writes);
  Expr load(const ir::Node &N);
  Expr assign(const ir::Node &N);
  Expr compute(Op Operator, Expr A, Expr B, const ir::Type &Type,
               const ir::Node *Written);
  Expr binary(const ir::Node &N);
  Expr logical(const ir::Node &N);
  Expr arm(const ir::Node &N, Expr Into);
  Expr choice(const ir::Node &N, Expr Into);
  Expr temporary(const ir::Node &N);
  Expr aggregate(const ir::Node &N, Expr Into);
  Expr allocate(const ir::Node &N);

  Machine &M;
};

} // namespace launchlint
