#include "library/Tensor.h"

namespace launchlint::library {
namespace {

constexpr ScalarType Flag{Element::Integer, {.Bits = 1, .Signed = false}},
    Small{Element::Integer, {.Bits = 8, .Signed = true}};
/// A tensor that is handed in is its own shape, so these come after that.
constexpr int ShapeAt = Shape::Bytes, ContiguousAt = ShapeAt + 8,
              LaidOutAt = ContiguousAt + 1, DeviceAt = LaidOutAt + 1,
              TypeAt = DeviceAt + 1, PinnedAt = TypeAt + 1,
              StridesAt = ShapeAt + 16 + 8 * MaxAxes;
/// Keys for what is remembered of a tensor.
constexpr char LastData = 0, OwnsData = 0, UsesStrides = 0,
               EmptySince = 0; ///< How often unseen code had run by then.

/// By `c10::ScalarType`.
constexpr std::array<int, 30> TypeBytes{1,  1, 2, 4, 8, 2, 4, 8, 4, 8,
                                        16, 1, 1, 1, 4, 2, 1, 1, 1, 1,
                                        1,  1, 2, 1, 1, 1, 1, 2, 4, 8};

bool isList(const ir::Type &Type) {
  return llvm::is_contained(
      {"c10::ArrayRef", "c10::HeaderOnlyArrayRef", "std::initializer_list"},
      Type.Name);
}

} // namespace

bool isTensor(const ir::Type &Type) {
  return llvm::is_contained(
      {"at::Tensor", "at::TensorBase", "torch::stable::Tensor"}, Type.Name);
}

ExprList rowMajorStrides(llvm::ArrayRef<Expr> Sizes) {
  ExprList Strides;
  for (size_t Axis = 0; Axis < Sizes.size(); ++Axis)
    Strides.push_back(productOf(Sizes.drop_front(Axis + 1)));
  return Strides;
}

Expr callOnTensor(Machine &M, const Call &C,
                  Expr (*Method)(Machine &, const Call &, const Tensor &)) {
  Call Rest = C;
  if (!C.This.valid()) {
    if (!isTensor(typeAt(C, 0)))
      return {};
    Rest.This = C[0];
    Rest.Object = &Rest.Arguments.consume_front();
    Rest.Values.erase(Rest.Values.begin());
  }
  std::string Name = Rest.Object ? Rest.Object->shortText() : "";
  // In a macro, only the variable has a name.
  if (const Buffer *Variable = soleTarget(Rest.This);
      Name.empty() && Variable && Variable->Base == Rest.This)
    Name = Variable->Name;
  const Tensor Own(M, Rest.This, Name.empty() ? "tensor" : Name);
  return Own.isModelled() ? Method(M, Rest, Own) : Expr();
}

std::optional<ExprList> listAt(Machine &M, const Call &C, size_t I) {
  if (!isList(typeAt(C, I)))
    return std::nullopt;
  if (const std::optional<Shape> Listed = Shape::listedAt(M, C[I]))
    return Listed->sizes();
  const Int Length =
      M.Data.read(C[I] + 8, SizeScalar).constant().value_or(MaxAxes + 1);
  if (Length > MaxAxes)
    return std::nullopt;
  ExprList All;
  for (Int Each = 0; Each < Length; ++Each)
    All.push_back(M.Data.read(M.Data.pointerAt(C[I]) + 8 * Each, Count));
  return All;
}

Expr shapeAt(Machine &M, const Call &C, size_t I) {
  if (const std::optional<Shape> Listed =
          isList(typeAt(C, I)) ? Shape::listedAt(M, C[I]) : std::nullopt)
    return Listed->address();
  const std::optional<ExprList> Sizes = listAt(M, C, I);
  return Sizes ? Shape::of(M, *Sizes).address() : Expr();
}

Tensor::Tensor(Machine &M, Expr Address, std::string Name)
    : M(M), Name(std::move(Name)),
      Own(soleTarget(
          M.Data.read(Address, PointerScalar, [&] { return this->Name; }))) {
  if (!Own)
    return;
  M.Mem.regardAsInput(*Own);
  M.Mem.setInitial({Own->Id, ShapeAt, Own->Base, PointerScalar});
  for (const int At : {LaidOutAt, PinnedAt})
    M.Mem.setInitial({Own->Id, At, 0, Flag});
}

Tensor Tensor::make(Machine &M, Expr Result, Expr Shape,
                    const TensorOptions &With) {
  M.Data.write(Result, PointerScalar,
               M.Mem.create("", Space::Unknown, Content::Input).Base);
  const Tensor New(M, Result, "tensor");
  if (Shape.valid())
    New.setShape(Shape);
  New.makeContiguous();
  New.setOptions(With);
  New.note(OwnsData) = 1;
  return New;
}

Tensor Tensor::view(Expr Result) const {
  const Expr Dense = isContiguous();
  const std::optional<ExprList> Strides = isDense() ? std::nullopt : strides();
  const Tensor New = make(M, Result, shape(), options());
  New.note(OwnsData) = {};
  if (Strides)
    New.setStrides(Strides);
  M.Data.write(New.Own->Base + ContiguousAt, Flag, Dense);
  // Its elements may be written through the other.
  note(EmptySince) = {};
  return New;
}

Expr &Tensor::note(const char &Key) const {
  return M.Unknown.remembered({Own, &Key});
}

Expr Tensor::shape() const {
  const Expr Address = M.Data.pointerAt(Own->Base + ShapeAt);
  // A shape is named after the tensor that is first asked for it.
  const Buffer *Sole = soleTarget(Address);
  return Sole ? Shape(M, *Sole, Name).address() : Address;
}

std::optional<Shape> Tensor::soleShape() const {
  const Buffer *Sole = soleTarget(shape());
  return Sole ? std::optional<Shape>({M, *Sole, Name}) : std::nullopt;
}

void Tensor::setShape(Expr Address) const {
  M.Data.write(Own->Base + ShapeAt, PointerScalar, Address);
  note(LastData) = {};
}

Expr Tensor::ask(llvm::function_ref<Expr(const Shape &)> Question) const {
  Expr Answer;
  const auto Choices = targetsOf(shape());
  for (const PointerTarget &Each : llvm::reverse(Choices)) {
    const llvm::SaveAndRestore Path(M.Path.Now.Path);
    llvm::append_range(M.Path.Now.Path, conjuncts(Each.When));
    const Expr Own = Question(Each.Target ? Shape(M, *Each.Target, Name)
                                          : Shape::unknown(M));
    Answer = Answer.valid() ? select(Each.When, Own, Answer) : Own;
  }
  return Answer;
}

Expr Tensor::rank() const {
  return ask([](const Shape &Each) { return Each.rank(); });
}

std::optional<int> Tensor::axis(Expr Given) const {
  const Int Axis = Given.constant().value_or(MaxAxes);
  const Int Placed = Axis < 0 ? Axis + rank().constant().value_or(0) : Axis;
  return Placed >= -MaxAxes && Placed < MaxAxes ? std::optional<int>(Placed)
                                                : std::nullopt;
}

Expr Tensor::size(int Axis) const {
  const Expr Size = ask([&](const Shape &Each) { return Each.size(Axis); });
  measure();
  return Size;
}

std::optional<ExprList> Tensor::sizes() const {
  const std::optional<int> Axes = axis(rank());
  if (!Axes)
    return std::nullopt;
  ExprList All;
  for (int Axis = 0; Axis < *Axes; ++Axis)
    All.push_back(size(Axis));
  return All;
}

Expr Tensor::elements() const {
  const Expr All = ask([](const Shape &Each) { return Each.elements(); });
  measure();
  return All;
}

Expr Tensor::isContiguous() const {
  return isTrue(M.Data.read(Own->Base + ContiguousAt, Flag,
                            [&] { return Name + ".is_contiguous()"; }));
}

bool Tensor::isDense() const { return M.Path.Now.settle(isContiguous()).is(1); }

void Tensor::makeContiguous() const {
  M.Data.write(Own->Base + ContiguousAt, Flag, 1);
  M.Data.write(Own->Base + LaidOutAt, Flag, 0);
}

Expr Tensor::stride(int Axis) const {
  if (isDense() && (Axis < 0 || axis(rank()))) {
    Expr Below = 1;
    for (int Next = Axis + 1; Next < (Axis < 0 ? 0 : *axis(rank())); ++Next)
      Below = Below * size(Next);
    return Below;
  }
  auto Read = [&](int Which) {
    return M.Data.read(Own->Base + StridesAt + 8 * Which, Count, [&] {
      return Name + ".stride(" + std::to_string(Which) + ")";
    });
  };
  const Expr Stride = Read(Axis);
  // Rows do not overlap.
  if (Stride.op() == Op::Symbol && rank().is(Axis + 2))
    M.Host.ensure(Stride >= size(Axis + 1), equal(Read(Axis + 1), 1));
  note(UsesStrides) = 1;
  measure();
  return Stride;
}

std::optional<ExprList> Tensor::strides() const {
  const std::optional<int> Axes = axis(rank());
  if (!Axes)
    return std::nullopt;
  if (isDense())
    return rowMajorStrides(*sizes());
  if (!M.Data.read(Own->Base + LaidOutAt, Flag).is(1))
    return std::nullopt;
  ExprList All;
  for (int Axis = 0; Axis < *Axes; ++Axis)
    All.push_back(M.Data.read(Own->Base + StridesAt + 8 * Axis, Count));
  return All;
}

void Tensor::setStrides(const std::optional<ExprList> &Strides) const {
  const std::optional<ExprList> Sizes = Strides ? sizes() : std::nullopt;
  if (Sizes && *Strides == rowMajorStrides(*Sizes))
    return makeContiguous();
  // Axes of length 1 can make any strides contiguous.
  M.Data.write(Own->Base + ContiguousAt, Flag,
               M.Mem.unknown(Flag, Content::Input, Name + ".is_contiguous()"));
  M.Data.write(Own->Base + LaidOutAt, Flag, Sizes ? 1 : 0);
  for (int Axis = -MaxAxes; Axis < MaxAxes; ++Axis)
    if (Sizes && Axis >= 0 && Axis < std::ssize(*Sizes))
      M.Data.write(Own->Base + StridesAt + 8 * Axis, Count, (*Strides)[Axis]);
    else if (M.Path.Now.find(Own->Id, StridesAt + 8 * Axis))
      M.Data.write(Own->Base + StridesAt + 8 * Axis, Count, makeOpaque());
}

TensorOptions Tensor::options() const {
  auto Read = [&](int At, const char *Part) {
    return M.Data.read(Own->Base + At, Small, [&] { return Name + Part; });
  };
  return {Read(DeviceAt, ".device()"), Read(TypeAt, ".scalar_type()")};
}

void Tensor::setOptions(const TensorOptions &With) const {
  for (const auto [At, Value] :
       {std::pair(DeviceAt, With.Device), std::pair(TypeAt, With.Type)})
    if (!Value.is(TensorOptions::Unset))
      M.Data.write(Own->Base + At, Small, Value);
  if (!With.IsPinned.is(TensorOptions::Unset))
    M.Data.write(Own->Base + PinnedAt, Flag, With.IsPinned);
}

int64_t Tensor::elementBytes() const {
  const std::optional<int> Type = settled(M, options().Type);
  return Type && *Type < std::ssize(TypeBytes) ? TypeBytes[*Type] : 0;
}

Expr Tensor::elementSize() const {
  if (elementBytes() > 0)
    return elementBytes();
  const Expr Type = options().Type;
  Expr Bytes = 1;
  for (const auto [Number, Own] : llvm::enumerate(TypeBytes))
    if (Own > 1)
      Bytes = select(equal(Type, Number), Own, Bytes);
  return label(Name + ".element_size()", Bytes);
}

void Tensor::leaveEmpty() const {
  if (!M.Fields.isConstructing())
    note(EmptySince) = M.Host.unseenRuns();
}

/// Sizes that are asked for after its pointer also give its data a length. With
/// strides that are not known, it has none.
void Tensor::measure() const {
  const Buffer *Last =
      note(LastData).valid() ? soleTarget(note(LastData)) : nullptr;
  if (!Last)
    return;
  const llvm::SaveAndRestore Once(note(LastData), Expr());
  Buffer &Data = M.Mem.object(Last->Id);
  const std::optional<Shape> Sole = soleShape();
  const bool IsOwn = note(OwnsData).valid();
  Data.Elements = {};
  if (const std::optional<ExprList> Strides =
          isDense() ? std::nullopt : strides()) {
    Data.Axes.clear();
    Data.Elements = 1;
    for (const auto [Size, Stride] : llvm::zip(*sizes(), *Strides)) {
      Data.Axes.push_back({Size, Stride});
      Data.Elements = Data.Elements + (Size - 1) * Stride;
    }
  } else if ((IsOwn || !Sole || Sole->isMeasured()) &&
             (isDense() || !note(UsesStrides).valid())) {
    Data.Elements = elements();
    Data.IsMadeHere = IsOwn;
    Data.Assumes = IsOwn || isDense() ? "" : "'" + Name + "' is contiguous";
  }
  Data.Bytes = Data.Elements.valid() && Data.ElementBytes > 0
                   ? Data.Elements * Data.ElementBytes
                   : Expr();
}

Expr Tensor::data(int64_t ElementBytes, const Span &Origin) const {
  Expr &Base =
      M.Unknown.remembered({Own, Expr(ElementBytes).node(), shape().node()});
  if (!Base.valid()) {
    const bool IsOnHost = options().Device.is(TensorOptions::Cpu);
    Buffer &New = M.Mem.create(Name,
                               !IsOnHost ? Space::Unknown
                               : M.Data.read(Own->Base + PinnedAt, Flag).is(0)
                                   ? Space::HostHeap
                                   : Space::Pinned,
                               Content::Input, {}, /*MayBeNull=*/false);
    New.Origin = Origin;
    New.OfTensor = true;
    New.ElementBytes = ElementBytes;
    Base = New.Base;
    if (note(EmptySince).valid() && note(EmptySince).is(M.Host.unseenRuns()))
      M.Host.add({.Does = HostEvent::Allocates, .Target = &New}, Origin);
    // Another pointer to the same elements may be used to write them.
    note(EmptySince) = {};
  }
  note(LastData) = Base;
  measure();
  return Base;
}

/// Its subscripts are judged as those of a dense tensor: one that leaves its
/// axis is wrong whatever the strides are.
Expr Tensor::dataOf(int64_t ElementBytes, int Axes, const Span &Origin) const {
  ExprList Sizes;
  for (int Axis = 0; Axis < Axes; ++Axis)
    Sizes.push_back(size(Axis));
  Expr &Base = M.Unknown.remembered(
      {Own, Expr(ElementBytes).node(), productOf(Sizes).node()});
  if (!Base.valid()) {
    Tensor Dense =
        make(M, M.Mem.create("", Space::HostStack, Content::Undefined).Base,
             Shape::of(M, Sizes).address(), options());
    Dense.Name = Name;
    Dense.note(EmptySince) = std::exchange(note(EmptySince), Expr());
    Base = Dense.data(ElementBytes, Origin);
  }
  return Base;
}

} // namespace launchlint::library
