// PyTorch's tensors. A tensor is a pointer to an object that holds its shape,
// so copies share it, and a shape that nothing has set is an input.
#include "library/Arguments.h"
#include "library/Table.h"
#include "model/Pointer.h"

namespace launchlint::library {
namespace {

constexpr ScalarType Count{Element::Integer, Int64};
constexpr ScalarType Flag{Element::Integer, {.Bits = 1, .Signed = false}};
constexpr int MaxAxes = 8;
/// Where a shape keeps its parts. An axis that is counted from the end of an
/// unknown number of them has a place of its own, before the first.
constexpr int RankAt = 0, ElementsAt = 8, SizesAt = 16 + 8 * MaxAxes,
              StridesAt = SizesAt + 16 * MaxAxes,
              ContiguousAt = StridesAt + 8 * MaxAxes;
/// Keys for what is remembered of a tensor.
constexpr char SharesShape = 0, IsDense = 0, IsNew = 0;
/// How often unseen code had run when `empty` made it.
constexpr char EmptySince = 0;

class Tensor {
public:
  Tensor(Machine &M, Expr Address, std::string Name)
      : M(M), Name(std::move(Name)),
        Own(soleTarget(
            M.Data.read(Address, PointerScalar, [&] { return this->Name; }))) {
    if (Own && M.Mem.contentOf(M.Path.Now, *Own) == Content::Opaque)
      M.Mem.forget(M.Path.Now, *Own, Content::Input);
  }

  /// A tensor that was made here, at \p Result.
  static Tensor make(Machine &M, Expr Result) {
    M.Data.write(Result, PointerScalar,
                 M.Mem.create("", Space::Unknown, Content::Input).Base);
    return {M, Result, ""};
  }

  bool isModelled() const { return Own != nullptr; }
  bool has(const char &Trait) const { return note(Trait).valid(); }
  Expr &note(const char &Trait) const {
    return M.Unknown.remembered({Own, &Trait});
  }
  Expr shape() const {
    return has(SharesShape) ? note(SharesShape) : Own->Base;
  }

  Expr rank() const {
    const Expr Rank = read(RankAt, ".dim()");
    for (const Expr Test : M.Path.Now.Path)
      if (Test.op() == Op::Equal && Test.operand(0).bare() == Rank &&
          Test.operand(1).constant())
        return *Test.operand(1).constant();
    return Rank;
  }

  /// None for an axis that is not a constant.
  std::optional<int> axis(Expr Given) const {
    const Int Axis = Given.constant().value_or(MaxAxes);
    const Int Placed = Axis < 0 ? Axis + rank().constant().value_or(0) : Axis;
    return Placed >= -MaxAxes && Placed < MaxAxes ? std::optional<int>(Placed)
                                                  : std::nullopt;
  }

  Expr size(int Axis) const {
    return read(SizesAt + 8 * Axis, ".size(" + std::to_string(Axis) + ")");
  }

  Expr product(int First, int End) const {
    Expr All = 1;
    for (int Axis = First; Axis < End; ++Axis)
      All = All * size(Axis);
    return All;
  }

  Expr isContiguous() const {
    return has(IsDense)
               ? 1
               : isTrue(M.Data.read(Own->Base + ContiguousAt, Flag,
                                    [&] { return Name + ".is_contiguous()"; }));
  }

  Expr stride(int Axis) const {
    const Expr Dense = isContiguous();
    if (const std::optional<int> Axes = axis(rank());
        (Dense.is(1) || llvm::is_contained(M.Path.Now.Path, Dense)) &&
        (Axis == -1 || (Axes && Axis >= 0)))
      return Axis == -1 ? 1 : product(Axis + 1, *Axes);
    return M.Data.read(Own->Base + StridesAt + 8 * Axis, Count, [&] {
      return Name + ".stride(" + std::to_string(Axis) + ")";
    });
  }

  Expr elements() const {
    if (const std::optional<int> Axes = axis(rank()))
      return product(0, *Axes);
    const Expr All = read(ElementsAt, ".numel()");
    if (All.op() == Op::Symbol)
      All.node()->Sym->TellsEmptiness = true;
    return All;
  }

  /// None if the number of axes is not known.
  std::optional<ExprList> sizes() const {
    const std::optional<int> Axes = axis(rank());
    if (!Axes)
      return std::nullopt;
    ExprList All;
    for (int Axis = 0; Axis < *Axes; ++Axis)
      All.push_back(size(Axis));
    return All;
  }

