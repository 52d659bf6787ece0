// The vectors of the C++ library and of Thrust. Each is modelled as its data
// pointer and its length.

#include "library/Arguments.h"

namespace launchlint::library {
namespace {

constexpr int LengthOffset = 8;
/// No longer list is worth copying element by element.
constexpr Int LongestList = 64;

bool isVector(const ir::Type &Type) {
  const llvm::StringRef Name = Type.Name;
  return Name == "std::vector" ||
         (Name.starts_with("thrust::") && Name.contains("vector"));
}

class Vector {
public:
  Vector(Machine &M, const Call &C)
      : Element(typeArgument(C.ThisType)), M(M), C(C),
        Name(C.Object ? C.Object->shortText() : "") {}

  bool isModelled() const {
    return Element && Element->Bytes && Element->Is != ir::Type::Boolean;
  }
  Expr bytesOf(Expr Count) const { return Count * Element->Bytes.value_or(0); }

  Expr length(Expr Object) const {
    return M.Data.read(Object + LengthOffset, SizeScalar,
                       [&] { return Name + ".size()"; });
  }

  Expr data() const {
    const Expr Pointer =
        M.Data.read(C.This, PointerScalar, [&] { return Name; });
    if (const Buffer *Owned = soleTarget(Pointer)) {
      // A vector that a caller passed in still says where its memory is.
      Buffer &Known = M.Mem.object(Owned->Id);
      Known.Name = Known.Name.empty() ? Name : Known.Name;
      if (Known.Where == Space::Unknown && !Known.Bytes.valid()) {
        Known.Where = space();
        Known.Bytes = bytesOf(length(C.This));
      }
    }
    return Pointer;
  }

  const Buffer &reallocate(Expr Count,
                           Content Initial = Content::Opaque) const {
    Buffer &New = M.Mem.create("", space(), Initial, bytesOf(Count));
    New.Origin = C.Site->Where;
    M.Data.write(C.This, PointerScalar, New.Base);
    M.Data.write(C.This + LengthOffset, SizeScalar, Count);
    return New;
  }

  const ir::Type *const Element;

private:
  /// An allocator of the user's own may hand out any kind of memory.
  Space space() const {
    const ir::Type *Allocator = typeArgument(C.ThisType, 1);
    if (Allocator && Allocator->Name == "std::allocator")
      return Space::HostHeap;
    return Allocator && Allocator->Name == "thrust::device_allocator"
               ? Space::Device
               : Space::Unknown;
  }

