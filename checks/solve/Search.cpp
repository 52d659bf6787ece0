#include "solve/Search.h"

#include "solve/Overflow.h"
#include "solve/Smt.h"
#include "solve/Tape.h"

#include "llvm/ADT/STLExtras.h"

namespace launchlint {
namespace {

constexpr int MaxBoxesPerSearch = 400, BoxesBeforeZ3 = 40;
/// A shorter search is not worth remembering.
constexpr int FewBoxes = 4;

/// Replaces each test of an opaque value by its best or its worst outcome.
class OpaqueRemover {
public:
  explicit OpaqueRemover(const Assignment &Known) : Known(Known) {}

  Expr decide(Expr Condition, bool Hopeful) {
    if (!isOpaque(Condition))
      return Condition;
    if (auto Found = Decided[Hopeful].find(Condition);
        Found != Decided[Hopeful].end())
      return Found->second;
    Expr Result = decideOperator(Condition, Hopeful);
    Decided[Hopeful][Condition] = Result;
    return Result;
  }

private:
  Expr decideOperator(Expr E, bool Hopeful) {
    auto Operand = [&](unsigned I) { return decide(E.operand(I), Hopeful); };
    switch (E.op()) {
    case Op::Not:
      return !decide(E.operand(0), !Hopeful);
    case Op::And:
    case Op::Or: {
      Expr First = Operand(0);
      return apply(E.op(), First, Operand(1));
    }
    case Op::Select:
      return decide((E.operand(0) && isTrue(E.operand(1))) ||
                        (!E.operand(0) && isTrue(E.operand(2))),
                    Hopeful);
    default:
      return Hopeful;
    }
  }

  bool isOpaque(Expr E) {
    if (!E.valid() || !E.has(kind::Opaque) || Known[E])
      return false;
    if (E.op() == Op::Symbol)
      return E.symbol().Kind == kind::Opaque && !E.symbol().IsOnlyTested;
    if (auto Found = Opaque.find(E); Found != Opaque.end())
      return Found->second;
    bool Result = E.op() == Op::Select && Known[E.operand(0)]
                      ? isOpaque(E.operand(Known.holds(E.operand(0)) ? 1 : 2))
                      : llvm::any_of(E.node()->Operands, [&](Expr Operand) {
                          return isOpaque(Operand);
                        });
    Opaque[E] = Result;
    return Result;
  }

  const Assignment &Known;
  llvm::DenseMap<Expr, bool> Opaque;
  std::array<llvm::DenseMap<Expr, Expr>, 2> Decided;
};

/// Adds \p Condition and the constraints of every symbol that this brings in.
void load(Tape &T, Expr Condition, llvm::function_ref<Expr(Expr)> Prepare) {
  auto Require = [&](Expr Whole) {
    for (Expr Part : conjuncts(Prepare(Whole)))
      T.require(Part);
  };
  Require(Condition);
  for (size_t Done = 0; Done < T.variables().size(); ++Done)
    if (Expr Constraint = T.variables()[Done].symbol().Constraint;
        Constraint.valid())
      Require(Constraint);
}

/// Coarse variables go first: they decide the most.
int splitOrder(Expr Sym) {
  if (Sym.has(kind::Input | kind::Opaque) && Range{0, 1}.contains(Sym.range()))
    return -1;
  constexpr Kinds Order[] = {kind::Input | kind::Hardware, kind::Opaque,
                             kind::BlockIdx, kind::Counter, kind::ThreadIdx};
  return llvm::find_if(Order,
                       [&](Kinds K) { return (Sym.symbol().Kind & K) != 0; }) -
         std::begin(Order);
}

class Searcher {
public:
  Searcher(Tape &T, Budget &Work, Chooser Choose, int Boxes)
      : T(T), Work(Work), BoxesLeft(Boxes) {
    for (Expr Sym : T.variables()) {
      Choice C = Choose(Sym);
      Start.push_back(C.Allowed.meet(Sym.range()));
      Preferred.push_back(C.Preferred);
    }
    Probed.resize(Start.size());
  }

