#include "rules/Rules.h"

namespace launchlint {

void checkGridLimit(RuleContext &C) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const Expr Blocks = C.L.Grid[Axis];
    const Expr Fault = Blocks > MaxGridDim[Axis];
    std::optional<Witness> Found = C.check(
        {.Claim = "the grid is within the limits",
         .Where = C.L.Syntax.Grid,
         .Fault = Fault,
         .About = Axis > 0 ? Obligation::GridHeight : Obligation::SizeLimit});
    if (!Found)
      continue;
    const std::string Rejected = formatv(
        "{0}the grid is {1}, so the launch is rejected and {2} never runs",
        C.with(Found->Values, Blocks), dimsText(C.L.Grid, Found->Values),
        C.kernelName());
    const std::string Message =
        formatv("gridDim.{0} {1} {2}; the limit is {3}", axisName(Axis),
                Found->Sureness == Certainty::Definite ? "is" : "can be",
                Found->Values.at(Blocks), MaxGridDim[Axis]);
    C.report(C.L.Syntax.Grid, Message, std::move(*Found), Fault)
        .note(C.L.Syntax.Whole, Rejected)
        .advise(C.L.Syntax.Grid,
                Axis == 0 ? "cap the grid and loop over the rest in the kernel"
                          : "put this dimension on x, or cap it and loop over "
                            "the rest in the kernel");
  }
  if (C.L.Cooperative)
    C.check({.Claim =
                 "all blocks of the cooperative grid fit on the device at once",
             .Where = C.L.Syntax.Grid,
             .Fault = volume(C.L.Grid) > 1,
             .About = Obligation::Host,
             .OnlyProof =
                 "that depends on the device and on the kernel's registers"});
}

} // namespace launchlint