  void setSizes(llvm::ArrayRef<Expr> Sizes) const {
    M.Data.write(shape() + RankAt, Count, static_cast<Int>(Sizes.size()));
    for (const auto [Axis, Size] : llvm::enumerate(Sizes))
      M.Data.write(shape() + SizesAt + 8 * Axis, Count, Size);
  }

  /// It has some shape, but not one that a caller may choose.
  void loseShape() const {
    for (int At = RankAt; At < ContiguousAt; At += 8)
      M.Data.write(shape() + At, Count, makeOpaque({0, Int64.range().Hi}));
  }

  /// The same buffer for each request with this size of element.
  Expr data(int64_t ElementBytes, Expr Elements, const Span &Origin) const {
    Expr &Base =
        M.Unknown.remembered({Own, Expr(ElementBytes).node(), Elements.node()});
    if (!Base.valid()) {
      // A tensor may be on the host or empty, and its pointer null.
      Buffer &New =
          M.Mem.create(Name, Space::Unknown, Content::Input,
                       Elements.valid() ? Elements * ElementBytes : Expr());
      New.Origin = Origin;
      New.OfTensor = true;
      Base = New.Base;
      if (has(EmptySince) && note(EmptySince).is(M.Host.unseenRuns()))
        M.Host.add({.Does = HostEvent::Allocates, .Target = &New}, Origin);
      // Another pointer to the same elements may be used to write them.
      note(EmptySince) = {};
    }
    return Base;
  }

private:
  Expr read(int Offset, const std::string &Part) const {
    const Expr Size =
        M.Data.read(shape() + Offset, Count, [&] { return Name + Part; });
    if (Size.op() == Op::Symbol)
      Size.node()->Sym->MeasuresData = true;
    return Size;
  }

  Machine &M;
  std::string Name;
  const Buffer *Own;
};

/// The tensor that a method is called on, or a function's first argument.
template <Expr (*Method)(Machine &, const Call &, const Tensor &)>
Expr on(Machine &M, const Call &C) {
  if (!C.This.valid() && typeAt(C, 0).Name != "at::Tensor")
    return {};
  const ir::Node *Written = C.This.valid() ? C.Object : &C.Arguments[0];
  const std::string Name = Written ? Written->shortText() : "";
  const Tensor Own(M, C.This.valid() ? C.This : C[0],
                   Name.empty() ? "tensor" : Name);
  return Own.isModelled() ? Method(M, C, Own) : Expr();
}

Expr rank(Machine & /*M*/, const Call & /*C*/, const Tensor &Own) {
  return Own.rank();
}

Expr elements(Machine & /*M*/, const Call & /*C*/, const Tensor &Own) {
  return Own.elements();
}

template <Expr (Tensor::*Along)(int) const>
Expr ofAxis(Machine &M, const Call &C, const Tensor &Own) {
  if (const std::optional<int> Axis = Own.axis(C[0]))
    return (Own.*Along)(*Axis);
  Expr &Size =
      M.Unknown.remembered({C.Callee, Own.shape().node(), C[0].node()});
  if (!Size.valid())
    Size = M.Data.unknownFor(*C.Site, Content::Input);
  return Size;
}

Expr sizes(Machine &M, const Call &C, const Tensor &Own) {
  // Read now, they get the names that size() gives them.
  for (int Axis = 0; Axis < MaxAxes; ++Axis)
    Own.size(Axis);
  const Expr List = resultObject(M, C);
  M.Data.write(List, PointerScalar, Own.shape() + SizesAt);
  M.Data.write(List + 8, SizeScalar, Own.rank());
  return List;
}

/// Only a new tensor is known to own exactly its elements.
Expr data(Machine & /*M*/, const Call &C, const Tensor &Own) {
  const ir::Type *Element = C.resultType().Element;
  const int64_t Bytes = Element ? Element->Bytes.value_or(0) : 0;
  return Own.data(Bytes, Bytes > 0 && Own.has(IsNew) ? Own.elements() : Expr(),
                  C.Site->Where);
}

/// Its subscripts are judged as those of a dense tensor: one that leaves its
/// axis is wrong whatever the strides are.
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
               Own.data(*Element->Bytes, Own.product(0, Axes), C.Site->Where));
  auto Set = [&](const Leaf &Part, Expr Value) {
    M.Data.write(Result + Part.Offset, Part.Type, wrap(Part.Type.Width, Value));
  };
  for (int Axis = 0; Axis < Axes; ++Axis) {
    Set(Parts[1 + Axis], Own.size(Axis));
    Set(Parts[1 + Axes + Axis], Own.product(Axis + 1, Axes));
  }
  return Result;
}

