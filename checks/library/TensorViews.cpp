// The tensors that look at another's elements in a different way.

#include "library/Tensor.h"

namespace launchlint::library {
namespace {

/// A tensor's axes. Its strides are none if they are not known.
struct Axes {
  ExprList Sizes;
  std::optional<ExprList> Strides;

  /// Argument \p I as an axis, counted from either end. \p Added are to come.
  std::optional<size_t> named(Machine &M, const Call &C, size_t I,
                              int Added = 0) const {
    const Int End = std::ssize(Sizes) + Added;
    const Int Axis = valueAt(M, C, I).constant().value_or(End);
    if (Axis < -End || Axis >= End)
      return std::nullopt;
    return Axis < 0 ? Axis + End : Axis;
  }
  /// Does the same to the sizes and the strides.
  void change(llvm::function_ref<void(ExprList &)> Change) {
    Change(Sizes);
    if (Strides)
      Change(*Strides);
  }
};

/// A name that ends in `_` changes its own tensor. \p Change is false if it
/// cannot tell the result.
template <bool (*Change)(Machine &, const Call &, Axes &)>
Expr rearrange(Machine &M, const Call &C, const Tensor &Own) {
  const bool IsInPlace = llvm::StringRef(C.Callee->Name).ends_with("_");
  const std::optional<ExprList> Sizes = Own.sizes();
  Axes Changed{Sizes.value_or(ExprList()), Own.strides()};
  const bool IsKnown = Sizes && Change(M, C, Changed);
  if (!IsKnown && !IsInPlace)
    return {};
  const Expr Result = IsInPlace ? C.This : resultObject(M, C);
  const Tensor New = IsInPlace ? Own : Own.view(Result);
  New.setShape(
      (IsKnown ? Shape::of(M, Changed.Sizes) : Shape::unknown(M)).address());
  New.setStrides(IsKnown ? Changed.Strides : std::nullopt);
  return IsInPlace && !C.Site->has(ir::IsAddress)
             ? M.Data.load(Result, C.resultType())
             : Result;
}

bool isNotModelled(Machine & /*M*/, const Call & /*C*/, Axes & /*Own*/) {
  return false;
}

bool unsqueeze(Machine &M, const Call &C, Axes &Own) {
  const std::optional<size_t> Axis = Own.named(M, C, 0, /*Added=*/1);
  if (!Axis)
    return false;
  if (Own.Strides)
    Own.Strides->insert(Own.Strides->begin() + *Axis,
                        productOf(llvm::ArrayRef(Own.Sizes).drop_front(*Axis)));
  Own.Sizes.insert(Own.Sizes.begin() + *Axis, 1);
  return true;
}

bool dropAxis(Machine &M, const Call &C, Axes &Own) {
  const std::optional<size_t> Axis = Own.named(M, C, 0);
  if (Axis)
    Own.change([&](ExprList &All) { All.erase(All.begin() + *Axis); });
  return Axis.has_value();
}

bool squeeze(Machine &M, const Call &C, Axes &Own) {
  const std::optional<size_t> Axis = Own.named(M, C, 0);
  return Axis && M.Path.Now.settle(equal(Own.Sizes[*Axis], 1)).is(1) &&
         dropAxis(M, C, Own);
}

bool transpose(Machine &M, const Call &C, Axes &Own) {
  auto Named = [&](size_t I) {
    return C.Values.empty() ? I : Own.named(M, C, I);
  };
  const std::optional<size_t> First = Named(0), Second = Named(1);
  if (!First || !Second || Own.Sizes.size() < 2)
    return false;
  Own.change([&](ExprList &All) { std::swap(All[*First], All[*Second]); });
  return true;
}

bool narrow(Machine &M, const Call &C, Axes &Own) {
  const std::optional<size_t> Axis = Own.named(M, C, 0);
  if (Axis)
    Own.Sizes[*Axis] = valueAt(M, C, 2);
  return Axis.has_value();
}

bool slice(Machine &M, const Call &C, Axes &Own) {
  const std::optional<size_t> Axis = C.Values.empty() ? 0 : Own.named(M, C, 0);
  if (!Axis || (C.Values.size() > 3 && !valueAt(M, C, 3).is(1)))
    return false;
  const Expr Size = Own.Sizes[*Axis];
  auto End = [&](size_t I, Expr Otherwise) -> Expr {
    const ir::Type &Type = typeAt(C, I);
    if (Type.isInteger())
      return valueAt(M, C, I);
    return Type.Name == "std::optional"
               ? select(hasValue(M, C[I], Type), M.Data.read(C[I], Count),
                        Otherwise)
               : Otherwise;
  };
  auto Placed = [&](Expr At) { return At.range().Hi < 0 ? At + Size : At; };
  const Expr First = Placed(End(1, 0)), Last = Placed(End(2, Size));
  Own.Sizes[*Axis] = (Last.is(Int64.range().Hi) ? Size : Last) - First;
  return true;
}

Expr permute(Machine &M, const Call &C, const Tensor &Own) {
  const std::optional<ExprList> Order = listAt(M, C, 0);
  if (!Order)
    return {};
  const std::optional<ExprList> Strides = Own.strides();
  Axes Changed{{}, Strides ? std::optional(ExprList()) : std::nullopt};
  for (const Expr Each : *Order) {
    const std::optional<int> From =
        Own.axis(Each.range().Hi < 0 ? Each + std::ssize(*Order) : Each);
    if (!From || *From < 0 || (Strides && *From >= std::ssize(*Strides)))
      return {};
    Changed.Sizes.push_back(Own.size(*From));
    if (Strides)
      Changed.Strides->push_back((*Strides)[*From]);
  }
  const Expr Result = resultObject(M, C);
  const Tensor New = Own.view(Result);
  New.setShape(Shape::of(M, Changed.Sizes).address());
  New.setStrides(Changed.Strides);
  return Result;
}

/// All the elements of \p Own, in their order.
Expr withShape(Machine &M, const Call &C, const Tensor &Own, Expr Address) {
  if (!Address.valid())
    return {};
  const Expr Result = resultObject(M, C);
  const Tensor New = Own.view(Result);
  New.setShape(Address);
  if (!M.Path.Now.settle(Own.isContiguous()).is(1))
    New.setStrides(std::nullopt);
  return Result;
}

/// A size of -1 is what the others leave, and PyTorch sees that it divides.
Expr reshape(Machine &M, const Call &C, const Tensor &Own) {
  std::optional<ExprList> Sizes = listAt(M, C, 0);
  const auto IsLeft = [](Expr Size) { return Size.is(-1); };
  if (!Sizes || llvm::none_of(*Sizes, IsLeft))
    return withShape(M, C, Own, shapeAt(M, C, 0));
  Expr &Left = *llvm::find_if(*Sizes, IsLeft) = 1;
  const Expr Given = productOf(*Sizes), All = Own.elements();
  M.Host.ensure(equal(All % Given, 0), M.Path.condition());
  Left = All / Given;
  return withShape(M, C, Own, Shape::of(M, *Sizes).address());
}

Expr reshapeAs(Machine &M, const Call &C, const Tensor &Own) {
  const Tensor Other(M, C[0], C.Arguments[0].shortText());
  return withShape(M, C, Own, Other.isModelled() ? Other.shape() : Expr());
}

Expr flatten(Machine &M, const Call &C, const Tensor &Own) {
  const Expr First = C.Values.empty() ? 0 : valueAt(M, C, 0),
             Last = C.Values.size() < 2 ? -1 : valueAt(M, C, 1);
  if (First.is(0) && Last.is(-1))
    return withShape(M, C, Own, Shape::of(M, Own.elements()).address());
  std::optional<ExprList> Sizes = Own.sizes();
  const std::optional<int> From = Own.axis(First), To = Own.axis(Last);
  if (!Sizes || !From || !To || *From < 0 || *From > *To ||
      *To >= std::ssize(*Sizes))
    return {};
  (*Sizes)[*From] =
      productOf(llvm::ArrayRef(*Sizes).slice(*From, *To - *From + 1));
  Sizes->erase(Sizes->begin() + *From + 1, Sizes->begin() + *To + 1);
  return withShape(M, C, Own, Shape::of(M, *Sizes).address());
}

constexpr Row Rows[] = {
    {TENSOR "unsqueeze{,_}", on<rearrange<unsqueeze>>},
    {TENSOR "squeeze{,_}", on<rearrange<squeeze>>},
    {TENSOR "{t,transpose,swapaxes,swapdims}{,_}", on<rearrange<transpose>>},
    {TENSOR "select", on<rearrange<dropAxis>>},
    {TENSOR "narrow", on<rearrange<narrow>>},
    {TENSOR "slice", on<rearrange<slice>>},
    {TENSOR "{as_strided,set}_", on<rearrange<isNotModelled>>},
    {TENSOR "permute", on<permute>},
    {TENSOR "{view,reshape}", on<reshape>},
    {TENSOR "{view,reshape}_as", on<reshapeAs>},
    {TENSOR "flatten", on<flatten>},
};

} // namespace

Table tensorViewCalls() { return Rows; }

} // namespace launchlint::library
