// What the functions of libraries mean. Each file here has one table, from
// qualified name to meaning; Libraries.cpp lists the tables.
#pragma once

#include "exec/Machine.h"

namespace launchlint::library {

struct Row {
  /// A glob with braces, as in "cudaMemcpy{,Async}". The first match counts.
  llvm::StringLiteral Names;
  Meaning Does;
};
using Table = llvm::ArrayRef<Row>;

Table standardCalls();
Table vectorCalls();
Table stringCalls();
Table tensorCalls();
Table tensorViewCalls();
Table tensorOptionCalls();
Table pointerCalls();
Table valueCalls();
Table callableCalls();

Table hostCalls();
Table memoryCalls();
Table streamCalls();
Table queryCalls();
Table launchCalls();
Table pythonCalls();

/// Classes that are modelled with other members than they really have.
struct Layout {
  llvm::StringLiteral Names;
  Leaves (*Members)(const ir::Type &, TypeLayout &);
};
Leaves vectorLeaves(const ir::Type &, TypeLayout &);
Leaves stringLeaves(const ir::Type &, TypeLayout &);
Leaves pointerLeaves(const ir::Type &, TypeLayout &);
Leaves functionLeaves(const ir::Type &, TypeLayout &);
Leaves optionalLeaves(const ir::Type &, TypeLayout &);
Leaves tensorOptionLeaves(const ir::Type &, TypeLayout &);
Leaves tileLeaves(const ir::Type &, TypeLayout &);

Expr deviceProperty(Machine &M, const ir::Node &Place);
Expr runOperation(Machine &M, const Call &C);

} // namespace launchlint::library