template <const char *...Traits>
Expr alike(Machine &M, const Call &C, const Tensor &Own) {
  const Expr Result = resultObject(M, C);
  const Tensor New = Tensor::make(M, Result);
  const Expr Shape = Own.shape();
  New.note(SharesShape) = Shape;
  ((New.note(*Traits) = 1), ...);
  if (!New.has(IsNew))
    Own.note(EmptySince) = {};
  return Result;
}

template <Meaning Make> Expr leftEmpty(Machine &M, const Call &C) {
  const Expr Result = Make(M, C);
  if (Result.valid() && !M.Fields.isConstructing())
    Tensor(M, Result, "").note(EmptySince) = M.Host.unseenRuns();
  return Result;
}

/// Gives \p New the sizes in the call's first argument. One of -1 is what
/// \p Elements leaves for it. False if the list cannot be read.
bool setSizes(Machine &M, const Call &C, const Tensor &New, Expr Elements) {
  if (typeAt(C, 0).Name != "c10::ArrayRef")
    return false;
  const Expr List = M.Data.pointerAt(C[0]);
  const Expr Length = M.Data.read(C[0] + 8, SizeScalar);
  if (const Buffer *Holder = soleTarget(List);
      Holder && Holder->Where == Space::Unknown &&
      targetsOf(List).front().Offset.is(SizesAt)) {
    New.note(SharesShape) = Holder->Base;
    return true;
  }
  const Int Axes = Length.constant().value_or(MaxAxes);
  if (Axes >= MaxAxes)
    return false;
  ExprList Sizes;
  Expr Given = 1;
  for (Int Axis = 0; Axis < Axes; ++Axis) {
    Sizes.push_back(M.Data.read(List + 8 * Axis, Count));
    Given = Sizes.back().is(-1) ? Given : Given * Sizes.back();
  }
  for (Expr &Size : Sizes)
    if (Size.is(-1) && Elements.valid())
      Size = Elements / Given;
  New.setSizes(Sizes);
  return true;
}

Expr create(Machine &M, const Call &C) {
  const Expr Result = resultObject(M, C);
  if (const Tensor New = Tensor::make(M, Result); setSizes(M, C, New, {})) {
    New.note(IsDense) = 1;
    New.note(IsNew) = 1;
  }
  return Result;
}

/// A tensor at \p Result with all the elements of \p Own, in their order.
Tensor viewOf(Machine &M, Expr Result, const Tensor &Own) {
  const Tensor New = Tensor::make(M, Result);
  Own.note(EmptySince) = {};
  for (const char *Trait : {&IsNew, &IsDense})
    if (Own.has(*Trait))
      New.note(*Trait) = 1;
  return New;
}

Expr reshape(Machine &M, const Call &C, const Tensor &Own) {
  const Expr Result = resultObject(M, C);
  if (const Tensor New = viewOf(M, Result, Own);
      !setSizes(M, C, New, Own.elements()))
    New.note(IsNew) = {};
  return Result;
}

Expr flatten(Machine &M, const Call &C, const Tensor &Own) {
  if (!C.Values.empty() && !(valueAt(M, C, 0).is(0) &&
                             (C.Values.size() < 2 || valueAt(M, C, 1).is(-1))))
    return {};
  const Expr Result = resultObject(M, C);
  viewOf(M, Result, Own).setSizes(Own.elements());
  return Result;
}

/// Argument \p I as one of so many axes, counted from either end.
std::optional<size_t> axisAt(Machine &M, const Call &C, size_t I, size_t Axes) {
  const Int End = static_cast<Int>(Axes);
  const Int Axis = valueAt(M, C, I).constant().value_or(End);
  if (Axis < -End || Axis >= End)
    return std::nullopt;
  return Axis < 0 ? Axis + End : Axis;
}

Expr unsqueeze(Machine &M, const Call &C, const Tensor &Own) {
  std::optional<ExprList> Sizes = Own.sizes();
  const auto Axis = Sizes ? axisAt(M, C, 0, Sizes->size() + 1) : std::nullopt;
  if (!Axis)
    return {};
  Sizes->insert(Sizes->begin() + *Axis, 1);
  const Expr Result = resultObject(M, C);
  viewOf(M, Result, Own).setSizes(*Sizes);
  return Result;
}

