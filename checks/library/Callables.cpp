// The standard library's ways to call a lambda or a function later.

#include "library/Arguments.h"

namespace launchlint::library {
namespace {

/// A `std::function` is modelled as a closure and the code that takes it.
constexpr int ClosureAt = 0, CodeAt = 8;

const ir::Function *operatorOf(const ir::Type &Closure) {
  return Closure.Definition ? Closure.Definition->CallOperator : nullptr;
}

/// Passes on the arguments of \p C from \p First on, if they are taken in the
/// same way.
Expr callClosure(Machine &M, const Call &C, const ir::Function *Code,
                 Expr Closure, size_t First) {
  const llvm::ArrayRef<ir::Node> Arguments = C.Arguments.drop_front(First);
  if (!Code || !M.Invoke.mayRun(*Code) ||
      !llvm::equal(Arguments, Code->Parameters,
                   [](const ir::Node &Given, const ir::Type *Taken) {
                     return !Given.Of->isScalar() ||
                            Given.has(ir::IsAddress) ==
                                (Taken->Is == ir::Type::Reference);
                   }))
    return {};
  const Expr Result =
      M.Invoke.dispatch({.Site = C.Site,
                         .Callee = Code,
                         .This = Closure,
                         .ThisType = Code->Owner,
                         .Values = ExprList(llvm::drop_begin(C.Values, First)),
                         .Arguments = Arguments,
                         .Into = C.Into});
  return Result.valid() ? Result : giveUnknown(M, C);
}

/// What the first call has set up is there for all later ones.
Expr callOnce(Machine &M, const Call &C) {
  return callClosure(M, C, operatorOf(typeAt(C, 1)), C[1], 2);
}

/// Unseen code may call it too, so it first has the effects of any callback.
Expr wrapClosure(Machine &M, const Call &C) {
  const ir::Type &Closure = typeAt(C, 0);
  const ir::Function *Code = operatorOf(Closure);
  if (!Code || !Closure.Bytes || M.Env.Graph.reachesLaunch(*Code))
    return {};
  M.Unknown.call(C);
  const Expr Own =
      M.Data.allocate(Space::HostHeap, *Closure.Bytes, C.Site->Where).Base;
  M.Data.copy(Own, C[0], Closure);
  M.Data.write(C.This + ClosureAt, PointerScalar, Own);
  M.Data.write(C.This + CodeAt, PointerScalar, M.Statics.addressOf(*Code));
  return C.This;
}

Expr callWrapped(Machine &M, const Call &C) {
  return callClosure(
      M, C, M.Statics.functionAt(soleTarget(M.Data.pointerAt(C.This + CodeAt))),
      M.Data.pointerAt(C.This + ClosureAt), 0);
}

constexpr Row Rows[] = {
    {"std::call_once", callOnce},
    {"std::function::{function,operator=}", wrapClosure},
    {"std::function::operator()", callWrapped},
};

} // namespace

Leaves functionLeaves(const ir::Type & /*Type*/, TypeLayout & /*Types*/) {
  return {{{ClosureAt, PointerScalar, ""}, {CodeAt, PointerScalar, ""}}};
}

Table callableCalls() { return Rows; }

} // namespace launchlint::library
