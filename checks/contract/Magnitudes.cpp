// The part of the contract that tells how large the project shows its sizes to
// get. A wide type alone shows nothing.

#include "contract/Contract.h"
#include "contract/Footprint.h"
#include "model/Linear.h"

namespace launchlint {
namespace {

constexpr int TriesToFit = 6;

bool isNarrowing(Expr E) {
  return E.op() == Op::Wrap && E.node()->Type.Bits == 32;
}
bool fits32Bits(Expr E) {
  return Range{INT32_MIN, UINT32_MAX}.contains(E.range());
}
bool multipliesSizes(Expr E) {
  return E.op() == Op::Mul && !E.operand(0).constant() &&
         !E.operand(1).constant();
}

/// The sizes that the kernel multiplies by an index which it has widened.
ExprSet widenedSizes(const Kernel &K) {
  ExprList Offsets;
  for (const Access &Use : K.Accesses)
    Offsets.push_back(Use.Offset);
  ExprSet Sizes;
  walk(Offsets, [&](Expr E) {
    if (multipliesSizes(E) && !fits32Bits(E) && fits32Bits(E.operand(0)) &&
        fits32Bits(E.operand(1)) && E.has(kind::BlockIdx))
      for (const Expr Factor : {E.operand(0), E.operand(1)})
        if (!Factor.has(kind::Varying | kind::BlockDim | kind::GridDim))
          Sizes.insert_range(inputsOf(Factor));
    return !isNarrowing(E);
  });
  return Sizes;
}

} // namespace

/// As in `n = argc > 1 ? atoi(argv[1]) : 1000`.
void Contract::addDefaults() {
  Expr Untyped = 1;
  walk(Modelled, [&](Expr E) {
    for (unsigned Arm = 1; E.op() == Op::Select && Arm <= 2; ++Arm)
      if (const Expr Typed = E.operand(3 - Arm).bare();
          E.operand(Arm).constant() && Typed.op() == Op::Symbol &&
          Typed.symbol().IsFromUser && !contains(E.operand(0), Typed))
        Untyped = Untyped && (Arm == 1 ? E.operand(0) : !E.operand(0));
    return E.has(kind::Input);
  });
  if (Untyped.constant())
    return;
  Defaults = reach(Reached && Untyped, [&](Expr Sym) {
    return Choice{{}, Full.front().lookup(Sym).value_or(0)};
  });
  if (Defaults && Defaults->holds(legal()))
    addScenario(Defaults->fork());
}

std::vector<Assignment> Contract::shownScenarios(Expr Value) {
  std::vector<Assignment> Shown;
  const ExprSet Sizes = operandsIn(Value, kind::Input);
  if (Defaults) {
    Assignment Untyped = Defaults->fork();
    for (const Expr Size : Sizes)
      Untyped.forget(Size);
    if (Untyped[volume(L.Grid)] &&
        llvm::all_of(Sizes, [](Expr Size) { return Size.symbol().IsFromUser; }))
      Shown.push_back(withoutUnknownSizes(*Defaults));
  }
  llvm::DenseMap<Expr, Int> Limits;
  Expr NotEmpty = 1;
  for (const Expr Size : Sizes) {
    Int Limit = boundWhere(Size, Reached, {}).Hi;
    // A limit on a value with a default is one on what is typed.
    walk(Value, [&](Expr E) {
      if (E.op() == Op::Select &&
          (E.operand(1) == Size || E.operand(2) == Size))
        Limit = std::min(Limit, boundWhere(E, Reached, {}).Hi);
      return E.has(kind::Input);
    });
    if (Limit > LargestOrdinary || (Limit == Size.range().Hi && Limit > 1))
      return Shown;
    Limits[Size] = Limit;
    NotEmpty = NotEmpty && (Limit < 2 || Size > 0);
  }
  for (int Try = 0; Try < TriesToFit && !Limits.empty(); ++Try) {
    const std::optional<Assignment> Largest =
        reach(Reached && NotEmpty, [&](Expr Sym) {
          return Choice{
              {}, Limits.lookup_or(Sym, Full.front().lookup(Sym).value_or(0))};
        });
    if (!Largest)
      break;
    if (footprint(L, *Largest) < DeviceBytes) {
      Shown.push_back(withoutUnknownSizes(*Largest));
      break;
    }
    for (auto &[Size, Limit] : Limits)
      Limit -= Limit / 4;
  }
  return Shown;
}

/// PyTorch gives every size as 64 bits, so a product of those alone shows
/// nothing unless the kernel takes it as 64 bits again.
bool Contract::isCutProduct(Expr Step) const {
  const Expr Product = Step.operand(0).bare();
  if (!multipliesSizes(Product) || Product.has(kind::Varying) ||
      (fits32Bits(Product.operand(0)) && fits32Bits(Product.operand(1))))
    return false;
  return llvm::none_of(inputsOf(Product),
                       [](Expr Size) { return Size.symbol().MeasuresData; }) ||
         llvm::any_of(L.Arguments, [&](const Argument &Passed) {
           return llvm::any_of(Passed.Fields, [&](const Field &Part) {
             return Part.Bytes > 4 && Part.Value.bare() == Product &&
                    contains(Part.Value, Step);
           });
         });
}

bool Contract::expectsBeyond32Bits(Expr Value) {
  if (!Widened)
    Widened = L.Body ? widenedSizes(*L.Body) : ExprSet();
  bool Does = false;
  walk(Value, [&](Expr E) {
    if (isNarrowing(E))
      Does |= isCutProduct(E) || (multipliesSizes(E.operand(0)) &&
                                  intersects(inputsOf(E), *Widened));
    return !Does && E.has(kind::Input);
  });
  return Does;
}

} // namespace launchlint
