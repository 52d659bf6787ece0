#include "judge/Writers.h"

#include "judge/Conflicts.h"
#include "model/Architecture.h"
#include "model/Linear.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include <numeric>

namespace launchlint {
namespace {

constexpr size_t MaxWrites = 8, MaxPieces = 16;
constexpr int MaxNesting = 3;

/// A block has its own shared memory.
Kinds indicesOfWriters(const Access &Read) {
  return Read.Target->isShared() ? kind::ThreadIdx : kind::Index;
}

bool initialises(const Access &Write, const Access &Read) {
  return Write.Target == Read.Target && Write.Does == Access::Write;
}

/// Guesses the indices and counters at which a write reaches some offset. A
/// wrong guess costs a proof, and proves nothing false.
class WriterGuess {
public:
  WriterGuess(const ExprSet &Own, const Assignment &Usual)
      : Own(Own), Usual(Usual) {}

  /// Takes \p Value apart as a number whose digits are the terms of \p Index.
  void solve(Expr Index, Expr Value, int Depth = 0) {
    if (Own.contains(Index.bare())) {
      Guessed.try_emplace(Index.bare(), Value);
      return;
    }
    Linear Form = linearize(Index, [&](Expr Part) {
      return intersects(symbolsOf(Part, kind::Varying), Own);
    });
    llvm::erase_if(Form.Terms, [&](const Term &T) {
      return Depth >= MaxNesting || !Usual.holds(T.Coefficient > 0);
    });
    llvm::sort(Form.Terms, [&](const Term &A, const Term &B) {
      return std::pair(Usual.at(A.Coefficient), A.Atom.node()->Id) >
             std::pair(Usual.at(B.Coefficient), B.Atom.node()->Id);
    });
    llvm::SmallMapVector<Expr, Expr, 4> Parts;
    Expr Rest = Value - Form.Constant;
    for (const Term &T : Form.Terms) {
      const auto [Whole, Weight] = digitOf(T.Atom);
      Expr &Sum = Parts.try_emplace(Whole, 0).first->second;
      Sum = Sum + Rest / T.Coefficient * Weight;
      Rest = Rest % T.Coefficient;
    }
    for (const auto &[Whole, Sum] : Parts)
      solve(Whole, Sum, Depth + 1);
  }

  /// \p Condition for that thread, which must exist.
  Expr operator()(Expr Condition) const {
    Expr Exists = 1;
    for (const Expr Sym : Own) {
      Exists = Exists && within(valueOf(Sym), Sym.range());
      if (Sym.symbol().Constraint.valid())
        Exists = Exists && valueOf(Sym.symbol().Constraint);
    }
    return Exists && valueOf(Condition);
  }

  Expr valueOf(Expr E) const {
    Substitution Chosen;
    for (const Expr Sym : Own)
      Chosen.replace(Sym, Guessed.contains(Sym) ? Guessed.at(Sym) : 0);
    return Chosen(E);
  }

private:
  /// `x / 32` and `x % 32` are both digits of `x`.
  static std::pair<Expr, Expr> digitOf(Expr Atom) {
    switch (Atom.op()) {
    case Op::Div:
      return {Atom.operand(0).bare(), Atom.operand(1)};
    case Op::Shr:
      return {Atom.operand(0).bare(), apply(Op::Shl, 1, Atom.operand(1))};
    case Op::Rem:
    case Op::BitAnd:
      return {Atom.operand(0).bare(), 1};
    default:
      return {Atom, 1};
    }
  }

