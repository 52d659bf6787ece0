// What the interpreter asks about code that it does not run. The answers are in
// checks/library.
#pragma once

#include "exec/TypeLayout.h"
#include "ir/Module.h"

namespace launchlint {

struct Machine;

/// A call whose operands have been evaluated. An lvalue or an object of class
/// type is its address.
struct Call {
  const ir::Node *Site = nullptr;
  const ir::Function *Callee = nullptr;
  Expr This = {};
  /// As the caller sees it, which may be a class derived from the callee's.
  const ir::Type *ThisType = nullptr;
  const ir::Node *Object = nullptr;
  ExprList Values = {};
  llvm::ArrayRef<ir::Node> Arguments = {};
  /// Where a result of class type is wanted, if anywhere.
  Expr Into = {};

  /// An argument's value; opaque for one that a misdeclared callee lacks.
  Expr operator[](size_t I) const {
    return I < Values.size() ? Values[I] : makeOpaque();
  }
  const ir::Type &resultType() const { return *Site->Of; }
};

/// Does what a library function does, and gives its result. With no result, the
/// call is also treated like any other: followed if it has a body, or else
/// unknown.
using Meaning = Expr (*)(Machine &, const Call &);

struct Library {
  /// Null if the function has no row. A method is named after its object's
  /// class, as in "std::shared_ptr::get".
  Meaning (*MeaningOf)(llvm::StringRef QualifiedName, bool OnDevice);
  /// For a class that is modelled with other members than it really has.
  std::optional<Leaves> (*LeavesOf)(const ir::Type &, TypeLayout &);
  /// For a member that has one value in every object; else none.
  Expr (*ValueOfMember)(Machine &, const ir::Node &Place);
  /// For a call whose node has an operation.
  Meaning RunOperation;
};

} // namespace launchlint
