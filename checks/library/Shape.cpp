#include "library/Shape.h"
#include "llvm/ADT/Sequence.h"

namespace launchlint::library {
namespace {

/// Keys for what is remembered of a shape.
constexpr char Asked = 0, Elements = 0, Unasked = 0, Twin = 0, IsTwin = 0,
               TensorName = 0;

} // namespace

Expr productOf(llvm::ArrayRef<Expr> Sizes) {
  Expr All = 1;
  for (const Expr Size : Sizes)
    All = All * Size;
  return All;
}

std::optional<int> settled(Machine &M, Expr Small) {
  constexpr int Most = 32;
  if (const std::optional<Int> Fixed = Small.constant())
    return Range{0, Most}.contains(*Fixed) ? std::optional<int>(*Fixed)
                                           : std::nullopt;
  const ExprSet Open = symbolsOf(Small, kind::Input | kind::Opaque);
  if (Open.size() != 1)
    return std::nullopt;
  ExprList Tests;
  for (const Expr Test : M.Path.Now.Path)
    if (contains(Test, Open.front()))
      Tests.push_back(Test);
  std::optional<Int> Found;
  for (int Value = 0; Value <= Most; ++Value) {
    Assignment Tried;
    Tried.set(Open.front(), Value);
    if (llvm::any_of(Tests, [&](Expr Test) { return Tried[Test] == Int(0); }))
      continue;
    if (Found && Found != Tried[Small])
      return std::nullopt;
    Found = Tried[Small];
  }
  return Found;
}

Shape::Shape(Machine &M, const Buffer &Object, std::string Name)
    : M(M), Object(&Object), Name(std::move(Name)) {
  if (note(Twin).valid() && M.Path.Now.settle(note(IsTwin)).is(1))
    this->Object = soleTarget(note(Twin));
  // It keeps the name of the first tensor that had it.
  if (Expr &First = note(TensorName); First.valid())
    this->Name = First.symbol().Name;
  else
    First = makeOpaque({}, this->Name);
}

Shape Shape::of(Machine &M, llvm::ArrayRef<Expr> Sizes) {
  const Buffer &New = M.Mem.create("", Space::Unknown, Content::Input);
  M.Mem.setInitial({New.Id, RankAt, std::ssize(Sizes), Count});
  for (const auto [Axis, Size] : llvm::enumerate(Sizes))
    M.Mem.setInitial(
        {New.Id, SizesAt + 8 * static_cast<int>(Axis), Size, Count});
  const Shape Made(M, New, "tensor");
  Made.elements();
  return Made;
}

Shape Shape::unknown(Machine &M) {
  return {M, M.Mem.create("", Space::Unknown, Content::Opaque), "tensor"};
}

std::optional<Shape> Shape::listedAt(Machine &M, Expr List) {
  const Expr First = M.Data.pointerAt(List);
  const Buffer *Holder = soleTarget(First);
  if (!Holder || !targetsOf(First).front().Offset.is(SizesAt) ||
      !M.Unknown.remembered({Holder, &TensorName, Expr(0).node()}).valid())
    return std::nullopt;
  return Shape(M, *Holder, "");
}

Expr &Shape::note(const char &Key, int Axis) const {
  return M.Unknown.remembered({Object, &Key, Expr(Axis).node()});
}

Expr Shape::read(int Offset, const std::string &Part) const {
  const Expr Value =
      M.Data.read(address() + Offset, Count, [&] { return Name + Part; });
  if (Value.op() == Op::Symbol && Value.symbol().HeldIn == Object)
    Value.node()->Sym->MeasuresData = true;
  return Value;
}

std::optional<int> Shape::axes() const {
  const std::optional<int> Known = settled(M, read(RankAt, ".dim()"));
  return Known <= MaxAxes ? Known : std::nullopt;
}

Expr Shape::rank() const {
  const std::optional<int> Known = axes();
  return Known ? *Known : read(RankAt, ".dim()");
}

/// Of an unknown number of axes, the last may be the second.
bool Shape::isFactor(int Axis) const {
  for (int Other = 1; Other < MaxAxes; ++Other)
    if (Axis != 0 && note(Asked, Axis < 0 ? Other : -Other).valid())
      return false;
  return true;
}

/// The product of the sizes that were asked for, and of one more input for all
/// the others.
Expr Shape::factored() const {
  Expr Product = 1;
  std::string Leading, Trailing;
  for (int Place = 0; Place < 2 * MaxAxes; ++Place) {
    const int Axis = Place < MaxAxes ? Place : Place - 2 * MaxAxes;
    if (!note(Asked, Axis).valid() || !isFactor(Axis))
      continue;
    Product = Product * note(Asked, Axis);
    (Axis < 0 ? Trailing : Leading) += Axis < 0 ? ", 0" : "[0]";
  }
  Expr &Rest = M.Unknown.remembered({Object, &Unasked, Product.node()});
  if (Product.is(1))
    Rest = read(ElementsAt, ".numel()");
  else if (!Rest.valid())
    Rest = read(Bytes * (1 + Product.node()->Id),
                Leading + (Trailing.empty() ? "" : "[..." + Trailing + "]") +
                    ".numel()");
  if (Rest.op() == Op::Symbol) {
    Rest.node()->Sym->TellsEmptiness = true;
    Rest.node()->Sym->MayBeNoAxis = !Leading.empty();
  }
  return Product * Rest;
}

Expr Shape::size(int Axis) const {
  const std::optional<int> Axes = axes();
  if (Axis < 0 && Axes >= -Axis) {
    const Expr Size = size(Axis + *Axes);
    if (const Expr Earlier = note(Asked, Axis); Earlier.valid())
      M.Host.ensure(equal(Earlier, Size), M.Path.condition());
    return Size;
  }
  const Expr Size =
      read(SizesAt + 8 * Axis, ".size(" + std::to_string(Axis) + ")");
  if (!std::exchange(note(Asked, Axis), Size).valid() && note(Elements).valid())
    elements();
  return Size;
}

Expr Shape::elements() const {
  const Expr Earlier = std::exchange(note(Elements), Expr());
  const std::optional<ExprList> All = sizes();
  const Expr Product = All ? productOf(*All) : factored();
  if (Earlier.valid() && Earlier != Product)
    M.Host.ensure(equal(Earlier, Product), All ? M.Path.condition() : 1);
  if (Product.op() == Op::Mul)
    M.P.HostNames.try_emplace(Product, Name + ".numel()");
  note(Elements) = Earlier.valid() ? Earlier : Product;
  return Product;
}

std::optional<ExprList> Shape::sizes() const {
  const std::optional<int> Axes = axes();
  if (!Axes)
    return std::nullopt;
  ExprList All;
  for (int Axis = 0; Axis < *Axes; ++Axis) {
    All.push_back(size(Axis));
    if (note(Asked, Axis - *Axes).valid())
      size(Axis - *Axes);
  }
  return All;
}

bool Shape::isMeasured() const {
  const std::optional<int> Axes = axes();
  return note(Elements).valid() ||
         (Axes && llvm::all_of(llvm::seq(*Axes), [&](int Axis) {
            return note(Asked, Axis).valid();
          }));
}

Expr Shape::equals(const Shape &Other) const {
  if (Object == Other.Object)
    return 1;
  if (!axes() && Other.axes())
    return Other.equals(*this);
  Expr Same = makeSymbol({.Kind = kind::Input, .Domain = {0, 1}});
  if (!Other.note(Twin).valid() && !Other.axes()) {
    Other.note(Twin) = address();
    Other.note(IsTwin) = isTrue(Same);
  } else if (axes() && Other.axes()) {
    Same = *axes() == *Other.axes();
    Other.sizes();
  }
  Same = isTrue(Same);
  for (int Axis = -MaxAxes; Axis < MaxAxes; ++Axis)
    if (const Expr Theirs = Other.note(Asked, Axis); Theirs.valid())
      Same = Same && equal(Theirs, size(Axis));
  if (const Expr Theirs = Other.note(Elements); Theirs.valid() && !Other.axes())
    Same = Same && equal(Theirs, elements());
  return Same;
}

} // namespace launchlint::library