  /// The contexts and instantiations of a launch ask much the same.
  SearchResult run(const Assignment &Known) {
    std::vector<Int> Numbers{BoxesLeft};
    for (const auto [Allowed, Best] : llvm::zip(Start, Preferred))
      Numbers.insert(Numbers.end(), {Allowed.Lo, Allowed.Hi, Best});
    const Tape::Key Key = T.key(Numbers);
    auto *Earlier = T.variables().empty() ? nullptr : SmtSession::searches();
    if (Earlier && Earlier->contains(Key)) {
      Work.Left -= static_cast<int64_t>(T.size());
      const SmtAnswer &Answer = Earlier->at(Key);
      Solution = Answer.Point;
      return Solution.empty() ? SearchResult{.Impossible = Answer.Impossible}
                              : solved(Known);
    }
    const bool IsSolved = explore(Start);
    if (Earlier && !Work.spent() && BoxesLeft + FewBoxes < Numbers.front())
      (*Earlier)[Key] = {Solution, !IsSolved && !GaveUp};
    return IsSolved ? solved(Known) : SearchResult{.Impossible = !GaveUp};
  }

  SearchResult askZ3(const Assignment &Known) {
    Box Narrowed = Start;
    if (T.narrow(Narrowed) == Tape::Outcome::Fails)
      return {.Witness = std::nullopt, .Impossible = true};
    const SmtAnswer Answer = SmtSession::ask(T, Work.SolverLeft, Work.IsBrief);
    Solution = Answer.Point;
    // Z3 is told less than all about some operations on bits.
    if (!Solution.empty() && T.narrow(Solution) == Tape::Outcome::Holds)
      return solved(Known);
    return {.Witness = std::nullopt, .Impossible = Answer.Impossible};
  }

private:
  SearchResult solved(const Assignment &Known) const {
    Assignment Witness = Known.fork();
    for (auto [I, Sym] : llvm::enumerate(T.variables()))
      Witness.set(Sym, Solution[I].clamp(Preferred[I]));
    return {.Witness = std::move(Witness)};
  }

  bool explore(Box B) {
    Work.Left -= static_cast<int64_t>(T.size());
    if (--BoxesLeft < 0 || Work.spent()) {
      GaveUp = true;
      return false;
    }
    Box Before = B;
    Tape::Outcome Outcome = T.narrow(B);
    if (Outcome == Tape::Outcome::Holds)
      Solution = B;
    if (Outcome != Tape::Outcome::Open)
      return Outcome == Tape::Outcome::Holds;
    llvm::SmallVector<unsigned> Open = T.openVariables(B);
    if (!Open.empty())
      return split(B, *llvm::min_element(Open, [&](unsigned L, unsigned R) {
                     return std::pair(splitOrder(T.variables()[L]), R) <
                            std::pair(splitOrder(T.variables()[R]), L);
                   }));
    if (B != Before)
      return explore(B);
    GaveUp = true; // Undefined at this point, as a division by zero is.
    return false;
  }

  bool split(Box &B, unsigned Variable) {
    const Range Whole = B[Variable];
    const Int Best = Whole.clamp(Preferred[Variable]);
    llvm::SmallVector<Range, 3> Parts;
    const bool WasProbed = Probed[Variable];
    if (!WasProbed) {
      Parts = {Range::point(Best), {Best + 1, Whole.Hi}, {Whole.Lo, Best - 1}};
    } else {
      Int Middle = Whole.Lo + (Whole.Hi - Whole.Lo) / 2;
      Parts = {{Whole.Lo, Middle}, {Middle + 1, Whole.Hi}};
      if (Best > Middle)
        std::swap(Parts[0], Parts[1]);
    }
    Probed[Variable] = true;
    bool Found = llvm::any_of(Parts, [&](const Range &Part) {
      B[Variable] = Part;
      return !Part.empty() && explore(B);
    });
    Probed[Variable] = WasProbed;
    return Found;
  }

