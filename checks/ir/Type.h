// Types as the interpreter needs them: sizes, offsets and a few names.
#pragma once

#include "model/Range.h"
#include "model/Span.h"

#include <vector>

namespace launchlint::ir {

struct Class;
struct Function;

struct Type {
  enum Kind : uint8_t {
    Unknown, ///< Broken by a parse error, or of no use to the model.
    Void,
    Boolean,
    Integer,
    Real,
    Pointer,
    Reference,
    Array,
    Record,
    Callable,
  };

  unsigned Number = 0; ///< Its place in the module.
  Kind Is = Unknown;
  IntType Width;
  std::optional<int64_t> Bytes;
  unsigned Alignment = 1;
  bool Const = false, Volatile = false, IsEnum = false;
  /// Qualified and without template arguments, such as "std::vector".
  std::string Name;
  const Type *Element = nullptr; ///< Of a pointer, a reference or an array.
  int64_t Count = 0;             ///< Of an array of fixed size.
  const Class *Definition = nullptr;

  bool isScalar() const { return Is >= Boolean && Is <= Reference; }
  bool isInteger() const { return Is == Boolean || Is == Integer; }
  bool pointsTo(const char *Pointee) const {
    return Is == Pointer && Element->Name == Pointee;
  }

  static void fields(auto &Self, auto &Visit) {
    Visit(Self.Is, Self.Width.Bits, Self.Width.Signed, Self.Bytes,
          Self.Alignment, Self.Const, Self.Volatile, Self.IsEnum, Self.Name,
          Self.Element, Self.Count, Self.Definition);
  }
};

/// A data member, or a base class, which has no name.
struct Member {
  std::string Name;
  int64_t Offset = 0;
  const Type *Of = nullptr;
  bool IsBase = false, IsPublic = true;

  static void fields(auto &Self, auto &Visit) {
    Visit(Self.Name, Self.Offset, Self.Of, Self.IsBase, Self.IsPublic);
  }
};

struct Class {
  unsigned Number = 0;
  std::string Name;   ///< Without its namespace.
  std::string Symbol; ///< The same in every file.
  Span Where;
  /// Declared in a system header.
  bool IsLibrary = false;
  /// Members tells all that an object holds. A union's does not.
  bool FullyListed = true;
  /// Why it has no layout, if a parse error is the reason.
  std::string Error;
  std::vector<Member> Members;
  /// The members of an unnamed union.
  std::vector<Member> Alternatives;
  /// The template's arguments, each kind in its own order.
  std::vector<const Type *> TypeArguments;
  std::vector<int64_t> NumberArguments;
  /// Apart from those that copy and move.
  std::vector<const Function *> Constructors;
  /// The virtual functions that a call on such an object ends in.
  std::vector<const Function *> Overriders;
  const Function *Destructor = nullptr;   ///< None if it does nothing.
  const Function *CallOperator = nullptr; ///< Of a lambda.
  bool IsLambda = false;

  static void fields(auto &Self, auto &Visit) {
    Visit(Self.Name, Self.Symbol, Self.Where, Self.IsLibrary, Self.FullyListed,
          Self.Error, Self.Members, Self.Alternatives, Self.TypeArguments,
          Self.NumberArguments, Self.Constructors, Self.Overriders,
          Self.Destructor, Self.CallOperator, Self.IsLambda);
  }
};

} // namespace launchlint::ir
