#include "rules/Rules.h"

#include "rules/Fixes.h"

namespace launchlint {

namespace {

/// The path has turned away an empty object, whose sides the model does not
/// tie to its count of elements.
bool excludesEmptyObjects(const Launch &L, Expr Fault) {
  return llvm::any_of(conjuncts(L.Condition), [&](Expr Test) {
    const ExprSet Tested = symbolsOf(Test, kind::Input | kind::Opaque);
    if (Tested.size() != 1 || !Tested.front().symbol().TellsEmptiness ||
        contains(Fault, Tested.front()))
      return false;
    Assignment Empty;
    Empty.set(Tested.front(), Tested.front().range().Hi == 1 ? 1 : 0);
    return Empty[Test] == Int(0);
  });
}

} // namespace

void checkEmptyLaunch(RuleContext &C) {
  for (bool IsGrid : {false, true}) {
    const Dim3 &Sizes = IsGrid ? C.L.Grid : C.L.Block;
    const Expr Fault =
        equal(Sizes[0], 0) || equal(Sizes[1], 0) || equal(Sizes[2], 0);
    const Span &Where = IsGrid ? C.L.Syntax.Grid : C.L.Syntax.Block;
    const char *What = IsGrid ? "grid" : "block";
    std::optional<Witness> Found = C.check(
        {.Claim = formatv("the {0} is not empty", What),
         .Where = Where,
         .Fault = Fault,
         .About = Obligation::SizeLimit,
         .OnlyProof = Fault.has(kind::Input) && excludesEmptyObjects(C.L, Fault)
                          ? "empty objects are turned away, but their "
                            "sides are not tied to that test"
                          : ""});
    if (!Found)
      continue;
    const std::string Rejected = formatv(
        "{0}the {1} is {2}; the launch fails, and the error stays for the next "
        "check to find",
        C.with(Found->Values, Sizes), What, dimsText(Sizes, Found->Values));
    const bool Definite = Found->Sureness == Certainty::Definite;
    C.report(Where,
             formatv("the {0} {1} empty", What, Definite ? "is" : "can be"),
             std::move(*Found), Fault)
        .causedAt(declarationOf(Where, C.L.Syntax))
        .note(C.L.Syntax.Whole, Rejected)
        .advise(Where,
                "skip the launch when there is no work, and round the size up");
  }
}

} // namespace launchlint
