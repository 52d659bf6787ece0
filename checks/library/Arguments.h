// Small helpers for reading a call's arguments and building its result.
#pragma once

#include "library/Table.h"

namespace launchlint::library {

/// For a call that only succeeds.
inline Expr succeed(Machine & /*M*/, const Call & /*C*/) { return 0; }
/// For a call that leaves its arguments alone.
inline Expr giveUnknown(Machine &M, const Call &C) {
  return M.Data.unknownFor(*C.Site);
}

/// The argument's type, or an unknown type if the call has too few.
const ir::Type &typeAt(const Call &C, size_t I);
/// What the argument points to, before any conversion to `void *`; else null.
const ir::Type *pointeeAt(const Call &C, size_t I);
/// A scalar argument's value, also where it is passed by reference.
Expr valueAt(Machine &M, const Call &C, size_t I);
/// The first type among a class's template arguments, or the next; else null.
const ir::Type *typeArgument(const ir::Type *Class, size_t I = 0);
/// Whether the `std::optional` at \p Object holds anything.
Expr hasValue(Machine &M, Expr Object, const ir::Type &Optional);
/// Storage for a result of class type.
Expr resultObject(Machine &M, const Call &C);
/// \p Pointer itself, or wrapped in the class that the call returns.
Expr givePointer(Machine &M, const Call &C, Expr Pointer);

} // namespace launchlint::library
