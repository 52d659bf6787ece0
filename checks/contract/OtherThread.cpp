#include "contract/OtherThread.h"

namespace launchlint {

// A trip count follows from the thread's indices, so it is never shared.
OtherThread::OtherThread(const Contract &A, Kinds Own)
    : A(A), Own(Own | kind::TripCount) {}

/// Data from one address is the same for both threads. Of any other value that
/// the kernel computes out of sight, that is not known.
bool OtherThread::differs(Expr Sym) const {
  const Symbol &S = Sym.symbol();
  if (S.Kind != kind::Opaque)
    return true;
  if (A.isOfHost(Sym) || Sym.node()->IsPointer)
    return false;
  return !S.IsData || S.Sources.empty() ||
         llvm::any_of(symbolsOf(S.Sources, Own | kind::Opaque),
                      [&](Expr Part) { return differs(Part); });
}

Expr OtherThread::operator()(Expr E) {
  llvm::SmallVector<std::pair<Expr, Expr>> Copies;
  for (Expr Sym : symbolsOf(E, Own | kind::Opaque)) {
    if (!Copied.insert(Sym) || !differs(Sym))
      continue;
    Symbol Twin = Sym.symbol();
    if (IsImagined && (Twin.Kind & kind::Index) != 0)
      Twin.Domain = UInt32.range();
    Copies.emplace_back(Sym, makeSymbol(Twin, Sym.node()->Contains));
    Renaming.replace(Sym, Copies.back().second);
  }
  for (auto [Sym, Copy] : Copies) {
    const Symbol &S = Sym.symbol();
    if (!S.IsOnlyTested) {
      constrain(Copy, Renaming(S.Constraint));
      continue;
    }
    // A proof lets the two differ. A witness does only at different addresses.
    const Expr Apart =
        S.Sources.empty() ? 0 : !equal(S.Sources[0], (*this)(S.Sources[0]));
    constrain(Copy, (S.Constraint.valid() ? Renaming(S.Constraint) : 1) &&
                        (equal(Copy, Sym) || Apart || makeOpaque({0, 1})));
  }
  return Renaming(E);
}

Expr threadRank(const Launch &L) {
  return L.ThreadIdx[0] +
         L.Block[0] * (L.ThreadIdx[1] + L.Block[1] * L.ThreadIdx[2]);
}

} // namespace launchlint
