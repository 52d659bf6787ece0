// Function bodies as trees. Everything that C++ leaves implicit is a node of
// its own: loads, conversions, offsets, constructors and destructors.
#pragma once

#include "ir/Operation.h"
#include "ir/Type.h"
#include "model/Span.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace launchlint::ir {

struct Variable;

/// An lvalue or an object of class type evaluates to its address. The comments
/// list the operands, then the other fields that a node uses.
enum class Code : uint8_t {
  Nothing, ///< Stands for a part that was left out.
  Integer, ///< Value.
  Real,    ///< Value holds the bits of a double.
  Text,    ///< Name is the text, if it is of `char`. Value is its length.
  Data, ///< Name holds the bytes that a long array starts with; zeros follow.
  Unknown,
  TooDeep,

  Local,  ///< Value indexes Body::Locals.
  Global, ///< Named.
  FunctionAddress,
  This,
  Builtin,   ///< Name is "threadIdx" or one of its kin, Value the axis.
  Member,    ///< Object. Name, Value is the offset, Other the class.
  Bits,      ///< Object. A bit-field: Value is its offset in bits, and Width.
  Base,      ///< Object. Value is the offset.
  Subscript, ///< Pointer, index. Value is the array's length, if it has one.
  AddressOf,
  Dereference,
  Cast, ///< The same bits under another type.

  Load,
  Store,  ///< Target, value.
  Update, ///< Target, value. Operator, computed in type Other.
  Convert,
  Arithmetic, ///< Left, right. Operator.
  Compare,    ///< Left, right. Value is a Relation.
  Advance,    ///< Pointer, count. Operator is Add or Sub.
  Distance,   ///< Between two pointers, in elements.
  Not,
  And,
  Or,
  Choice,   ///< Condition, if true, if false.
  Sequence, ///< Statements, then the value.

  Temporary,      ///< Initialiser. Callee destroys it.
  FullExpression, ///< Its temporaries end with it.
  Aggregate,      ///< Parts.
  Part,           ///< Initialiser. Value is the offset, as in Member or Bits.
  Zero,
  Construct, ///< Arguments. Callee.
  /// The object, if any; arguments. Without a Callee, this is code that was not
  /// understood, which may use its operands as any call does, unless it has
  /// an operation.
  Call,
  CallPointer, ///< Function pointer, arguments.
  New,         ///< Count, initialiser.
  Delete,      ///< Pointer. Callee destroys the object.
  Throw,
  Launch, ///< Kernel, grid, block, shared bytes, stream, arguments.

  Block,
  Declare,    ///< The variable, its initialiser.
  Initialize, ///< Target, initialiser.
  Destroy,    ///< Object. Callee.
  If,         ///< Condition, then, else.
  Switch,     ///< Value, then statements with Case nodes among or in them.
  Case,       ///< Lowest and highest value; none for the default.
  Loop,       ///< Condition, body, increment.
  Break,
  Continue,
  Return,
  Goto,   ///< Value names the label.
  Label,  ///< Value.
  Try,    ///< Body, handlers.
  Assume, ///< Condition.

};

enum class Relation : uint8_t {
  Less,
  Greater,
  AtMost,
  AtLeast,
  Equal,
  Unequal
};

enum Flag : uint16_t {
  IsAddress = 1 << 0,   ///< An lvalue or an xvalue.
  IsDefault = 1 << 1,   ///< A default argument or member initialiser.
  IsBroken = 1 << 2,    ///< Has a parse error within.
  IsStatement = 1 << 3, ///< A call that is a statement of its own.
  IsInBlock = 1 << 4,   ///< ... and not the lone body of an if or a loop.
  HasObject = 1 << 5,
  IsVirtual = 1 << 6,
  IsPostfix = 1 << 7,
  IsImplicit = 1 << 8,  ///< Not written in the source, or only parentheses.
  ZeroesFirst = 1 << 9, ///< Of a constructor call or an aggregate.
  TestsLast = 1 << 10,  ///< A do loop.
  TestsFlag = 1 << 11,  ///< An if on a plain switch such as `opts.verbose`.
  GoesBack = 1 << 12,   ///< A goto to an earlier label.
  IsExpiring = 1 << 13, ///< An xvalue, which a callee may move from.
};

struct Node {
  Code Is = Code::Nothing;
  Op Operator = Op::Literal;
  uint16_t Flags = 0;
  uint8_t Width = 0;
  Operation Does;           ///< Of a call or a construction.
  const Type *Of = nullptr; ///< None for a statement.
  Span Where;
  int64_t Value = 0;
  std::string Name;
  const Type *Other = nullptr;
  const Function *Callee = nullptr;
  const Variable *Named = nullptr;
  /// For a launch in either syntax, its place in Module::Sites.
  std::optional<unsigned> Site;
  std::vector<Node> Operands;

  bool has(Flag Which) const { return (Flags & Which) != 0; }
  bool present() const { return Is != Code::Nothing; }
  const Node &operator[](size_t I) const { return Operands[I]; }
  /// Without the loads and casts around it.
  const Node &bare() const;
  /// Without parentheses and implicit conversions.
  const Node &written() const;
  /// The source text if it is short and really the node's; else empty.
  std::string shortText() const;

  static void fields(auto &Self, auto &Visit) {
    Visit(Self.Is, Self.Operator, Self.Flags, Self.Width, Self.Does, Self.Of,
          Self.Where, Self.Value, Self.Name, Self.Other, Self.Callee,
          Self.Named, Self.Site, Self.Operands);
  }
};

/// Parents first. Returning false skips a node's operands.
void walk(const Node &Root, llvm::function_ref<bool(const Node &)> Visit);

/// Visits the variables and members in \p Root that are assigned to, or whose
/// address gets out. The flag tells an update such as `+=` from the rest.
void forEachWritten(const Node &Root,
                    llvm::function_ref<void(const Node &, bool)> Visit);

} // namespace launchlint::ir
