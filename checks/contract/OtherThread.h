// A second thread of a launch, for questions about two at once.
#pragma once

#include "contract/Contract.h"

namespace launchlint {

class OtherThread {
public:
  /// It has its own copy of each symbol of the kinds in \p Own, and shares the
  /// rest with the first thread.
  OtherThread(const Contract &A, Kinds Own);

  /// Its indices may lie beyond the launch and the hardware's limits.
  OtherThread &imagined() {
    IsImagined = true;
    return *this;
  }

  /// \p E as this thread evaluates it.
  Expr operator()(Expr E);
  Dim3 operator()(const Dim3 &D) {
    return {(*this)(D[0]), (*this)(D[1]), (*this)(D[2])};
  }
  /// Holds when the launch starts this thread.
  Expr started() { return (*this)(A.started(Own)); }

private:
  bool differs(Expr Sym) const;

  const Contract &A;
  Kinds Own;
  bool IsImagined = false;
  ExprSet Copied;
  Substitution Renaming;
};

/// The thread's number within its block; warps are runs of 32 of these.
Expr threadRank(const Launch &L);

} // namespace launchlint