  Machine &M;
  const Call &C;
  std::string Name;
};

template <Expr (*Method)(Machine &, const Call &, const Vector &)>
Expr on(Machine &M, const Call &C) {
  const Vector Own(M, C);
  return Own.isModelled() ? Method(M, C, Own) : Expr();
}

/// A short list of \p Count elements is copied from \p From one by one.
const Buffer &refill(Machine &M, const Vector &Own, Expr Length, Expr From,
                     Expr Count, Content Otherwise = Content::Opaque) {
  const Buffer *Source = soleTarget(From);
  const bool IsShort =
      Count.constant() && Source &&
      M.Mem.contentOf(M.Path.Now, *Source) == Content::Undefined &&
      Count.range().Hi * std::ssize(M.leaves(*Own.Element).All) <= LongestList;
  const Buffer &New = Own.reallocate(
      Length, IsShort || Count.is(0) ? Content::Undefined : Otherwise);
  for (Int I = 0; IsShort && I < Count.range().Hi; ++I)
    M.Data.copy(New.Base + Own.bytesOf(I), From + Own.bytesOf(I), *Own.Element);
  return New;
}

Expr fill(Machine &M, const Call &C, const Vector &Own) {
  const ir::Type &First = typeAt(C, 0);
  if (C.Arguments.empty()) {
    Own.reallocate(0);
  } else if (First.Name == "std::initializer_list") {
    const Expr Count = M.Data.read(C[0] + LengthOffset, SizeScalar);
    refill(M, Own, Count, M.Data.pointerAt(C[0]), Count);
  } else if (First.isInteger() && !C.Arguments[0].has(ir::IsAddress)) {
    Own.reallocate(C[0]);
  } else if (First.Definition == C.ThisType->Definition &&
             C.Arguments[0].has(ir::IsExpiring)) {
    M.Data.copy(C.This, C[0], First);
    M.Data.zero(C[0], First);
  } else if (isVector(First)) {
    const Buffer *Source = soleTarget(M.Data.pointerAt(C[0]));
    const bool HoldsInputs =
        Source && M.Mem.contentOf(M.Path.Now, *Source) == Content::Input;
    const Buffer &Copy = refill(M, Own, Own.length(C[0]),
                                M.Data.pointerAt(C[0]), Own.length(C[0]),
                                HoldsInputs ? Content::Input : Content::Opaque);
    M.Host.add({.Does = HostEvent::Copies, .Target = &Copy, .Source = Source},
               C.Site->Where);
  } else {
    Own.reallocate(M.Mem.unknown(SizeScalar, Content::Opaque));
  }
  return C.This;
}

Expr size(Machine & /*M*/, const Call &C, const Vector &Own) {
  return Own.length(C.This);
}
Expr empty(Machine & /*M*/, const Call &C, const Vector &Own) {
  return equal(Own.length(C.This), 0);
}
Expr first(Machine &M, const Call &C, const Vector &Own) {
  return givePointer(M, C, Own.data());
}
Expr element(Machine &M, const Call &C, const Vector &Own) {
  return givePointer(M, C, Own.data() + Own.bytesOf(C[0]));
}
template <int Back> Expr fromEnd(Machine &M, const Call &C, const Vector &Own) {
  return givePointer(M, C, Own.data() + Own.bytesOf(Own.length(C.This) - Back));
}

Expr change(Machine &M, const Call &C, const Vector &Own) {
  Own.reallocate(M.Mem.unknown(SizeScalar, Content::Opaque));
  for (size_t I = 0; I < C.Values.size(); ++I)
    M.Status.use(valueAt(M, C, I));
  return giveUnknown(M, C);
}

Expr append(Machine &M, const Call &C, const Vector &Own) {
  const ir::Type &Given = typeAt(C, 0);
  const Expr Count = Own.length(C.This);
  const Buffer &New =
      refill(M, Own, Count + 1, M.Data.pointerAt(C.This), Count);
  const Expr Last = New.Base + Own.bytesOf(Count);
  if (C.Values.size() == 1 && Given.isScalar() && Own.Element->isScalar())
    M.Data.store(Last, *Own.Element,
                 M.Math.convert(valueAt(M, C, 0), Given, *Own.Element));
  else if (C.Values.size() == 1 && Given.Definition &&
           Given.Definition == Own.Element->Definition)
    M.Data.copy(Last, C[0], Given);
  else
    M.Data.forget(Last);
  return C.resultType().Is == ir::Type::Void ? 0 : Last;
}

Expr dropLast(Machine &M, const Call &C, const Vector &Own) {
  const Expr Left = Own.length(C.This) - 1;
  refill(M, Own, Left, M.Data.pointerAt(C.This), Left);
  return 0;
}

Expr clear(Machine & /*M*/, const Call & /*C*/, const Vector &Own) {
  Own.reallocate(0);
  return 0;
}

/// In a short table of integers.
Expr find(Machine &M, const Call &C) {
  auto Pointer = [&](size_t I) {
    return typeAt(C, I).isScalar() ? C[I] : M.Data.pointerAt(C[I]);
  };
  const ir::Type *Iterator =
      typeAt(C, 0).isScalar() ? &typeAt(C, 0) : typeArgument(&typeAt(C, 0));
  if (C.Values.size() != 3 || !Iterator || !Iterator->Element ||
      !Iterator->Element->isInteger())
    return {};
  const ir::Type &Element = *Iterator->Element;
  const Expr First = Pointer(0), Wanted = valueAt(M, C, 2);
  const Int Count =
      M.Math.distance(Pointer(1), First, *Element.Bytes, M.Path.Now)
          .constant()
          .value_or(LongestList + 1);
  if (Count > LongestList)
    return {};
  Expr Found = Count;
  for (Int I = Count; I-- > 0;)
    Found =
        select(equal(Wanted, M.Data.load(First + I * *Element.Bytes, Element)),
               I, Found);
  return givePointer(M, C, First + Found * *Element.Bytes);
}

Expr swapContents(Machine &M, const Call &C) {
  const Expr Mine = M.Data.load(C.This, *C.ThisType);
  M.Data.copy(C.This, C[0], *C.ThisType);
  M.Data.copy(C[0], Mine, *C.ThisType);
  return 0;
}

Expr destroy(Machine &M, const Call &C) {
  const Buffer *Owned = soleTarget(M.Data.pointerAt(C.This));
  if (Owned && Owned->Where != Space::Unknown)
    M.Data.release(Owned->Base);
  return 0;
}

Expr dereference(Machine &M, const Call &C) { return M.Data.pointerAt(C.This); }

Expr increment(Machine &M, const Call &C) {
  const ir::Type *Pointer = typeArgument(C.ThisType);
  if (!C.Arguments.empty() || !Pointer || !Pointer->Element)
    return {};
  M.Data.write(C.This, PointerScalar,
               M.Data.advance(M.Data.pointerAt(C.This), 1, *Pointer->Element));
  return C.This;
}

template <ir::Relation How> Expr compareIterators(Machine &M, const Call &C) {
  if (!llvm::is_contained({"__gnu_cxx::__normal_iterator", "std::__wrap_iter"},
                          typeAt(C, 0).Name))
    return {};
  return M.Math.compare(How, M.Data.pointerAt(C[0]), M.Data.pointerAt(C[1]),
                        M.Path.Now);
}

#define VECTOR "{std::vector,thrust::*_vector}::"
#define ITERATOR "{__gnu_cxx::__normal_iterator,std::__wrap_iter}::"
constexpr Row Rows[] = {
    {VECTOR "{vector,device_vector,host_vector,operator=,resize,assign}",
     on<fill>},
    {VECTOR "~*", destroy},
    {VECTOR "size", on<size>},
    {VECTOR "empty", on<empty>},
    {VECTOR "{data,front,begin,cbegin}", on<first>},
    {VECTOR "{end,cend}", on<fromEnd<0>>},
    {VECTOR "back", on<fromEnd<1>>},
    {VECTOR "{at,operator[[]]}", on<element>},
    {VECTOR "swap", swapContents},
    {VECTOR "{push,emplace}_back", on<append>},
    {VECTOR "clear", on<clear>},
    {VECTOR "{reserve,shrink_to_fit}", succeed},
    {VECTOR "pop_back", on<dropLast>},
    {VECTOR "{emplace,insert,erase}", on<change>},
    {"std::find", find},
    {ITERATOR "operator{[*],->}", dereference},
    {ITERATOR "operator++", increment},
    {"{__gnu_cxx,std}::operator==", compareIterators<ir::Relation::Equal>},
    {"{__gnu_cxx,std}::operator!=", compareIterators<ir::Relation::Unequal>},
};
#undef VECTOR
#undef ITERATOR

} // namespace

Leaves vectorLeaves(const ir::Type & /*Type*/, TypeLayout & /*Types*/) {
  return {{{0, PointerScalar, ""}, {LengthOffset, SizeScalar, ".size()"}}};
}

Table vectorCalls() { return Rows; }

} // namespace launchlint::library
