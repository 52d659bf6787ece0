// Where a tensor lives and what type its elements have: `TensorOptions`,
// `Device`, `ScalarType` and `TypeMeta`.

#include "library/Tensor.h"

namespace launchlint::library {
namespace {

/// A `Device` and a `TypeMeta` start with their number.
constexpr ScalarType Small{Element::Integer, {.Bits = 8, .Signed = true}},
    TypeNumber{Element::Integer, {.Bits = 16, .Signed = false}};
constexpr int DeviceAt = 0, TypeAt = 1, PinnedAt = 2;

Expr orElse(Expr Given, Expr Otherwise) {
  return Given.is(TensorOptions::Unset) ? Otherwise : Given;
}

/// \p Value is the address of a class, or else a number.
void take(Machine &M, TensorOptions &Into, Expr Value, const ir::Type &Type) {
  const llvm::StringRef Name = Type.Name;
  if (Name == "c10::ScalarType") {
    Into.Type = Value;
  } else if (Name == "caffe2::TypeMeta") {
    Into.Type = M.Data.read(Value, TypeNumber);
  } else if (Name == "c10::DeviceType") {
    Into.Device = Value;
  } else if (Name == "c10::Device") {
    Into.Device = M.Data.read(Value, Small);
  } else if (Name == "c10::TensorOptions") {
    Into = {orElse(M.Data.read(Value + DeviceAt, Small), Into.Device),
            orElse(M.Data.read(Value + TypeAt, Small), Into.Type),
            orElse(M.Data.read(Value + PinnedAt, Small), Into.IsPinned)};
  } else if (Name == "std::optional" && typeArgument(&Type)) {
    const ir::Type &Held = *typeArgument(&Type);
    if (!hasValue(M, Value, Type).is(0))
      take(M, Into, Held.isScalar() ? M.Data.load(Value, Held) : Value, Held);
  } else if (isTensor(Type) && Tensor(M, Value, "tensor").isModelled()) {
    Into = Tensor(M, Value, "tensor").options();
  } else if (!Type.isInteger() && Type.Is != ir::Type::Real &&
             !llvm::is_contained({"c10::Scalar", "std::nullopt_t"}, Name)) {
    // Such as the name of a device.
    Into.Device = M.Mem.unknown(Small, Content::Input);
    Into.Type = M.Mem.unknown(Small, Content::Input);
  }
}

Expr give(Machine &M, Expr Object, const TensorOptions &With) {
  M.Data.write(Object + DeviceAt, Small, With.Device);
  M.Data.write(Object + TypeAt, Small, With.Type);
  M.Data.write(Object + PinnedAt, Small, With.IsPinned);
  return Object;
}

/// The result is a number, or a class that starts with one.
Expr giveNumber(Machine &M, const Call &C, Expr Number) {
  if (C.resultType().isScalar())
    return Number;
  const Expr Result = resultObject(M, C);
  M.Data.forgetPart(Result, C.resultType(), Content::Input);
  M.Data.write(Result,
               C.resultType().Name == "c10::Device" ? Small : TypeNumber,
               Number);
  return Result;
}

Expr construct(Machine &M, const Call &C) {
  return give(M, C.This, TensorOptions().read(M, C, 0));
}

/// As `options.dtype(type)` and `torch::dtype(type)` do.
Expr change(Machine &M, const Call &C) {
  if (C.resultType().Name != "c10::TensorOptions")
    return {};
  TensorOptions With;
  if (C.This.valid())
    take(M, With, C.This, *C.ThisType);
  const TensorOptions Given = TensorOptions().read(M, C, 0);
  const llvm::StringRef Name = C.Callee->Name;
  if (Name == "dtype")
    With.Type = orElse(Given.Type, M.Mem.unknown(Small, Content::Input));
  else if (Name.starts_with("device"))
    With.Device = orElse(Given.Device, M.Mem.unknown(Small, Content::Input));
  else if (Name == "pinned_memory")
    With.IsPinned = 1;
  return give(M, resultObject(M, C), With);
}

Expr constructDevice(Machine &M, const Call &C) {
  const Expr Device = TensorOptions().read(M, C, 0).Device;
  M.Data.forgetPart(C.This, *C.ThisType, Content::Input);
  M.Data.write(C.This, Small, Device);
  return C.This;
}

Expr options(Machine &M, const Call &C, const Tensor &Own) {
  return give(M, resultObject(M, C), Own.options());
}
Expr type(Machine &M, const Call &C, const Tensor &Own) {
  return giveNumber(M, C, Own.options().Type);
}
Expr device(Machine &M, const Call &C, const Tensor &Own) {
  return giveNumber(M, C, Own.options().Device);
}
Expr elementSize(Machine & /*M*/, const Call & /*C*/, const Tensor &Own) {
  return Own.elementSize();
}
Expr allBytes(Machine & /*M*/, const Call & /*C*/, const Tensor &Own) {
  return Own.elements() * Own.elementSize();
}

/// The type of argument \p I, or `Unset` if it is none.
Expr typeNumberAt(Machine &M, const Call &C, size_t I) {
  TensorOptions Given;
  if (llvm::is_contained({"c10::ScalarType", "caffe2::TypeMeta"},
                         typeAt(C, I).Name))
    take(M, Given, valueAt(M, C, I), typeAt(C, I));
  return Given.Type;
}

Expr convertType(Machine &M, const Call &C) {
  return giveNumber(M, C,
                    C.This.valid() ? M.Data.read(C.This, TypeNumber)
                                   : typeNumberAt(M, C, 0));
}

Expr compareTypes(Machine &M, const Call &C) {
  const Expr Left = typeNumberAt(M, C, 0), Right = typeNumberAt(M, C, 1);
  if (Left.is(TensorOptions::Unset) || Right.is(TensorOptions::Unset))
    return compareSizes(M, C);
  return C.Callee->Name == "operator==" ? equal(Left, Right)
                                        : !equal(Left, Right);
}

#define SETTERS                                                                \
  "{dtype,device,device_index,layout,requires_grad,pinned_memory,memory_"      \
  "format}"
constexpr Row Rows[] = {
    {"c10::TensorOptions::TensorOptions", construct},
    {"c10::{,TensorOptions::}" SETTERS, change},
    {"c10::Device::Device", constructDevice},
    {TENSOR "options", on<options>},
    {TENSOR "{scalar_type,dtype}", on<type>},
    {TENSOR "device", on<device>},
    {TENSOR "{element_size,itemsize}", on<elementSize>},
    {TENSOR "nbytes", on<allBytes>},
    {"c10::{typeMetaToScalarType,scalarTypeToTypeMeta}", convertType},
    {"caffe2::TypeMeta::toScalarType", convertType},
    {"{c10,caffe2}::operator{==,!=}", compareTypes},
};
#undef SETTERS

} // namespace

TensorOptions &TensorOptions::read(Machine &M, const Call &C, size_t First) {
  for (size_t I = First; I < C.Arguments.size(); ++I)
    take(M, *this, valueAt(M, C, I), typeAt(C, I));
  return *this;
}

Leaves tensorOptionLeaves(const ir::Type & /*Type*/, TypeLayout & /*Types*/) {
  return {{{DeviceAt, Small, ".device()"},
           {TypeAt, Small, ".dtype()"},
           {PinnedAt, Small, ".pinned_memory()"}}};
}

Table tensorOptionCalls() { return Rows; }

} // namespace launchlint::library
