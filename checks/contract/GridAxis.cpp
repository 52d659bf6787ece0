#include "contract/Contract.h"

#include "llvm/ADT/STLExtras.h"

namespace launchlint {
namespace {

constexpr unsigned MaxSummands = 6;

struct Summand {
  Expr Value;
  bool Subtracted;
};

/// A named constant is kept whole: it is the size, however it was computed.
void collectSummands(Expr E, bool Subtracted, bool Outermost,
                     llvm::SmallVectorImpl<Summand> &Out) {
  Expr Inner = E;
  while (Inner.op() == Op::Wrap || (Outermost && Inner.op() == Op::Label))
    Inner = Inner.operand(0);
  if ((Inner.op() != Op::Add && Inner.op() != Op::Sub) ||
      Out.size() >= MaxSummands) {
    Out.push_back({E, Subtracted});
    return;
  }
  collectSummands(Inner.operand(0), Subtracted, false, Out);
  collectSummands(Inner.operand(1), Subtracted != (Inner.op() == Op::Sub),
                  false, Out);
}

/// \p Dividend without those of its summands that add up to \p Padding.
Expr withoutPadding(Expr Dividend, Expr Padding, const Contract &A) {
  llvm::SmallVector<Summand> Summands;
  collectSummands(Dividend, false, true, Summands);
  // Low bits first, so the size is taken from the front where there is a tie.
  for (unsigned Kept = 1; Kept + 1 < 1U << Summands.size(); ++Kept) {
    Expr Size = 0;
    for (auto [I, S] : llvm::enumerate(Summands))
      if ((Kept >> I & 1) != 0)
        Size = S.Subtracted ? Size - S.Value : Size + S.Value;
    if (A.always(equal(Dividend - Size, Padding)))
      return Size;
  }
  return {};
}

GridAxis readQuotient(Expr Quotient, Expr Blocks, const Contract &A) {
  Expr Dividend = Quotient.operand(0), Divisor = Quotient.operand(1);
  if (Quotient.op() == Op::Shr)
    Divisor = apply(Op::Shl, 1, Divisor);
  GridAxis Axis{.Extent = {}, .PerBlock = Divisor, .Quotient = Quotient};
  const bool AddsOne = A.always(equal(Blocks, Quotient + 1));
  Axis.Extent = withoutPadding(Dividend, AddsOne ? -1 : Divisor - 1, A);
  if (!Axis.Extent.valid()) {
    Axis.Extent = withoutPadding(Dividend, Divisor, A);
    // With constants, n / b + 1 cannot be told from a correction by n % b != 0.
    Axis.MayIncludeEnd =
        Axis.Extent.valid() || (AddsOne && !Dividend.constant());
  }
  if (!Axis.Extent.valid())
    Axis.Extent = Dividend;
  // Rounded up to whole blocks first. A kernel that is told the padded size
  // works on a padded buffer.
  if (const Expr Padded = Axis.Extent.bare();
      Padded.op() == Op::Mul && !A.isPassed(Padded))
    for (unsigned I = 0; I < 2; ++I)
      if (A.alwaysEqual(Padded.operand(1 - I), Divisor))
        if (const std::optional<GridAxis> First =
                findGridAxis(Padded.operand(I), A);
            First && First->RoundsUp && A.isPassed(First->Extent) &&
            A.alwaysEqual(First->PerBlock, Divisor))
          return *First;
  Axis.RoundsUp = A.always(Blocks * Divisor >= Axis.Extent);
  return Axis;
}

} // namespace

std::optional<GridAxis> findGridAxis(Expr Blocks, const Contract &A) {
  // The division that yields the block count, seen through a correction by one,
  // a cap and a floor of one. A factor or another summand means something else.
  std::optional<GridAxis> Found;
  ExprSet Pending;
  Pending.insert(Blocks);
  for (size_t Done = 0; Done < Pending.size(); ++Done) {
    Expr E = Pending[Done].bare();
    if (E.op() == Op::Div || E.op() == Op::Shr) {
      if (!A.always(Blocks <= E + 1) ||
          llvm::none_of(A.fullScenarios(), [&](const Assignment &S) {
            return S.holds(Blocks >= E);
          }))
        continue;
      GridAxis Axis = readQuotient(E, Blocks, A);
      // A share of the device, or of a fixed number of blocks, is the size of
      // no data.
      if (Axis.Extent.has(kind::Hardware) ||
          (Axis.Extent.constant() &&
           !isSubset(inputsOf(Axis.PerBlock), A.configuration())))
        continue;
      if (!Found || (Axis.RoundsUp && !Found->RoundsUp))
        Found = Axis;
    } else if (E.op() == Op::Add || E.op() == Op::Min || E.op() == Op::Max) {
      Pending.insert(E.operand(0));
      Pending.insert(E.operand(1));
    } else if (E.op() == Op::Select) {
      Pending.insert(E.operand(1));
      Pending.insert(E.operand(2));
    }
  }
  return Found;
}

} // namespace launchlint
