#include "rules/Rules.h"

namespace launchlint {

void checkEmptyLaunch(RuleContext &C) {
  for (bool IsGrid : {false, true}) {
    const Dim3 &Sizes = IsGrid ? C.L.Grid : C.L.Block;
    const Expr Fault =
        equal(Sizes[0], 0) || equal(Sizes[1], 0) || equal(Sizes[2], 0);
    std::optional<Witness> Found = C.findEdgeInputs(Fault);
    if (!Found)
      continue;
    const Span &Where = IsGrid ? C.L.Syntax.Grid : C.L.Syntax.Block;
    const char *What = IsGrid ? "grid" : "block";
    const std::string Rejected = formatv(
        "{0}the {1} is {2}; the launch fails, and the error stays for the next "
        "check to find",
        C.with(Found->Values, Sizes), What, dimsText(Sizes, Found->Values));
    const bool Definite = Found->Sureness == Certainty::Definite;
    C.report(Where,
             formatv("the {0} {1} empty", What, Definite ? "is" : "can be"),
             std::move(*Found), Fault)
        .note(C.L.Syntax.Whole, Rejected)
        .advise(Where,
                "skip the launch when there is no work, and round the size up");
    return;
  }
}

} // namespace launchlint
