// The sizes of a tensor. Those that nothing has set are inputs, which are kept
// in step: the number of elements is always the product of the sizes.
#pragma once

#include "library/Arguments.h"

namespace launchlint::library {

inline constexpr ScalarType Count{Element::Integer, Int64};
inline constexpr int MaxAxes = 8;

/// The one value that \p Small can have on this path, if it is one of a few
/// numbers from 0 up.
std::optional<int> settled(Machine &M, Expr Small);

/// It never changes. An operation in place gives its tensor another.
class Shape {
public:
  /// Where its parts lie in its object. An axis that is counted from the end of
  /// an unknown number of them has a place of its own, before the first.
  static constexpr int RankAt = 0, ElementsAt = 8, SizesAt = 16 + 8 * MaxAxes,
                       Bytes = SizesAt + 8 * MaxAxes;

  /// \p Name is that of a tensor which has it.
  Shape(Machine &M, const Buffer &Object, std::string Name);
  static Shape of(Machine &M, llvm::ArrayRef<Expr> Sizes);
  /// Some shape, but not one that a caller may choose.
  static Shape unknown(Machine &M);
  /// The one whose sizes the list at \p List shows, if any.
  static std::optional<Shape> listedAt(Machine &M, Expr List);

  Expr address() const { return Object->Base; }
  Expr rank() const;
  Expr size(int Axis) const;
  Expr elements() const;
  /// None if the number of axes is not known.
  std::optional<ExprList> sizes() const;
  /// The code has asked for all that its number of elements depends on.
  bool isMeasured() const;
  /// Where the result is known to hold, \p Other answers as this one does.
  Expr equals(const Shape &Other) const;

private:
  Expr &note(const char &Key, int Axis = 0) const;
  Expr read(int Offset, const std::string &Part) const;
  std::optional<int> axes() const;
  bool isFactor(int Axis) const;
  Expr factored() const;

  Machine &M;
  const Buffer *Object;
  std::string Name;
};

Expr productOf(llvm::ArrayRef<Expr> Sizes);

} // namespace launchlint::library