/// Nothing is kept of the strides: they are no longer those of a dense tensor.
Expr transpose(Machine &M, const Call &C, const Tensor &Own) {
  std::optional<ExprList> Sizes = Own.sizes();
  if (!Sizes || Sizes->size() < 2)
    return {};
  auto Named = [&](size_t I) {
    return C.Values.empty() ? I : axisAt(M, C, I, Sizes->size());
  };
  const std::optional<size_t> First = Named(0), Second = Named(1);
  if (!First || !Second)
    return {};
  Own.note(EmptySince) = {};
  std::swap((*Sizes)[*First], (*Sizes)[*Second]);
  const Expr Result = resultObject(M, C);
  Tensor::make(M, Result).setSizes(*Sizes);
  return Result;
}

Expr permute(Machine &M, const Call &C, const Tensor &Own) {
  const Int Axes =
      typeAt(C, 0).Name == "c10::ArrayRef"
          ? M.Data.read(C[0] + 8, SizeScalar).constant().value_or(MaxAxes)
          : MaxAxes;
  if (Axes >= MaxAxes)
    return {};
  ExprList Sizes;
  for (Int I = 0; I < Axes; ++I) {
    const std::optional<int> From =
        Own.axis(M.Data.read(M.Data.pointerAt(C[0]) + 8 * I, Count));
    if (!From)
      return {};
    Sizes.push_back(
        Own.size(*From < 0 ? *From + static_cast<int>(Axes) : *From));
  }
  Own.note(EmptySince) = {};
  const Expr Result = resultObject(M, C);
  Tensor::make(M, Result).setSizes(Sizes);
  return Result;
}

/// Other formats than the default put the channels last.
bool asksForRowMajor(Machine &M, const Call &C) {
  return C.Values.empty() || valueAt(M, C, 0).is(0);
}

Expr isContiguous(Machine &M, const Call &C, const Tensor &Own) {
  return asksForRowMajor(M, C) ? Own.isContiguous() : Expr();
}

Expr contiguous(Machine &M, const Call &C, const Tensor &Own) {
  return asksForRowMajor(M, C) ? alike<&IsDense>(M, C, Own)
                               : alike<>(M, C, Own);
}

Expr resize(Machine &M, const Call &C) {
  const Expr Result = create(M, C);
  M.Data.write(C.This, PointerScalar, M.Data.pointerAt(Result));
  return Result;
}

/// In place, and in a way that is not modelled: nothing is known any more.
Expr changeShape(Machine &M, const Call &C) {
  Tensor::make(M, C.This).loseShape();
  return C.This;
}

#define TENSOR "at::Tensor{,Base}::"

constexpr Row Rows[] = {
    {TENSOR "size", on<ofAxis<&Tensor::size>>},
    {TENSOR "stride", on<ofAxis<&Tensor::stride>>},
    {TENSOR "{dim,ndimension}", on<rank>},
    {TENSOR "numel", on<elements>},
    {"{at,torch}::numel", on<elements>},
    {TENSOR "sizes", on<sizes>},
    {TENSOR "{data,data_ptr,mutable_data_ptr,const_data_ptr}", on<data>},
    {TENSOR "packed_accessor{,32,64}", on<packedAccessor>},
    {TENSOR "contiguous", on<contiguous>},
    {TENSOR "is_contiguous", on<isContiguous>},
    {TENSOR "flatten", on<flatten>},
    {TENSOR "unsqueeze", on<unsqueeze>},
    {TENSOR "{t,transpose}", on<transpose>},
    {TENSOR "permute", on<permute>},
    {TENSOR "{clone,detach,to,toType,type_as,cuda}", on<alike<>>},
    {TENSOR "{view,reshape}", on<reshape>},
    {TENSOR "resize_", resize},
    {TENSOR "{t,transpose,swapaxes,swapdims,squeeze,unsqueeze,resize_as,as_"
            "strided,set}_",
     changeShape},
    {"{at::Tensor::new_,at::,torch::}empty", leftEmpty<create>},
    {"{at,torch}::empty_like", leftEmpty<on<alike<&IsNew>>>},
    {TENSOR "new_{zeros,ones,full}", create},
    {"{at,torch}::{zeros,ones,full,rand,randn}", create},
    {"{at,torch}::{zeros,ones,full}_like", on<alike<&IsNew>>},
};

#undef TENSOR

} // namespace

Table tensorCalls() { return Rows; }

} // namespace launchlint::library
