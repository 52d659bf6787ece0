// Arithmetic as it is when nothing overflows. Whether something does is an
// obligation of its own, and the others are far easier to prove without it.
#pragma once

#include "model/Expr.h"

#include "llvm/ADT/DenseMap.h"

namespace launchlint {

/// Drops the conversions to 32 and 64 bits. A negative value that is made
/// unsigned still becomes large, as `unsigned(i - 1) < n` means it to.
class WithoutOverflow {
public:
  Expr operator()(Expr E);

private:
  Expr exactModulo(unsigned Bits, Expr E);

  llvm::DenseMap<Expr, Expr> Done;
  llvm::DenseMap<std::pair<unsigned, Expr>, Expr> Exact;
};

} // namespace launchlint
