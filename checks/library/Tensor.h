// A PyTorch tensor is a pointer to an object that describes it, so copies share
// it. What nothing has set there is an input.
#pragma once

#include "library/Shape.h"

namespace launchlint::library {

/// What a `TensorOptions` says. Each is `Unset` or PyTorch's own number.
struct TensorOptions {
  static constexpr int Unset = -1, Cpu = 0, Cuda = 1;
  Expr Device = Unset, Type = Unset, IsPinned = Unset;

  /// Takes in what the call's arguments from \p First on say.
  TensorOptions &read(Machine &M, const Call &C, size_t First);
};

class Tensor {
public:
  Tensor(Machine &M, Expr Address, std::string Name);
  /// A row-major one at \p Result, whose elements are its own.
  static Tensor make(Machine &M, Expr Result, Expr Shape,
                     const TensorOptions &With);
  /// Another at \p Result, which looks at the same elements in the same way.
  Tensor view(Expr Result) const;

  bool isModelled() const { return Own != nullptr; }
  /// The address of its shape, or a choice of such.
  Expr shape() const;
  /// None after branches that gave it different ones.
  std::optional<Shape> soleShape() const;
  void setShape(Expr Address) const;

  Expr rank() const;
  /// None for an axis that is not a constant.
  std::optional<int> axis(Expr Given) const;
  Expr size(int Axis) const;
  std::optional<ExprList> sizes() const;
  Expr elements() const;

  Expr isContiguous() const;
  Expr stride(int Axis) const;
  /// None unless the code itself has laid it out.
  std::optional<ExprList> strides() const;
  /// With none, they are not known.
  void setStrides(const std::optional<ExprList> &Strides) const;
  void makeContiguous() const;

  TensorOptions options() const;
  void setOptions(const TensorOptions &With) const;
  /// 0 if its type is not known.
  int64_t elementBytes() const;
  /// The same, in terms of a type that is settled later, as by a dispatch.
  Expr elementSize() const;

  /// Nothing has been written to it yet.
  void leaveEmpty() const;
  /// The same buffer for each request with this size of element.
  Expr data(int64_t ElementBytes, const Span &Origin) const;
  /// For an accessor, which shows how many axes there are.
  Expr dataOf(int64_t ElementBytes, int Axes, const Span &Origin) const;

private:
  Expr &note(const char &Key) const;
  Expr ask(llvm::function_ref<Expr(const Shape &)> Question) const;
  bool isDense() const;
  void measure() const;

  Machine &M;
  std::string Name;
  const Buffer *Own;
};

bool isTensor(const ir::Type &Type);
ExprList rowMajorStrides(llvm::ArrayRef<Expr> Sizes);

/// Calls \p Method with the tensor that a method is called on, or with a
/// function's first argument. The other arguments start at 0 either way.
Expr callOnTensor(Machine &M, const Call &C,
                  Expr (*Method)(Machine &, const Call &, const Tensor &));
template <auto Method> Expr on(Machine &M, const Call &C) {
  return callOnTensor(M, C, Method);
}

/// The numbers in the list at argument \p I; none if they cannot be read.
std::optional<ExprList> listAt(Machine &M, const Call &C, size_t I);
/// The address of a shape with the sizes in that list, or none.
Expr shapeAt(Machine &M, const Call &C, size_t I);

/// For `==`, `!=` and `equals` on two lists of sizes.
Expr compareSizes(Machine &M, const Call &C);

#define TENSOR "{at::Tensor,at::TensorBase,torch::stable::Tensor}::"
#define SIZE_LIST "c10::{,HeaderOnly}ArrayRef::"

} // namespace launchlint::library
