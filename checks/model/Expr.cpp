#include "model/Expr.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/StringSaver.h"

#include <bit>
#include <deque>

namespace launchlint {
namespace {

/// Deeper expressions become opaque, which bounds every recursive walk.
constexpr uint16_t MaxDepth = 600;

/// The hash stands beside the pointer, so that a lookup reads no other node.
struct Interned {
  const ExprNode *Node;
  unsigned Hash = 0;
};

unsigned hashOf(const ExprNode &N) {
  // Hashed for every operation evaluated, so llvm::hash_combine is too slow.
  uint64_t Hash = static_cast<uint64_t>(N.Bounds.Lo) * 32 +
                  static_cast<uint64_t>(N.Operator) +
                  std::bit_cast<uintptr_t>(N.Name.data());
  for (Expr Operand : N.Operands)
    Hash =
        (Hash ^ std::bit_cast<uintptr_t>(Operand.node())) * 0x9E3779B97F4A7C15;
  return Hash >> 32 | 1U << 31; // Only an unused entry has none.
}

struct ByStructure {
  using Pointer = llvm::DenseMapInfo<const ExprNode *>;
  static Interned getEmptyKey() { return {Pointer::getEmptyKey()}; }
  static Interned getTombstoneKey() { return {Pointer::getTombstoneKey()}; }
  static unsigned getHashValue(Interned Key) { return Key.Hash; }
  static bool isEqual(Interned Left, Interned Right) {
    const ExprNode *A = Left.Node, *B = Right.Node;
    if (Left.Hash != Right.Hash || Left.Hash == 0)
      return A == B;
    return A->Operator == B->Operator && A->Operands == B->Operands &&
           A->Bounds == B->Bounds && A->Type == B->Type && A->Name == B->Name &&
           A->Contains == B->Contains;
  }
};

} // namespace

struct ExprArena::Storage {
  llvm::BumpPtrAllocator Memory;
  llvm::UniqueStringSaver Names{Memory};
  llvm::DenseSet<Interned, ByStructure> Nodes;
  std::deque<Symbol> Symbols;
  std::array<Expr, 1025> SmallLiterals;
  uint32_t NextId = 1;
};

namespace {

thread_local ExprArena::Storage *Arena = nullptr;

ExprNode *allocate(const ExprNode &Description) {
  ExprNode *N = new (Arena->Memory.Allocate<ExprNode>()) ExprNode(Description);
  N->Id = Arena->NextId++;
  return N;
}

Expr intern(const ExprNode &Description) {
  const auto [Entry, IsNew] =
      Arena->Nodes.insert({&Description, hashOf(Description)});
  if (IsNew)
    Entry->Node = allocate(Description);
  return Expr(Entry->Node);
}

bool givesTruth(Op Operator) {
  return Operator >= Op::Less && Operator <= Op::Or;
}

bool givesPointer(const ExprNode &N) {
  auto IsPointer = [&](unsigned I) { return N.Operands[I].node()->IsPointer; };
  switch (N.Operator) {
  case Op::Add:
    return IsPointer(0) != IsPointer(1);
  case Op::Sub:
    return IsPointer(0) && !IsPointer(1);
  case Op::Select:
    return IsPointer(1) || IsPointer(2);
  default:
    return false;
  }
}

Expr build(ExprNode N) {
  std::array<Range, 3> Ranges;
  for (unsigned I = 0; I < 3 && N.Operands[I].valid(); ++I) {
    const ExprNode &Operand = *N.Operands[I].node();
    Ranges[I] = Operand.Bounds;
    N.Contains |= Operand.Contains;
    N.NewestUnknown = std::max(N.NewestUnknown, Operand.NewestUnknown);
    N.Depth = std::max<uint16_t>(N.Depth, Operand.Depth + 1);
  }
  N.Bounds = applyToRanges(N.Operator, N.Type, Ranges[0], Ranges[1], Ranges[2]);
  N.IsPointer = givesPointer(N);
  constexpr Kinds KeepsStructure =
      kind::BlockDim | kind::GridDim | kind::Address | kind::Status;
  if (N.Bounds.isPoint() &&
      (givesTruth(N.Operator) || (N.Contains & ~KeepsStructure) != 0))
    return N.Bounds.Lo;
  if (N.Depth > MaxDepth)
    return N.Bounds.isPoint() ? Expr(N.Bounds.Lo) : makeOpaque(N.Bounds);
  return intern(N);
}

Expr build(Op Operator, Expr A, Expr B = {}, Expr C = {}) {
  ExprNode N;
  N.Operator = Operator;
  N.Operands = {A, B, C};
  return build(N);
}

bool isLiteral(Expr E, Int Value) {
  return E.op() == Op::Literal && E.is(Value);
}
bool isBoolean(Expr E) { return Range{0, 1}.contains(E.range()); }
bool opposite(Expr A, Expr B) {
  return (A.op() == Op::Not && A.operand(0) == B) ||
         (B.op() == Op::Not && B.operand(0) == A);
}

} // namespace

ExprArena::ExprArena() : Owned(std::make_unique<Storage>()), Outer(Arena) {
  Arena = Owned.get();
}
ExprArena::~ExprArena() { Arena = Outer; }
uint32_t ExprArena::nextId() { return Arena->NextId; }

Expr Expr::literal(Int Value) {
  Expr Large;
  Expr &Known = Value >= 0 && Value < Int(Arena->SmallLiterals.size())
                    ? Arena->SmallLiterals[Value]
                    : Large;
  if (!Known.valid()) {
    ExprNode N;
    N.Bounds = Range::point(Value);
    Known = intern(N);
  }
  return Known;
}

Expr Expr::bare() const {
  Expr E = *this;
  while (E.op() == Op::Label || E.op() == Op::Wrap)
    E = E.operand(0);
  return E;
}

Expr makeSymbol(Symbol Description, Kinds Implied) {
  ExprNode *N = allocate({});
  N->Operator = Op::Symbol;
  N->Bounds = Description.Domain;
  N->Contains = Description.Kind | Implied;
  N->IsPointer = Description.Pointee != nullptr;
  if ((Description.Kind & (kind::Opaque | kind::Counter | kind::TripCount |
                           kind::HostCounter)) != 0)
    N->NewestUnknown = N->Id;
  N->Sym = &Arena->Symbols.emplace_back(std::move(Description));
  return Expr(N);
}

Expr makeOpaque(Range Domain, llvm::StringRef Name) {
  return makeSymbol({.Name = Name.str(), .Domain = Domain});
}

void constrain(Expr Sym, Expr Constraint) {
  Sym.node()->Sym->Constraint = Constraint;
}

void backdate(Expr Sym) {
  const_cast<ExprNode *>(Sym.node())->NewestUnknown = 0;
}

Expr apply(Op Operator, Expr A, Expr B) {
  switch (Operator) {
  case Op::Add:
  case Op::BitOr:
  case Op::BitXor:
    if (isLiteral(A, 0))
      return B;
    [[fallthrough]];
  case Op::Shl:
  case Op::Shr:
    if (isLiteral(B, 0))
      return A;
    break;
  case Op::Sub:
    if (A == B)
      return 0;
    if (isLiteral(B, 0))
      return A;
    break;
  case Op::Mul:
    if (isLiteral(A, 0) || isLiteral(B, 0))
      return 0;
    if (isLiteral(A, 1))
      return B;
    [[fallthrough]];
  case Op::Div:
    if (isLiteral(B, 1))
      return A;
    break;
  case Op::Min:
  case Op::Max:
    if (A == B)
      return A;
    break;
  case Op::Less:
    if (A == B)
      return 0;
    break;
  case Op::Equal:
    if (A == B)
      return 1;
    if (isBoolean(A) && (B.is(0) || B.is(1)))
      return B.is(1) ? isTrue(A) : !A;
    break;
  case Op::And:
    return A && B;
  case Op::Or:
    return A || B;
  default:
    break;
  }
  return build(Operator, A, B);
}

Expr label(llvm::StringRef Name, Expr Value, Kinds Role) {
  ExprNode N;
  N.Operator = Op::Label;
  N.Operands[0] = Value;
  N.Name = Arena->Names.save(Name);
  N.Contains = Role;
  return build(N);
}

Expr wrap(IntType Type, Expr Value) {
  if (Type.range().contains(Value.range()))
    return Value;
  ExprNode N;
  N.Operator = Op::Wrap;
  N.Operands[0] = Value;
  N.Type = Type;
  return build(N);
}

Expr operator!(Expr A) {
  return A.op() == Op::Not ? A.operand(0) : build(Op::Not, A);
}

Expr operator&&(Expr A, Expr B) {
  if (A.is(0) || B.is(0) || opposite(A, B))
    return 0;
  if (A.is(1) || A == B)
    return isTrue(B);
  return B.is(1) ? A : build(Op::And, A, B);
}

Expr operator||(Expr A, Expr B) {
  if (A.is(1) || B.is(1) || opposite(A, B))
    return 1;
  if (A.is(0) || A == B)
    return isTrue(B);
  return B.is(0) ? A : build(Op::Or, A, B);
}

Expr isTrue(Expr A) {
  if (std::optional<Int> Value = A.constant())
    return *Value != 0;
  return isBoolean(A) ? A : !equal(A, 0);
}

Expr select(Expr Condition, Expr IfTrue, Expr IfFalse) {
  if (std::optional<Int> Value = Condition.constant())
    return *Value != 0 ? IfTrue : IfFalse;
  if (Condition.op() == Op::Not)
    return select(Condition.operand(0), IfFalse, IfTrue);
  if (IfTrue.op() == Op::Select && IfTrue.operand(0) == Condition)
    IfTrue = IfTrue.operand(1);
  if (IfFalse.op() == Op::Select && IfFalse.operand(0) == Condition)
    IfFalse = IfFalse.operand(2);
  if (IfTrue == IfFalse)
    return IfTrue;
  // A status counts as success, but whoever reads the choice reads the status.
  if (IfTrue.has(kind::Status) && IfTrue.is(0) && IfFalse.is(0))
    return IfTrue + IfFalse;
  if (IfTrue.constant() && IfTrue.range() == IfFalse.range())
    return IfFalse;
  if (IfTrue.op() == Op::Ratio && IfFalse.op() == Op::Ratio)
    return apply(Op::Ratio,
                 select(Condition, IfTrue.operand(0), IfFalse.operand(0)),
                 select(Condition, IfTrue.operand(1), IfFalse.operand(1)));
  if (isBoolean(IfTrue) && isBoolean(IfFalse) && !IfTrue.has(kind::Status) &&
      !IfFalse.has(kind::Status)) {
    if (IfTrue.constant())
      return IfTrue.is(1) ? Condition || IfFalse : !Condition && IfFalse;
    if (IfFalse.constant())
      return IfFalse.is(1) ? !Condition || IfTrue : Condition && IfTrue;
  }
  if (Condition.op() == Op::Less && !IfTrue.node()->IsPointer) {
    auto Same = [](Expr A, Expr B) {
      return A == B || (A.constant() && A.range() == B.range());
    };
    Expr Smaller = Condition.operand(0), Larger = Condition.operand(1);
    if (Same(Smaller, IfTrue) && Same(Larger, IfFalse))
      return minimum(IfTrue, IfFalse);
    if (Same(Larger, IfTrue) && Same(Smaller, IfFalse))
      return maximum(IfTrue, IfFalse);
  }
  return build(Op::Select, Condition, IfTrue, IfFalse);
}

Expr allOf(llvm::ArrayRef<Expr> Conditions) {
  Expr All = 1;
  for (Expr Condition : Conditions)
    All = All && Condition;
  return All;
}

} // namespace launchlint
