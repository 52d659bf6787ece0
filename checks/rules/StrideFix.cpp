// Replaces a wrong stride wherever one buffer's indices have it.
#include "rules/Fixes.h"

namespace launchlint {
namespace {

/// Another buffer may have that very stride.
bool indexesOnlyOthers(const Kernel &K, const Span &Place, const Access &Use) {
  bool InOther = false;
  for (const Access &Each : K.Accesses) {
    if (!Each.Where.covers(Place))
      continue;
    if (Each.Target == Use.Target)
      return false;
    InOther = true;
  }
  return InOther;
}

} // namespace

Fix correctStride(const RuleContext &C, const Access &Use, Expr Wrong,
                  Expr Right, bool Certain) {
  Fix Corrected{.Where = locate(Use.Where),
                .Message = "multiply by '" + C.kernelText(Right) + "'",
                .Safe = Certain};
  const Variable *From = C.kernelVariable(Wrong), *To = C.kernelVariable(Right);
  if (!From || !To)
    return Corrected;
  // Every index into this buffer that was built on the same product.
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
        const Span Place{Factor.File, Begin,
                         Begin + (Factor.End - Factor.Begin)};
        if (!isName(Body.substr(At - 1, 1)) &&
            !isName(Body.substr(At + Text.size(), 1)) &&
            !indexesOnlyOthers(*C.L.Body, Place, Use))
          Edits.insert(replaceWith(Place, To->Name));
      }
    return true;
  });
  Corrected.Edits.assign(Edits.begin(), Edits.end());
  Corrected.require(Edits.size() == 1,
                    "the same product is used in several places");
  return Corrected;
}

} // namespace launchlint
