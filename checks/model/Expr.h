// Shared, immutable integer expressions. Equal structure means equal pointers.
// Constant arithmetic keeps its structure next to its value, because checks ask
// how a size was computed: 3907 alone does not show "1000000 rounded up".
#pragma once

#include "model/Range.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <concepts>
#include <memory>
#include <vector>

namespace launchlint {

struct Buffer;
struct ExprNode;
struct Symbol;

/// A set of the kinds of symbol and label that an expression contains.
using Kinds = uint32_t;
namespace kind {
inline constexpr Kinds ThreadIdx = 0x7;
inline constexpr Kinds BlockIdx = 0x7 << 3;
inline constexpr Kinds BlockDim = 0x7 << 6; ///< Labels.
inline constexpr Kinds GridDim = 0x7 << 9;  ///< Labels.
inline constexpr Kinds Counter = 1 << 12;   ///< Of a loop in the kernel.
inline constexpr Kinds TripCount = 1 << 13; ///< Of a loop in the kernel.
inline constexpr Kinds HostCounter = 1 << 14;
inline constexpr Kinds Input = 1 << 15;    ///< A witness may choose it.
inline constexpr Kinds Hardware = 1 << 16; ///< The answer to a device query.
inline constexpr Kinds Address = 1 << 17;
inline constexpr Kinds Opaque = 1 << 18; ///< A witness may not choose it.
inline constexpr Kinds Status = 1 << 19; ///< An error code; taken as success.
inline constexpr Kinds Index = ThreadIdx | BlockIdx;
/// Differs among the threads or iterations of one launch.
inline constexpr Kinds Varying = Index | Counter | TripCount;
constexpr Kinds threadIdx(unsigned Axis) { return 1U << Axis; }
constexpr Kinds blockIdx(unsigned Axis) { return 1U << (3 + Axis); }
constexpr Kinds blockDim(unsigned Axis) { return 1U << (6 + Axis); }
constexpr Kinds gridDim(unsigned Axis) { return 1U << (9 + Axis); }
} // namespace kind

/// A handle to an expression, or to none. Comparing handles tests identity;
/// `equal` builds a comparison.
class Expr {
public:
  Expr() = default;
  explicit Expr(const ExprNode *N) : N(N) {}
  template <typename T>
    requires std::integral<T> || std::same_as<T, Int>
  Expr(T Value) : Expr(literal(Value)) {}

  bool valid() const { return N != nullptr; }
  const ExprNode *node() const { return N; }
  Op op() const;
  Expr operand(unsigned Position) const;
  const Range &range() const;
  std::optional<Int> constant() const;
  bool is(Int Value) const { return range() == Range::point(Value); }
  bool has(Kinds Mask) const;
  const Symbol &symbol() const;
  /// Without the labels and conversions around it.
  Expr bare() const;
  bool operator==(const Expr &) const = default;

private:
  static Expr literal(Int Value);
  const ExprNode *N = nullptr;
};

struct Symbol {
  Kinds Kind = kind::Opaque;
  std::string Name = {};
  Range Domain = {};
  /// The value to try first, where one is known to be usual.
  std::optional<Int> Typical = {};
  /// Holds wherever the symbol is used; every search includes it.
  Expr Constraint = {};
  /// For an opaque result, the arguments that it was computed from; for data,
  /// its address.
  std::vector<Expr> Sources = {};
  /// Counts the elements of an object such as a tensor, or says it has none.
  bool TellsEmptiness = false;
  /// The length of some data, such as a tensor's axis: never a free setting.
  bool MeasuresData = false;
  /// The product of the axes of a tensor after those that the code asks for.
  /// There may well be none.
  bool MayBeNoAxis = false;
  /// A number that the program's user types, or that a file holds.
  bool IsFromUser = false;
  /// Read from a kernel's buffer, or the outcome of a test of real numbers.
  bool IsData = false;
  /// Data that decides a branch and nothing else, which can go either way.
  bool IsOnlyTested = false;
  /// For an address, what it points to.
  const Buffer *Pointee = nullptr;
  /// The object that it was first read from, such as a tensor's descriptor.
  const Buffer *HeldIn = nullptr;
};

struct ExprNode {
  Range Bounds;
  std::array<Expr, 3> Operands;
  Symbol *Sym = nullptr;
  llvm::StringRef Name; ///< Of a label.
  Kinds Contains = 0;
  /// Order of creation: the only order that may reach the output.
  uint32_t Id = 0;
  /// The greatest Id among the opaque values and counters inside.
  uint32_t NewestUnknown = 0;
  uint16_t Depth = 0;
  Op Operator = Op::Literal;
  IntType Type;           ///< Of a Wrap.
  bool IsPointer = false; ///< An address plus an offset, or a choice of such.
};

inline Op Expr::op() const { return N->Operator; }
inline Expr Expr::operand(unsigned Position) const {
  return N->Operands[Position];
}
inline const Range &Expr::range() const { return N->Bounds; }
inline std::optional<Int> Expr::constant() const {
  return N->Bounds.isPoint() ? std::optional(N->Bounds.Lo) : std::nullopt;
}
inline bool Expr::has(Kinds Mask) const { return (N->Contains & Mask) != 0; }
inline const Symbol &Expr::symbol() const { return *N->Sym; }

/// Owns the expressions built on this thread during its lifetime.
class ExprArena {
public:
  ExprArena();
  ~ExprArena();
  ExprArena(const ExprArena &) = delete;
  ExprArena &operator=(const ExprArena &) = delete;

