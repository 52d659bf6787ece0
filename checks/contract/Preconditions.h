// Which inputs the code itself expects. Nobody writes a test that cannot fail
// or rounds up a size that always divides, so a precondition that would make
// such code pointless is one that the code does not keep.
#pragma once

#include "contract/Prover.h"

namespace launchlint {

/// The small constant that the way to the launch tests \p Size against, if any.
std::optional<Int> statedLimit(Expr Size, const Contract &A);

class Preconditions {
public:
  Preconditions(const Program &P, Contract &A, Prover &Proofs)
      : P(P), A(A), Proofs(Proofs) {}

  /// The launch, or another of the same call, expects inputs that break it.
  bool contradict(Expr Precondition);

  /// What the code may take for granted of these inputs without saying so: that
  /// its divisions come out even, that vectors and tiles are whole, and that a
  /// row fits in a block.
  ExprList evidentPreconditions(const ExprSet &Inputs);

  /// It is `n % 4 == 0` for code that takes `n / 4` vectors and has no tail.
  /// That says more about `n` than a guard which the kernel has all the same.
  bool isVectorWidth(Expr Precondition) const;

private:
  void expect(Expr Happens);
  void readHostArithmetic(const Launch &L, Expr When);
  void readStatedLimits();
  void readGuards(const Launch &L, Expr When);
  void suppose(Expr Size, Expr Divisor);
  void supposeVectors(Expr Size, Expr Width);
  void readDivisions();
  void readSteps();
  void readCapacities();

  const Program &P;
  Contract &A;
  Prover &Proofs;
  /// Each is expected to hold for some input and thread.
  std::optional<ExprSet> Expected;
  std::optional<ExprSet> Evident;
  /// Those of them that are about vectors, with their sizes.
  llvm::DenseMap<Expr, Expr> WholeVectors;
  llvm::DenseMap<Expr, bool> Contradicted;
};

} // namespace launchlint
