#include "library/Arguments.h"

namespace launchlint::library {

const ir::Type &typeAt(const Call &C, size_t I) {
  static const ir::Type Missing;
  return I < C.Arguments.size() ? *C.Arguments[I].Of : Missing;
}

const ir::Type *pointeeAt(const Call &C, size_t I) {
  if (I >= C.Arguments.size())
    return nullptr;
  const ir::Node *Pointer = &C.Arguments[I];
  while (Pointer->Is == ir::Code::Cast && Pointer->Of->Element &&
         Pointer->Of->Element->Is == ir::Type::Void)
    Pointer = &(*Pointer)[0];
  return Pointer->Of->Element;
}

Expr valueAt(Machine &M, const Call &C, size_t I) {
  return typeAt(C, I).isScalar() && C.Arguments[I].has(ir::IsAddress)
             ? M.Data.load(C[I], typeAt(C, I), &C.Arguments[I])
             : C[I];
}

const ir::Type *typeArgument(const ir::Type *Class, size_t I) {
  return Class && Class->Definition &&
                 I < Class->Definition->TypeArguments.size()
             ? Class->Definition->TypeArguments[I]
             : nullptr;
}

Expr resultObject(Machine &M, const Call &C) {
  return C.Into.valid() ? C.Into
                        : M.Data.automatic("", C.resultType(), Content::Opaque);
}

Expr givePointer(Machine &M, const Call &C, Expr Pointer) {
  if (C.resultType().Is != ir::Type::Record || C.Site->has(ir::IsAddress))
    return Pointer;
  const Expr Wrapper = resultObject(M, C);
  M.Data.write(Wrapper, PointerScalar, Pointer);
  return Wrapper;
}

} // namespace launchlint::library