  /// The Id that the next new expression will get.
  static uint32_t nextId();
  struct Storage;

private:
  std::unique_ptr<Storage> Owned;
  Storage *Outer;
};

/// \p Implied names the kinds that the symbol's constraint will depend on.
Expr makeSymbol(Symbol Description, Kinds Implied = 0);
Expr makeOpaque(Range Domain = {}, llvm::StringRef Name = "");
/// A constraint may mention its own symbol, so it is added afterwards.
void constrain(Expr Sym, Expr Constraint);
/// Makes a fresh symbol count as older than every loop now being evaluated.
void backdate(Expr Sym);

Expr apply(Op Operator, Expr A, Expr B);
Expr label(llvm::StringRef Name, Expr Value, Kinds Role = 0);
Expr wrap(IntType Type, Expr Value);
Expr select(Expr Condition, Expr IfTrue, Expr IfFalse);
Expr operator!(Expr A);
Expr operator&&(Expr A, Expr B);
Expr operator||(Expr A, Expr B);
inline Expr operator+(Expr A, Expr B) { return apply(Op::Add, A, B); }
inline Expr operator-(Expr A, Expr B) { return apply(Op::Sub, A, B); }
inline Expr operator*(Expr A, Expr B) { return apply(Op::Mul, A, B); }
inline Expr operator/(Expr A, Expr B) { return apply(Op::Div, A, B); }
inline Expr operator%(Expr A, Expr B) { return apply(Op::Rem, A, B); }
inline Expr operator<(Expr A, Expr B) { return apply(Op::Less, A, B); }
inline Expr operator>(Expr A, Expr B) { return B < A; }
inline Expr operator<=(Expr A, Expr B) { return !(B < A); }
inline Expr operator>=(Expr A, Expr B) { return !(A < B); }
inline Expr equal(Expr A, Expr B) { return apply(Op::Equal, A, B); }
inline Expr minimum(Expr A, Expr B) { return apply(Op::Min, A, B); }
inline Expr maximum(Expr A, Expr B) { return apply(Op::Max, A, B); }
inline Expr within(Expr A, Range R) { return A >= R.Lo && A <= R.Hi; }
/// C++'s conversion to bool.
Expr isTrue(Expr A);
Expr allOf(llvm::ArrayRef<Expr> Conditions);

} // namespace launchlint

template <> struct llvm::DenseMapInfo<launchlint::Expr> {
  using Expr = launchlint::Expr;
  using Pointer = DenseMapInfo<const launchlint::ExprNode *>;
  static Expr getEmptyKey() { return Expr(Pointer::getEmptyKey()); }
  static Expr getTombstoneKey() { return Expr(Pointer::getTombstoneKey()); }
  static unsigned getHashValue(Expr E) {
    return Pointer::getHashValue(E.node());
  }
  static bool isEqual(Expr A, Expr B) { return A == B; }
};
