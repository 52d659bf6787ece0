// Smart pointers and Thrust's pointers. Each is modelled as the pointer that it
// holds.

#include "library/Arguments.h"

namespace launchlint::library {
namespace {

Expr held(Machine &M, const Call &C) {
  return M.Data.read(C.This, PointerScalar,
                     [&] { return C.Object ? C.Object->shortText() : ""; });
}

/// The type of an element, also for `unique_ptr<float[]>`.
const ir::Type *elementOf(const ir::Type *Smart) {
  const ir::Type *Owned = typeArgument(Smart);
  return Owned && Owned->Is == ir::Type::Array ? Owned->Element : Owned;
}

Expr get(Machine &M, const Call &C) { return givePointer(M, C, held(M, C)); }
Expr isSet(Machine &M, const Call &C) { return isTrue(held(M, C)); }

Expr element(Machine &M, const Call &C) {
  const ir::Type *Element = elementOf(C.ThisType);
  return Element ? givePointer(M, C, M.Data.advance(held(M, C), C[0], *Element))
                 : Expr();
}

/// Who else holds a shared pointer is not followed, and neither is a deleter of
/// the user's own.
Expr destroy(Machine &M, const Call &C) {
  const ir::Type *Deleter = typeArgument(C.ThisType, 1);
  const Buffer *Owned = soleTarget(held(M, C));
  if (!Owned || Owned->Where != Space::HostHeap || !Deleter ||
      Deleter->Name != "std::default_delete")
    return 0;
  if (const ir::Class *Class = typeArgument(C.ThisType)->Definition;
      Class && Class->Destructor && Class->Overriders.empty())
    M.Invoke.destroy({Owned->Base, Class->Destructor, C.Site});
  M.Data.release(Owned->Base);
  return 0;
}

Expr construct(Machine &M, const Call &C) {
  const ir::Type &Given = typeAt(C, 0);
  Expr Pointer = 0;
  if (Given.Is == ir::Type::Pointer) {
    Pointer = valueAt(M, C, 0);
  } else if (C.Values.size() == 1 && Given.Name == C.ThisType->Name) {
    Pointer = M.Data.pointerAt(C[0]);
    if (Given.Name == "std::unique_ptr")
      M.Data.write(C[0], PointerScalar, 0);
  } else if (!C.Values.empty()) {
    return {};
  }
  M.Data.write(C.This, PointerScalar, Pointer);
  return C.This;
}

Expr replace(Machine &M, const Call &C) {
  destroy(M, C);
  return construct(M, C);
}

Expr giveUp(Machine &M, const Call &C) {
  const Expr Pointer = held(M, C);
  M.Data.write(C.This, PointerScalar, 0);
  return Pointer;
}

/// For a class, lowering has turned the arguments into one `new`.
Expr make(Machine &M, const Call &C) {
  if (!C.Arguments.empty() && C.Arguments[0].Is == ir::Code::New)
    return givePointer(M, C, C[0]);
  const ir::Type *Element = elementOf(&C.resultType());
  if (!Element || !Element->Bytes || M.onDevice())
    return {};
  const bool IsArray = Element != typeArgument(&C.resultType());
  const Expr Bytes = (IsArray ? C[0] : 1) * *Element->Bytes;
  return givePointer(
      M, C, M.Data.allocate(Space::HostHeap, Bytes, C.Site->Where).Base);
}

Expr convertPointer(Machine &M, const Call &C) {
  return givePointer(M, C,
                     typeAt(C, 0).Is == ir::Type::Pointer
                         ? valueAt(M, C, 0)
                         : M.Data.pointerAt(C[0]));
}

/// A `thrust::device_reference` stands for the element that it points to.
Expr readReferred(Machine &M, const Call &C) {
  return C.resultType().isScalar()
             ? M.Data.load(held(M, C), C.resultType(), C.Object)
             : Expr();
}

Expr writeReferred(Machine &M, const Call &C) {
  const ir::Type *Element = typeArgument(C.ThisType);
  if (!Element || !Element->isScalar() || !typeAt(C, 0).isScalar())
    return {};
  const bool Updates = C.Callee->Name != "operator=";
  if (Updates)
    M.Data.load(held(M, C), *Element, C.Object);
  M.Data.store(held(M, C), *Element,
               Updates
                   ? M.Mem.unknown(*scalarOf(*Element), Content::Opaque)
                   : M.Math.convert(valueAt(M, C, 0), typeAt(C, 0), *Element),
               C.Object);
  return C.This;
}

/// On the host, Thrust makes a copy of each such access.
template <Meaning Does> Expr inKernel(Machine &M, const Call &C) {
  return M.onDevice() ? Does(M, C) : Expr();
}

#define SMART "std::{unique,shared}_ptr::"
constexpr Row Rows[] = {
    {SMART "{unique,shared}_ptr", construct},
    {SMART "~*", destroy},
    {SMART "{reset,operator=}", replace},
    {SMART "{get,operator->,operator[*]}", get},
    {SMART "operator[[]]", element},
    {SMART "operator bool", isSet},
    {SMART "release", giveUp},
    {"std::make_{unique,shared}{,_for_overwrite}", make},
    {"thrust::{raw,device}_pointer_cast", convertPointer},
    {"thrust::device_ptr::device_ptr", construct},
    {"thrust::device_{ptr::get,reference::operator&}", get},
    {"thrust::device_ptr::operator+", element},
    {"thrust::device_ptr::operator[[]]", inKernel<element>},
    {"thrust::device_ptr::operator[*]", inKernel<get>},
    {"thrust::device_reference::operator *", inKernel<readReferred>},
    {"thrust::device_reference::operator{,[-+*/]}=", inKernel<writeReferred>},
};
#undef SMART

} // namespace

Leaves pointerLeaves(const ir::Type & /*Type*/, TypeLayout & /*Types*/) {
  return {{{0, PointerScalar, ""}}};
}

Table pointerCalls() { return Rows; }

} // namespace launchlint::library