  const ExprSet &Own;
  const Assignment &Usual;
  llvm::DenseMap<Expr, Expr> Guessed;
};

/// Some bytes of a read.
struct Piece {
  Expr Offset;
  unsigned Bytes = 1;
  /// Another thread's write counts only if a barrier follows it.
  bool NeedsBarrier = false;
};

bool hasBarrierBetween(const Access &Write, const Access &Read) {
  return Read.Target->isShared()
             ? Write.Phase != Read.Phase || Write.WarpPhase != Read.WarpPhase ||
                   Read.Volatile
             : Write.GridBarriers != Read.GridBarriers;
}

Expr covers(const Access &Write, const Access &Read, const Piece &Wanted,
            const Contract &A) {
  const Kernel &K = *A.launch().Body;
  const Kinds Indices = indicesOfWriters(Read);
  auto Reaches = [&](Expr Offset) {
    return Offset <= Wanted.Offset &&
           Wanted.Offset + (Wanted.Bytes - 1) < Offset + Write.Bytes;
  };
  ExprSet Own = symbolsOf({Write.Offset, Write.Guard}, Indices | kind::Counter);
  for (const Loop &Each : K.Loops)
    if (Each.holds(K.positionOf(Write)) && Each.holds(K.positionOf(Read)))
      Own.remove(Each.Counter);
  const bool HasOwnLoop =
      llvm::any_of(Own, [](Expr Sym) { return Sym.has(kind::Counter); });
  const Expr Itself = HasOwnLoop ? 0 : Write.Guard && Reaches(Write.Offset);
  const bool IsAlone = Wanted.NeedsBarrier && !hasBarrierBetween(Write, Read);
  if (IsAlone && !HasOwnLoop)
    return Itself;
  if (IsAlone)
    Own.remove_if([](Expr Sym) { return !Sym.has(kind::Counter); });
  // What another thread has computed out of sight is not the reader's.
  if (Write.Guard.has(kind::TripCount) || Write.Offset.has(kind::TripCount) ||
      !llvm::all_of(symbolsOf({Write.Offset, Write.Guard}, kind::Opaque),
                    [&](Expr Sym) { return A.isOfHost(Sym); }))
    return Itself;
  const Expr Made =
      Write.Guard &&
      A.started((Write.Offset + Write.Guard).node()->Contains & Indices);
  if (!IsAlone)
    Own.insert_range(symbolsOf(Made, Indices));
  WriterGuess Writer(Own, A.fullScenarios().front());
  Writer.solve(Write.Offset, Wanted.Offset);
  return Itself || (Writer(Made) && Reaches(Writer.valueOf(Write.Offset)));
}

/// Holds for a lane whose value a halving run of shuffles brings to the first
/// lane of its warp, if that one goes on to write a result.
Expr feedsWarpSum(const Access &Read, const Contract &A) {
  const Kernel &K = *A.launch().Body;
  const Expr Rank = threadRank(A.launch());
  for (const WarpOperation &Exchange : K.WarpOperations)
    if (Exchange.NextAccess == K.positionOf(Read) + 1 &&
        Exchange.Source.valid() && Exchange.Source.has(kind::ThreadIdx)) {
      OtherThread First(A, kind::ThreadIdx);
      return Exchange.Guard && First.started() &&
             equal(First(Rank), Rank / WarpSize * WarpSize) &&
             Rank % WarpSize <
                 minimum(First(Exchange.Source) * 2, Exchange.Width) &&
             First(goesOnToWrite(K, Exchange.NextAccess));
    }
  return 0;
}

Expr isWritten(const Access &Read, const Piece &Wanted, const Contract &A) {
  const Kernel &K = *A.launch().Body;
  const ExprSet Tests(llvm::from_range, conjuncts(Read.Guard));
  llvm::SmallVector<const Access *> Writes;
  llvm::DenseSet<std::pair<Expr, Expr>> Seen;
  for (const Access &Write :
       llvm::ArrayRef(K.Accesses).take_front(K.positionOf(Read))) {
    if (!initialises(Write, Read))
      continue;
    if (Write.Offset == Read.Offset &&
        (Wanted.Offset == Read.Offset ? Wanted.Bytes : Read.Bytes) <=
            Write.Bytes &&
        isSubset(ExprSet(llvm::from_range, conjuncts(Write.Guard)), Tests))
      return 1;
    if (Writes.size() < MaxWrites &&
        Seen.insert({Write.Offset, Write.Guard}).second)
      Writes.push_back(&Write);
  }
  Expr Any = 0;
  for (const Access *Write : Writes)
    Any = Any || covers(*Write, Read, Wanted, A);
  return Any;
}

} // namespace

Expr wasWritten(const Access &Read, const Contract &A) {
  return isWritten(Read, {Read.Offset}, A);
}

Expr isWhollyWritten(const Access &Read, const Contract &A) {
  unsigned Bytes = Read.Bytes;
  for (const Access &Write : A.launch().Body->Accesses)
    if (initialises(Write, Read))
      Bytes = std::gcd(Bytes, Write.Bytes);
  const Expr AtOnce =
      isWritten(Read, {Read.Offset, Read.Bytes, /*NeedsBarrier=*/true}, A);
  if (AtOnce.is(1) || Bytes == Read.Bytes || Read.Bytes / Bytes > MaxPieces)
    return AtOnce;
  Expr All = 1;
  for (unsigned At = 0; At < Read.Bytes; At += Bytes)
    All = All &&
          isWritten(Read, {Read.Offset + At, Bytes, /*NeedsBarrier=*/true}, A);
  return All;
}

std::optional<Assignment> findUnwritten(const Access &Read, Expr Unwritten,
                                        Contract &A,
                                        const Assignment &Scenario) {
  const Kernel &K = *A.launch().Body;
  const size_t Own = K.positionOf(Read);
  OtherThread Writer(A, indicesOfWriters(Read) | kind::Counter);
  Expr Wanted = Unwritten && (goesOnToWrite(K, Own) || feedsWarpSum(Read, A));
  ExprSet Written;
  for (const auto [I, Write] : llvm::enumerate(K.Accesses)) {
    if (Write.Target != Read.Target || !Write.writes())
      continue;
    if (I < Own)
      Written.insert(Writer.started() && Writer(Write.Guard) &&
                     overlap(Read, Write, Writer));
    // A write further down may have been made in an earlier iteration.
    for (const Loop &Each : K.Loops)
      if (I >= Own && Each.holds(I) && Each.holds(Own))
        Wanted = Wanted && equal(Each.Counter, 0);
  }
  // So may one in an earlier trip of the host's loop.
  for (const Expr Trip : symbolsOf(Wanted, kind::HostCounter))
    Wanted = Wanted && equal(Trip, 0);
  Wanted = Wanted && Read.Offset >= 0;
  for (const Chooser Choose : {Chooser(preferLow), Chooser(preferLastThread)}) {
    std::optional<Assignment> Reader = A.findThreadIn(Scenario, Wanted, Choose);
    if (!Reader)
      return std::nullopt;
    startOpenLoops(*Reader, Read.Offset);
    if ((*Reader)[Read.Offset] && llvm::all_of(Written, [&](Expr Covered) {
          return isImpossible(Covered, *Reader, A.budget());
        }))
      return Reader;
  }
  return std::nullopt;
}

} // namespace launchlint
