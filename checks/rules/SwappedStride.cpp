#include "rules/Rules.h"

#include "analysis/Layout.h"
#include "rules/Fixes.h"

namespace launchlint {

namespace {

/// A fixed stride this small equals some extent by chance too often.
constexpr int SmallStride = 8;

bool sameSize(const RuleContext &C, Expr Ratio, Expr Stride, Expr Extent) {
  if (!C.A.alwaysEqual(Ratio, Extent))
    return false;
  // Equal constants must be the same constant, or at least large.
  return !Extent.constant() ||
         (Extent.op() == Op::Literal
              ? *Extent.constant() > SmallStride && contains(Stride, Extent)
              : contains(Stride, Extent));
}

Fix correctStride(const RuleContext &C, const Access &Use, Expr Wrong,
                  Expr Right, bool Certain) {
  Fix Corrected{.Where = locate(Use.Where),
                .Message = "multiply by '" + C.kernelText(Right) + "'",
                .Safe = Certain};
  const Variable *From = C.kernelVariable(Wrong), *To = C.kernelVariable(Right);
  if (!From || !To)
    return Corrected;
  // Every index in the kernel that was built on the same product.
  std::set<Edit> Edits;
  walk(Use.Offset, [&](Expr E) {
    const Spelling *Product =
        E.op() == Op::Mul && E.has(kind::Varying) ? C.spelling(E) : nullptr;
    if (!Product || !C.L.Body->Where.covers(Product->Whole) ||
        !Product->Whole.Exact)
      return true;
    const llvm::StringRef Body = C.L.Body->Where.text(),
                          Text = Product->Whole.text();
    for (const Span &Factor : {Product->Left, Product->Right})
      for (size_t At = Body.find(Text);
           Factor.text() == From->Name && At != llvm::StringRef::npos;
           At = Body.find(Text, At + 1)) {
        const unsigned Begin =
            C.L.Body->Where.Begin + At + (Factor.Begin - Product->Whole.Begin);
        if (!isName(Body.substr(At - 1, 1)) &&
            !isName(Body.substr(At + Text.size(), 1)))
          Edits.insert(replaceWith(
              {Factor.File, Begin, Begin + (Factor.End - Factor.Begin)},
              To->Name));
      }
    return true;
  });
  Corrected.Edits.assign(Edits.begin(), Edits.end());
  Corrected.Safe &= Edits.size() == 1;
  return Corrected;
}

/// The data decides whether an element is taken, but not where it lies, unless
/// it bounds the column.
Expr withoutDataTests(Expr Guard, Expr Column) {
  ExprList Parts = conjuncts(Guard);
  llvm::erase_if(Parts, [&](Expr Part) {
    return Part.has(kind::Opaque) && !contains(Part, Column);
  });
  return allOf(Parts);
}

bool checkPair(RuleContext &C, const Access &Use, const Layout &Shape,
               size_t Position) {
  const Coordinate &Inner = Shape.Coordinates[Position],
                   &Outer = Shape.Coordinates[Position + 1];
  const Expr Ratio = Outer.Stride / Inner.Stride,
             Needed = Inner.Extents.front();
  if (!C.A.always(equal(Outer.Stride % Inner.Stride, 0)) ||
      C.A.always(equal(Ratio, 1)) || llvm::any_of(Inner.Extents, [&](Expr E) {
        return C.A.alwaysEqual(Ratio, E);
      }))
    return false;

  Expr Wrong;
  bool OwnExtent = false;
  for (const Coordinate &Other : Shape.Coordinates)
    if (&Other != &Inner &&
        sameSize(C, Ratio, Outer.Stride, Other.Extents.front()))
      std::tie(Wrong, OwnExtent) = std::pair(Other.Extents.front(), true);
  for (const UpperBound &Bound : upperBounds(Use.Guard))
    if (!Wrong.valid() && sameSize(C, Ratio, Outer.Stride, Bound.Limit))
      Wrong = Bound.Limit;
  // A tile within a row, or a width derived from the stride, is no mistake.
  if (!Wrong.valid() || (Needed.constant() && Wrong.has(kind::Input)) ||
      intersects(inputsOf(Needed), inputsOf(Wrong)))
    return false;

  // Either rows overlap, or they are spread wider than a dense buffer allows.
  const Expr Bytes = Use.Target->Bytes;
  const Expr Guard = withoutDataTests(Use.Guard, Inner.Value);
  Expr Fault = Guard && Inner.Value >= Ratio && Outer.Value >= 1;
  std::optional<Witness> Found = C.A.findThread(Fault);
  if (!Found && Fault.has(kind::Input))
    if (std::optional<Assignment> Wide =
            C.A.scenarioNear(SmallStride, Needed > Wrong && Wrong > 1))
      Found = C.A.findThreadIn(*Wide, Fault);
  const bool Overlaps = Found.has_value();
  Expr Elements = Shape.Coordinates.front().Stride;
  for (const Coordinate &Each : Shape.Coordinates)
    Elements = Elements * Each.Extents.front();
  const bool Dense =
      Shape.Complete && Bytes.valid() && C.A.alwaysEqual(Bytes, Elements);
  if (!Found && Ratio.constant() && Shape.Complete &&
      (Bytes.valid() ? Dense
                     : (OwnExtent && Wrong.op() == Op::Label &&
                        Needed.op() == Op::Label))) {
    Fault =
        Guard && Outer.Value >= 1 && (Bytes.valid() ? Use.Offset >= Bytes : 1);
    Found = C.A.findThread(Fault);
  }
  if (!Found)
    return false;

  if ((!Overlaps && !Bytes.valid()) || Use.Guard.has(kind::Opaque))
    Found->Sureness = Certainty::Possible;
  const Assignment Values = Found->Values.fork();
  const std::string Row = C.kernelText(Outer.Value),
                    Column = C.kernelText(Inner.Value);
  C.report(
       Use.Where,
       formatv(
           "'{0}' steps by '{1}' for each '{2}', but '{3}' runs up to '{4}'",
           accessText(Use), C.kernelText(Wrong), Row, Column,
           C.kernelText(Needed)),
       std::move(*Found), Fault)
      .about(Use, Bytes.valid() ? Bytes : Elements)
      .note(C.L.Syntax.Whole,
            Overlaps ? formatv("{0}({1}, {2}) = ({3}, {4}) and ({5}, {6}) are "
                               "the same element",
                               C.with(Values, {Needed, Wrong}), Row, Column,
                               Values.at(Outer.Value), Values.at(Inner.Value),
                               Values.at(Outer.Value) + 1,
                               Values.at(Inner.Value - Ratio))
                           .str()
                     : formatv("{0}rows of {1} elements lie {2} apart",
                               C.with(Values, {Needed, Wrong}),
                               Values.at(Needed), Values.at(Ratio))
                           .str())
      .fix(correctStride(C, Use, Wrong, Needed,
                         Dense && Shape.Coordinates.size() == 2 &&
                             Inner.Value.has(kind::threadIdx(0))));
  return true;
}

} // namespace

void checkSwappedStride(RuleContext &C) {
  // Where an extent is 1, two strides are equal and their order says nothing.
  auto Narrowest = [&](const Assignment &S) {
    Int Least = Infinity;
    for (Expr Blocks : C.L.Grid)
      if (!Blocks.constant())
        Least = std::min(Least, S.at(Blocks));
    if (!volume(C.L.Block).constant())
      Least = std::min(Least, S.at(volume(C.L.Block)) / WarpSize);
    return std::min<Int>(Least, 2);
  };
  const Assignment &Roomy = *llvm::max_element(
      C.A.scenarios(), [&](const Assignment &X, const Assignment &Y) {
        return Narrowest(X) < Narrowest(Y);
      });

  for (const Access *Use : C.accesses()) {
    if (!Use->Target->isGlobal() && !Use->Target->isShared())
      continue;
    const Layout Shape = layoutOf(*Use, C.A, Roomy);
    for (size_t I = 0; I + 1 < Shape.Coordinates.size(); ++I)
      if (checkPair(C, *Use, Shape, I))
        return;
  }
  checkSilentTranspose(C);
}

} // namespace launchlint
