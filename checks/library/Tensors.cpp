// Making PyTorch's tensors, and asking for their sizes and their data.

#include "library/Tensor.h"

namespace launchlint::library {
namespace {

/// By `c10::MemoryFormat`.
enum Format : uint8_t { RowMajor, Preserve };

Expr rank(Machine & /*M*/, const Call & /*C*/, const Tensor &Own) {
  return Own.rank();
}

Expr elements(Machine & /*M*/, const Call & /*C*/, const Tensor &Own) {
  return Own.elements();
}

template <Expr (Tensor::*Along)(int) const>
Expr ofAxis(Machine &M, const Call &C, const Tensor &Own) {
  Expr Given = valueAt(M, C, 0);
  // As in `x.size(x.dim() - 1)`.
  if (const Expr Sum = Given.bare();
      Sum.op() == Op::Sub && Sum.operand(0).bare() == Own.rank())
    Given = 0 - Sum.operand(1);
  if (const std::optional<int> Axis = Own.axis(Given))
    return (Own.*Along)(*Axis);
  Expr &Size =
      M.Unknown.remembered({C.Callee, Own.shape().node(), Given.node()});
  if (!Size.valid())
    Size = M.Data.unknownFor(*C.Site, Content::Input);
  return Size;
}

Expr sizes(Machine &M, const Call &C, const Tensor &Own) {
  const Expr List = resultObject(M, C);
  M.Data.write(List, PointerScalar, Own.shape() + Shape::SizesAt);
  M.Data.write(List + 8, SizeScalar, Own.rank());
  return List;
}

Expr convertList(Machine &M, const Call &C) {
  if (C.Values.size() != 1 ||
      !llvm::StringRef(typeAt(C, 0).Name).ends_with("ArrayRef"))
    return {};
  M.Data.copy(C.This, C[0], *C.ThisType);
  return C.This;
}

/// An element of such a list is asked of its shape.
Expr listedSize(Machine &M, const Call &C) {
  const std::optional<Shape> Listed = Shape::listedAt(M, C.This);
  const std::optional<Int> Axis =
      C.Values.empty() ? (C.Callee->Name == "back" ? -1 : 0) : C[0].constant();
  if (!Listed || !Axis || *Axis >= MaxAxes)
    return {};
  const Expr Place = M.Data.automatic("", C.resultType());
  M.Data.write(Place, Count, Listed->size(*Axis));
  return Place;
}

Expr hasSameSizes(Machine &M, const Call &C, const Tensor &Own) {
  const Tensor Other(M, C[0], C.Arguments[0].shortText());
  return Other.isModelled() && Own.soleShape() && Other.soleShape()
             ? Own.soleShape()->equals(*Other.soleShape())
             : Expr();
}

Expr data(Machine & /*M*/, const Call &C, const Tensor &Own) {
  const ir::Type *Element = C.resultType().Element;
  const bool IsTyped =
      Element && Element->Is != ir::Type::Void && Element->Bytes;
  return Own.data(IsTyped ? *Element->Bytes : Own.elementBytes(),
                  C.Site->Where);
}

/// The type before the index's. PyTorch 2.11 has further parameters in front.
const ir::Type *elementOf(const ir::Type *Accessor) {
  const size_t Types =
      Accessor->Definition ? Accessor->Definition->TypeArguments.size() : 0;
  return Types < 2 ? nullptr : typeArgument(Accessor, Types - 2);
}

Expr packedAccessor(Machine &M, const Call &C, const Tensor &Own) {
  const std::vector<Leaf> &Parts = M.leaves(C.resultType()).All;
  const ir::Type *Element = elementOf(&C.resultType());
  const int Axes = static_cast<int>(Parts.size() / 2);
  if (!Element || !Element->Bytes || Axes == 0 || Axes > MaxAxes)
    return {};
  const Expr Result = resultObject(M, C);
  M.Data.write(Result, PointerScalar,
               Own.dataOf(*Element->Bytes, Axes, C.Site->Where));
  ExprList Values;
  for (int Axis = 0; Axis < Axes; ++Axis)
    Values.push_back(Own.size(Axis));
  Values.append(rowMajorStrides(Values));
  for (const auto [Part, Value] : llvm::zip(llvm::drop_begin(Parts), Values))
    M.Data.write(Result + Part.Offset, Part.Type, wrap(Part.Type.Width, Value));
  return Result;
}

/// The memory format among the call's arguments.
Expr formatOf(Machine &M, const Call &C, Format Otherwise) {
  for (size_t I = 0; I < C.Arguments.size(); ++I) {
    const ir::Type &Type = typeAt(C, I);
    if (Type.Name == "c10::MemoryFormat")
      return valueAt(M, C, I);
    if (const ir::Type *Held = typeArgument(&Type);
        Type.Name == "std::optional" && Held &&
        Held->Name == "c10::MemoryFormat" && !hasValue(M, C[I], Type).is(0))
      return M.Data.load(C[I], *Held);
  }
  return static_cast<int>(Otherwise);
}

/// The formats other than these two put the channels last.
void layOut(const Tensor &New, Expr Wanted) {
  if (Wanted.is(RowMajor))
    return New.makeContiguous();
  if (Wanted.is(Preserve))
    return;
  std::optional<ExprList> Order = New.sizes();
  if (!Wanted.constant() || !Order || Order->size() < 3)
    return New.setStrides(std::nullopt);
  std::rotate(Order->begin() + 1, Order->begin() + 2, Order->end());
  ExprList Strides = rowMajorStrides(*Order);
  std::rotate(Strides.begin() + 1, Strides.end() - 1, Strides.end());
  New.setStrides(Strides);
}

Expr isContiguous(Machine &M, const Call &C, const Tensor &Own) {
  return formatOf(M, C, RowMajor).is(RowMajor) ? Own.isContiguous() : Expr();
}

/// Another tensor of the same shape. Strides that the code has laid out are not
/// followed into a copy, which keeps them only if they leave no gaps.
template <Format Usual, int Device = TensorOptions::Unset>
Expr alike(Machine &M, const Call &C, const Tensor &Own) {
  const Expr Result = resultObject(M, C);
  const Tensor New = Own.view(Result);
  if (New.strides() && !M.Path.Now.settle(Own.isContiguous()).is(1))
    New.setStrides(std::nullopt);
  New.setOptions(TensorOptions{.Device = Device}.read(M, C, 0));
  layOut(New, formatOf(M, C, Usual));
  return Result;
}

Expr makeLike(Machine &M, const Call &C, const Tensor &Own) {
  const Expr Result = resultObject(M, C);
  const Tensor New =
      Tensor::make(M, Result, Own.shape(), Own.options().read(M, C, 0));
  if (!M.Path.Now.settle(Own.isContiguous()).is(1))
    New.setStrides(std::nullopt);
  layOut(New, formatOf(M, C, Preserve));
  if (C.Callee->Name == "empty_like")
    New.leaveEmpty();
  return Result;
}

Expr makeWith(Machine &M, const Call &C, TensorOptions Usual) {
  const Expr Result = resultObject(M, C);
  const Tensor New =
      Tensor::make(M, Result, shapeAt(M, C, 0), Usual.read(M, C, 1));
  layOut(New, formatOf(M, C, RowMajor));
  if (llvm::StringRef(C.Callee->Name).ends_with("empty"))
    New.leaveEmpty();
  return Result;
}
Expr make(Machine &M, const Call &C) {
  return makeWith(M, C, {.Device = TensorOptions::Cpu});
}
Expr makeBeside(Machine &M, const Call &C, const Tensor &Own) {
  return makeWith(M, C, Own.options());
}

/// PyTorch gives the tensor itself back by reference.
Expr giveItself(Machine &M, const Call &C) {
  return C.Site->has(ir::IsAddress) ? C.This
                                    : M.Data.load(C.This, C.resultType());
}

Expr resize(Machine &M, const Call &C, const Tensor &Own) {
  const Expr Given = isTensor(typeAt(C, 0))
                         ? (Tensor(M, C[0], "tensor").isModelled()
                                ? Tensor(M, C[0], "tensor").shape()
                                : Expr())
                         : shapeAt(M, C, 0);
  Own.setShape(Given.valid() ? Given : Shape::unknown(M).address());
  layOut(Own, formatOf(M, C, RowMajor));
  return giveItself(M, C);
}

/// Changes the elements, and nothing else.
Expr fill(Machine &M, const Call &C) {
  M.Host.add({.Does = HostEvent::RunsUnseen}, C.Site->Where);
  return giveItself(M, C);
}

Expr synchronize(Machine &M, const Call &C) {
  M.Host.add({.Does = HostEvent::Synchronizes}, C.Site->Where);
  return 0;
}

/// `TORCH_CHECK_EQ` and the checks of glog log a fatal message when they fail.
Expr logMessage(Machine &M, const Call &C) {
  constexpr int Fatal = 3;
  if (C.Callee->Name == "LogMessageFatal" ||
      C[typeAt(C, 0).Is == ir::Type::Pointer ? 2 : 1].is(Fatal))
    M.fail(C.Site->Where);
  return C.This;
}

constexpr Row Rows[] = {
    {TENSOR "size", on<ofAxis<&Tensor::size>>},
    {"{at,torch}::size", on<ofAxis<&Tensor::size>>},
    {TENSOR "stride", on<ofAxis<&Tensor::stride>>},
    {TENSOR "{dim,ndimension}", on<rank>},
    {TENSOR "numel", on<elements>},
    {"{at,torch}::numel", on<elements>},
    {TENSOR "sizes", on<sizes>},
    {SIZE_LIST "{,HeaderOnly}ArrayRef", convertList},
    {SIZE_LIST "{operator[[]],at,front,back}", listedSize},
    {SIZE_LIST "{equals,operator==,operator!=}", compareSizes},
    {TENSOR "is_same_size", on<hasSameSizes>},
    {TENSOR "{data,data_ptr,mutable_data_ptr,const_data_ptr}", on<data>},
    {TENSOR "packed_accessor{,32,64}", on<packedAccessor>},
    {TENSOR "is_contiguous", on<isContiguous>},
    {TENSOR "contiguous", on<alike<RowMajor>>},
    {TENSOR "{clone,detach,to,toType,type_as}", on<alike<Preserve>>},
    {TENSOR "cuda", on<alike<Preserve, TensorOptions::Cuda>>},
    {TENSOR "cpu", on<alike<Preserve, TensorOptions::Cpu>>},
    {TENSOR "resize{,_as}_", on<resize>},
    {TENSOR "{zero,fill,copy,add,sub,mul,div,uniform,normal}_", fill},
    {"{at,torch}::{empty,zeros,ones,full,rand,randn}", make},
    {TENSOR "new_{empty,zeros,ones,full}", on<makeBeside>},
    {"torch::stable::new_{empty,zeros}", on<makeBeside>},
    {"{at,torch,torch::stable}::{empty,zeros,ones,full}_like", on<makeLike>},
    {"{torch::cuda::,c10::cuda::device_}synchronize", synchronize},
    {"{c10::MessageLogger::MessageLogger,google::LogMessageFatal::"
     "LogMessageFatal}",
     logMessage},
};

} // namespace

Expr compareSizes(Machine &M, const Call &C) {
  auto ShapeOf = [&](size_t I) -> std::optional<Shape> {
    if (C.This.valid() && I == 0)
      return Shape::listedAt(M, C.This);
    const Expr Address = shapeAt(M, C, C.This.valid() ? 0 : I);
    return Address.valid()
               ? std::optional<Shape>({M, *soleTarget(Address), "tensor"})
               : std::nullopt;
  };
  const std::optional<Shape> Left = ShapeOf(0), Right = ShapeOf(1);
  if (!Left || !Right)
    return {};
  const Expr Same = Left->equals(*Right);
  return C.Callee->Name == "operator!=" ? !Same : Same;
}

Table tensorCalls() { return Rows; }

} // namespace launchlint::library
