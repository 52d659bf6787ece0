// The inputs that a launch is run with: small enough to be cheap, and uneven
// where the code expects that.
#pragma once

#include "contract/Relations.h"
#include "model/Replay.h"

namespace launchlint {

/// The sizes that inputs are given: the first that is cheap enough.
inline constexpr std::array<Int, 3> RunSizes{64, 16, 4};

struct Sizing {
  Int Size = RunSizes.front();
  /// The sizes that the code expects to leave a tail do so, and switches are
  /// on.
  bool IsUneven = false;
  /// They lie below the other sizes, and not above; roomy strides descend.
  bool IsShort = false;
  /// Strides and offsets, which nothing is tested against, keep all apart.
  bool IsRoomy = false;
};

class RunInputs {
public:
  RunInputs(const Program &P, Contract &A, Relations &Related);

  bool areFree() const { return HasInputs; }
  bool setBlock() const { return !OfBlock.empty(); }
  std::optional<Assignment> scenario(Sizing Wanted, Expr Keeping = 1);
  /// One that also meets \p Needed, which may take one size to be far larger.
  std::optional<Assignment> scenarioGrownTo(Sizing Wanted, Expr Keeping,
                                            Expr Needed);
  /// Lowers \p Chosen until the first block takes few steps.
  std::optional<Assignment> cheapScenario(Sizing &Chosen);
  /// With the lengths and contents that the project shows.
  Replay describe(const Assignment &Values);
  /// The reads that a whole block shares, and to which \p Values give a result.
  std::vector<std::pair<Span, int64_t>> readsIn(const Assignment &Values) const;
  /// Results for such reads with which the first block gets to a store.
  std::vector<std::pair<Span, int64_t>> readsToStore(const Assignment &Values);
  /// Null for a pointer whose buffer is not known.
  const Buffer *bufferOf(const Assignment &Values, size_t Region) const;

private:
  void classifyInputs();
  void classifyIndices();
  Int workOf(const Assignment &Scenario) const;
  bool isLengthTied(const Buffer &Target);

  const Program &P;
  Contract &A;
  const Launch &L;
  Relations &Related;
  bool HasInputs = false;
  ExprSet Uneven, OfBlock, Strides;
  llvm::DenseMap<Expr, Int> Modes;
  llvm::DenseMap<const Buffer *, bool> Tied;
  llvm::DenseMap<const Buffer *, IndexUse> Indices;
  /// Those whose contents decide where a thread goes.
  llvm::DenseSet<const Buffer *> Steering;
};

} // namespace launchlint
