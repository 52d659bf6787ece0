// Remembers what the source calls each value and where it computes it, so that
// messages and fixes can speak in its words.
#pragma once

#include "ir/Module.h"
#include "model/Launch.h"

namespace launchlint {

struct Machine;

class Naming {
public:
  explicit Naming(Machine &M) : M(M) {}

  /// \p Value as it goes into \p V: a constant gets the name as a label.
  Expr named(Expr Value, const ir::Variable &V, bool Declares);
  Expr read(Expr Value, const ir::Node &Where);
  /// \p Value, with an input for each size in it that was not traced.
  Expr withInputs(Expr Value);
  void noteOperator(Expr Result, const ir::Node &Operator);
  /// \p Value as the first argument of a dim3 gives it.
  Expr firstSide(Expr Value, const ir::Node &Argument);
  /// Hands \p L the spellings of all that is in \p Roots.
  void attach(const Launch &L, llvm::ArrayRef<Expr> Roots);

private:
  Machine &M;
  llvm::DenseMap<Expr, Spelling> Written;
  llvm::DenseMap<Expr, Expr> InputsFor;
};

} // namespace launchlint
