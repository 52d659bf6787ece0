#include "model/Traversal.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace launchlint {

void walk(llvm::ArrayRef<Expr> Roots, llvm::function_ref<bool(Expr)> Visit) {
  llvm::SmallDenseSet<Expr, 64> Seen;
  llvm::SmallVector<Expr, 32> Stack(Roots.rbegin(), Roots.rend());
  while (!Stack.empty()) {
    Expr E = Stack.pop_back_val();
    if (E.valid() && Seen.insert(E).second && Visit(E))
      Stack.append(E.node()->Operands.rbegin(), E.node()->Operands.rend());
  }
}

bool contains(Expr Whole, Expr Part) {
  bool Found = false;
  walk(Whole, [&](Expr E) {
    Found |= E == Part;
    return !Found && E.node()->Id > Part.node()->Id;
  });
  return Found;
}

ExprSet symbolsOf(llvm::ArrayRef<Expr> Roots, Kinds Mask) {
  constexpr Kinds Constrained =
      kind::Counter | kind::TripCount | kind::HostCounter | kind::Hardware;
  ExprSet Found, Constraints;
  auto Visit = [&](Expr E) {
    if (E.op() != Op::Symbol)
      return E.has(Mask | Constrained);
    if ((E.symbol().Kind & Mask) != 0)
      Found.insert(E);
    if (E.symbol().Constraint.valid())
      Constraints.insert(E.symbol().Constraint);
    return false;
  };
  walk(Roots, Visit);
  for (size_t Done = 0; Done < Constraints.size(); ++Done)
    walk(Expr(Constraints[Done]), Visit);
  return Found;
}

bool isSubset(const ExprSet &Part, const ExprSet &Whole) {
  return llvm::all_of(Part, [&](Expr E) { return Whole.contains(E); });
}

bool intersects(const ExprSet &A, const ExprSet &B) {
  return llvm::any_of(A, [&](Expr E) { return B.contains(E); });
}

ExprList conjuncts(Expr Condition) {
  ExprSet Found, Seen;
  ExprList Stack{Condition};
  while (!Stack.empty()) {
    Expr E = Stack.pop_back_val();
    if (!Seen.insert(E))
      continue;
    if (E.op() == Op::And)
      Stack.append({E.operand(1), E.operand(0)});
    else if (E.op() == Op::Not && E.operand(0).op() == Op::Or)
      Stack.append({!E.operand(0).operand(1), !E.operand(0).operand(0)});
    else if (!E.is(1))
      Found.insert(E);
  }
  return Found.takeVector();
}

Expr withOperands(Expr E, const std::array<Expr, 3> &Operands) {
  const ExprNode &N = *E.node();
  if (Operands == N.Operands)
    return E;
  switch (E.op()) {
  case Op::Label:
    return label(N.Name, Operands[0],
                 N.Contains & (kind::BlockDim | kind::GridDim));
  case Op::Wrap:
    return wrap(N.Type, Operands[0]);
  case Op::Not:
    return !Operands[0];
  case Op::Select:
    return select(Operands[0], Operands[1], Operands[2]);
  default:
    return apply(E.op(), Operands[0], Operands[1]);
  }
}

Expr Substitution::operator()(Expr E) {
  if (!E.valid())
    return E;
  if (auto Found = Done.find(E); Found != Done.end())
    return Found->second;
  std::array<Expr, 3> Operands = E.node()->Operands;
  for (Expr &Operand : Operands)
    Operand = (*this)(Operand);
  Expr Result = withOperands(E, Operands);
  Done[E] = Result;
  return Result;
}

void Assignment::set(Expr Sym, Int Value) {
  Values[Sym] = Value;
  Remembered.clear();
}

void Assignment::forget(Expr Sym) {
  Values.erase(Sym);
  Remembered.clear();
}

std::optional<Int> Assignment::lookup(Expr Sym) const {
  auto Found = Values.find(Sym);
  return Found == Values.end() ? std::nullopt : std::optional(Found->second);
}

std::optional<Int> Assignment::operator[](Expr E) const {
  Range R = rangeOf(E);
  return R.isPoint() ? std::optional(R.Lo) : std::nullopt;
}