  Tape &T;
  Budget &Work;
  Box Start, Solution;
  llvm::SmallVector<Int> Preferred;
  /// Whether the variable's preferred value has been tried on this branch.
  llvm::SmallVector<bool> Probed;
  int BoxesLeft;
  bool GaveUp = false;
};

SearchResult search(Expr Condition, const Assignment &Known, Budget &Work,
                    Chooser Choose, llvm::function_ref<Expr(Expr)> Prepare) {
  if (Known[Condition] == Int(0))
    return {.Witness = std::nullopt, .Impossible = true};
  Tape T(Known);
  load(T, Condition, Prepare);
  return Searcher(T, Work, Choose, MaxBoxesPerSearch).run(Known);
}

SearchResult searchThenAsk(Expr Condition, const Assignment &Known,
                           Budget &Work, Chooser Choose,
                           llvm::function_ref<Expr(Expr)> Prepare) {
  Tape T(Known);
  load(T, Condition, Prepare);
  Searcher Search(T, Work, Choose, BoxesBeforeZ3);
  SearchResult Result = Search.run(Known);
  if (Result.Witness || Result.Impossible)
    return Result;
  return Search.askZ3(Known);
}

Expr unchanged(Expr E) { return E; }

} // namespace

Choice preferLow(Expr Sym) { return {{}, Sym.symbol().Typical.value_or(0)}; }

Choice preferLastThread(Expr Sym) {
  return (Sym.symbol().Kind & kind::Index) != 0 ? Choice{{}, Infinity}
                                                : preferLow(Sym);
}

SearchResult solve(Expr Condition, const Assignment &Known, Budget &Work,
                   Chooser Choose) {
  return search(Condition, Known, Work, Choose, unchanged);
}

SearchResult decide(Expr Condition, const Assignment &Known, Budget &Work,
                    Chooser Choose) {
  return searchThenAsk(Condition, Known, Work, Choose, unchanged);
}

SearchResult decideWithoutOverflow(Expr Condition, const Assignment &Known,
                                   Budget &Work, Chooser Choose) {
  return searchThenAsk(Condition, Known, Work, Choose, WithoutOverflow());
}

Expr whateverIsOpaque(Expr Condition, const Assignment &Known) {
  return OpaqueRemover(Known).decide(Condition, /*Hopeful=*/false);
}

std::optional<Assignment> findWitness(Expr Condition, const Assignment &Known,
                                      Budget &Work, Chooser Choose) {
  OpaqueRemover Remover(Known);
  return search(Condition, Known, Work, Choose,
                [&](Expr E) { return Remover.decide(E, /*Hopeful=*/false); })
      .Witness;
}

bool isImpossible(Expr Condition, const Assignment &Known, Budget &Work) {
  OpaqueRemover Remover(Known);
  return search(Condition, Known, Work, preferLow,
                [&](Expr E) { return Remover.decide(E, /*Hopeful=*/true); })
      .Impossible;
}

void startOpenLoops(Assignment &Witness, llvm::ArrayRef<Expr> Roots) {
  for (Expr Counter : symbolsOf(Roots, kind::Counter))
    if (!Witness.lookup(Counter))
      Witness.set(Counter, 0);
}

Range boundWhere(Expr Value, Expr Condition, const Assignment &Known) {
  Tape T(Known);
  unsigned Slot = T.add(Value);
  load(T, Condition, unchanged);
  Box B;
  for (Expr Sym : T.variables())
    B.push_back(Sym.range());
  return T.narrow(B) == Tape::Outcome::Fails ? Range{0, -1} : T.rangeAt(Slot);
}

std::optional<Assignment> findGreatest(Expr Objective, Expr Condition,
                                       const Assignment &Known, Budget &Work) {
  Range Left = boundWhere(Objective, Condition, Known);
  std::optional<Assignment> Best;
  // The bound is usually reached, so it is tried before halving.
  for (Int Target = Left.Hi; !Left.empty();
       Target = Best ? Left.Lo + (Left.Hi - Left.Lo) / 2 : Left.Lo) {
    std::optional<Assignment> Found = findWitness(
        Condition && Objective >= Target, Known, Work, preferLastThread);
    if (Found) {
      for (Expr Sym : symbolsOf(Objective, kind::Varying))
        if (!Found->lookup(Sym))
          Found->set(Sym, Sym.range().Hi);
      Left.Lo = std::max(Target, Found->rangeOf(Objective).Lo) + 1;
      Best = std::move(Found);
    } else if (!Best && Target == Left.Lo) {
      break;
    } else {
      Left.Hi = Target - 1;
    }
  }
  return Best;
}

} // namespace launchlint
