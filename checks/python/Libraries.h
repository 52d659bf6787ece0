// What the functions and methods of Python's libraries mean.
#pragma once

#include "python/Interpreter.h"

namespace launchlint::python {

struct Row {
  /// Globs over dotted names, with blanks between. A method is named after the
  /// kind of its object, as in "str.format".
  llvm::StringLiteral Names;
  /// Null if the call is not followed after all.
  Value *(*Does)(Interpreter &, const Call &);
};
using Table = llvm::ArrayRef<Row>;

Table builtinCalls();
Table stringCalls();
Table arrayCalls();
Table launchCalls();

/// `numpy.float32`, "float32" and their kin; null for anything else.
const ScalarType *scalarTypeOf(Value *Of);
/// `shape`, `size` and the like; null for another name.
Value *attributeOfArray(Interpreter &I, Value *Of, llvm::StringRef Name,
                        Node At);
/// As `str` gives it. What is not constant becomes the name of a macro.
MappedText textOf(Interpreter &I, const Argument &Given);
/// `Pattern % Parts`.
Value *formatWithPercent(Interpreter &I, const MappedText &Pattern,
                         const Argument &Parts);
/// The call of a kernel that CuPy or PyCUDA has compiled.
Value *launchKernel(Interpreter &I, const Compiled &Kernel, const Call &C);
/// A call of something unknown may be a launch too, and must not go unsaid.
void noteUnknownCall(Interpreter &I, const Call &C);

} // namespace launchlint::python