Range Assignment::rangeOf(Expr E) const {
  if (!E.valid())
    return {};
  if (E.constant() || Values.empty())
    return E.range();
  if (E.op() == Op::Symbol) {
    std::optional<Int> Value = lookup(E);
    return Value ? Range::point(*Value) : E.range();
  }
  if (auto Found = Remembered.find(E); Found != Remembered.end())
    return Found->second;
  const Range First = rangeOf(E.operand(0));
  const Range R =
      E.op() == Op::Select && First.isPoint()
          ? rangeOf(E.operand(First.Lo != 0 ? 1 : 2))
          : applyToRanges(E.op(), E.node()->Type, First, rangeOf(E.operand(1)),
                          rangeOf(E.operand(2)));
  Remembered[E] = R;
  return R;
}

Assignment Assignment::fork(Kinds Dropped) const {
  Assignment Copy;
  Copy.Values = Values;
  if (Dropped != 0)
    for (Expr Sym : llvm::make_first_range(Values))
      if ((Sym.symbol().Kind & Dropped) != 0)
        Copy.Values.erase(Sym);
  return Copy;
}

namespace {

struct Syntax {
  const char *Sign;
  int Precedence;
};

std::optional<Syntax> infixSyntax(Op Operator) {
  static const llvm::SmallDenseMap<Op, Syntax, 32> Table = {
      {Op::Mul, {"*", 9}},    {Op::Div, {"/", 9}},    {Op::Ratio, {"/", 9}},
      {Op::Rem, {"%", 9}},    {Op::Add, {"+", 8}},    {Op::Sub, {"-", 8}},
      {Op::Shl, {"<<", 7}},   {Op::Shr, {">>", 7}},   {Op::Less, {"<", 6}},
      {Op::Equal, {"==", 5}}, {Op::BitAnd, {"&", 4}}, {Op::BitXor, {"^", 3}},
      {Op::BitOr, {"|", 2}},  {Op::And, {"&&", 1}},   {Op::Or, {"||", 0}}};
  auto Found = Table.find(Operator);
  return Found == Table.end() ? std::nullopt : std::optional(Found->second);
}

struct Printer {
  llvm::function_ref<std::string(Expr)> NameOf;
  /// Shared subexpressions would otherwise print at exponential length.
  int NodesLeft = 40;

  std::string print(Expr E, int Outer) {
    if (E.op() == Op::Literal)
      return toString(E.range().Lo);
    if (std::string Name = NameOf ? NameOf(E) : ""; !Name.empty())
      return Name;
    if (E.op() == Op::Symbol)
      return E.symbol().Name.empty() ? "?" : E.symbol().Name;
    if (E.op() == Op::Label)
      return E.node()->Name.str();
    if (E.op() == Op::Wrap)
      return print(E.operand(0), Outer);
    if (--NodesLeft < 0)
      return "...";
    bool Negated = E.op() == Op::Not && (E.operand(0).op() == Op::Less ||
                                         E.operand(0).op() == Op::Equal);
    if (Negated)
      E = E.operand(0);
    if (std::optional<Syntax> Infix = infixSyntax(E.op())) {
      if (Negated)
        Infix->Sign = E.op() == Op::Less ? ">=" : "!=";
      // `n <= 1024` reads better than `1024 >= n`.
      if (E.op() == Op::Less && E.operand(0).constant()) {
        const std::string Text =
            print(E.operand(1), Infix->Precedence) + (Negated ? " <= " : " > ");
        const std::string Whole =
            Text + print(E.operand(0), Infix->Precedence + 1);
        return Infix->Precedence < Outer ? "(" + Whole + ")" : Whole;
      }
      bool Associative = E.op() == Op::Add;
      std::string Text = print(E.operand(0), Infix->Precedence);
      Text += std::string(" ") + Infix->Sign + " ";
      Text += print(E.operand(1), Infix->Precedence + (Associative ? 0 : 1));
      return Infix->Precedence < Outer ? "(" + Text + ")" : Text;
    }
    std::string First = print(E.operand(0), E.op() == Op::Not ? 10 : 0);
    if (E.op() == Op::Not)
      return "!" + First;
    std::string Second = print(E.operand(1), 0);
    if (E.op() == Op::Select)
      return "(" + First + " ? " + Second + " : " + print(E.operand(2), 0) +
             ")";
    return (E.op() == Op::Min ? "min(" : "max(") + First + ", " + Second + ")";
  }
};

} // namespace

std::string print(Expr E, llvm::function_ref<std::string(Expr)> NameOf) {
  return Printer{NameOf}.print(E, 0);
}

} // namespace launchlint
