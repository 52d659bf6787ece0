// A call into CUB, cooperative groups or WMMA is lowered as a call of its
// model: CUDA source in driver/headers/models, written on the operations.
#pragma once

#include "clang/AST/Expr.h"

namespace clang {
class Sema;
}

namespace launchlint {

bool isModel(const clang::FunctionDecl *F);

/// The call that stands for \p E, a call or a construction; null if no model
/// fits.
///
/// For `library::Class::name`, the model is `__models::library::Class::name` or
/// else `__models::library::name`. Its template arguments are the result's type
/// and the numbers among those of the class, or of a free function. It takes
/// the object first.
const clang::Expr *modelOf(clang::Sema &S, const clang::Expr *E);

/// The name by which the table of operations knows \p F. \p Class is that of
/// its object, if it has one.
std::string intrinsicName(const clang::FunctionDecl *F,
                          const clang::CXXRecordDecl *Class);

/// The object of a call of a method, before any conversion to a base.
const clang::Expr *objectOf(const clang::CallExpr *Call);

} // namespace launchlint
