#include "rules/Rules.h"

namespace launchlint {

namespace {

constexpr Int MaxImageRows = 65536;

/// A grid over a texture or a surface has no more rows to cover than one has.
Expr fitsImage(const Launch &L, unsigned Axis) {
  Expr Fits = 1;
  if (Axis == 1 && L.Body && L.Body->UsesImage)
    for (Expr Input : inputsOf(L.Grid[Axis]))
      Fits = Fits && Input <= MaxImageRows;
  return Fits;
}

} // namespace

void checkGridLimit(RuleContext &C) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const Expr Blocks = C.L.Grid[Axis];
    const Expr Fault = Blocks > MaxGridDim[Axis];
    const Expr Possible =
        C.A.always(Fault) ? Fault : Fault && fitsImage(C.L, Axis);
    // With the other axes small, the data of the witness fits on a device.
    std::optional<Witness> Found =
        C.findEdgeInputs(Possible && within(volume(C.L.Grid), {1, UINT32_MAX}));
    if (!Found || Found->Sureness != Certainty::Extreme)
      Found = C.findEdgeInputs(Possible);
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
    return;
  }
}

} // namespace launchlint
