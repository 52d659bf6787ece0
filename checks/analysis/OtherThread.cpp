#include "analysis/OtherThread.h"

namespace launchlint {

// A trip count follows from the thread's indices, so it is never shared.
OtherThread::OtherThread(const LaunchAnalysis &A, Kinds Own)
    : A(A), Own(Own | kind::TripCount) {}

Expr OtherThread::operator()(Expr E) {
  llvm::SmallVector<std::pair<Expr, Expr>> Copies;
  for (Expr Sym : symbolsOf(E, Own)) {
    if (!Copied.insert(Sym))
      continue;
    Copies.emplace_back(Sym, makeSymbol(Sym.symbol(), Sym.node()->Contains));
    Renaming.replace(Sym, Copies.back().second);
  }
  for (auto [Sym, Copy] : Copies)
    constrain(Copy, Renaming(Sym.symbol().Constraint));
  return Renaming(E);
}

Expr threadRank(const Launch &L) {
  return L.ThreadIdx[0] +
         L.Block[0] * (L.ThreadIdx[1] + L.Block[1] * L.ThreadIdx[2]);
}

} // namespace launchlint
