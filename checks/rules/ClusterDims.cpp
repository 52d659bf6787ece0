#include "rules/Rules.h"

namespace launchlint {
namespace {

void checkDivisibility(RuleContext &C, const Dim3 &Cluster) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const Expr Blocks = C.L.Grid[Axis], Side = Cluster[Axis];
    if (Side.is(1))
      continue;
    const Expr Fault = Side > 0 && Blocks % Side > 0;
    std::optional<Witness> Found = C.check(
        {.Claim = formatv("the grid's {0} is whole clusters", axisName(Axis)),
         .Where = C.L.Syntax.Grid,
         .Fault = Fault,
         .About = Obligation::KernelsNeed});
    if (!Found)
      continue;
    const Assignment Values = Found->Values.fork();
    C.report(C.L.Syntax.Grid,
             formatv("the grid has {0} blocks along {1}, which is no multiple "
                     "of the cluster's {2}",
                     Values.at(Blocks), axisName(Axis), Values.at(Side)),
             std::move(*Found), Fault)
        .note(C.L.Syntax.Whole,
              C.with(Values, Blocks) + "the launch is rejected")
        .advise(C.L.Syntax.Grid,
                formatv("round the grid up to a multiple of {0}, and guard the "
                        "extra blocks",
                        C.hostText(Side)));
  }
}

void checkSize(RuleContext &C, Expr Blocks) {
  const bool HasClusters =
      C.Options.OldestArch &&
      C.Options.OldestArch->Capability >= FirstWithClusters;
  const int Limit =
      C.L.AllowsLargeClusters ? MaxClusterBlocks : PortableClusterBlocks;
  std::optional<Witness> Found = C.check(
      {.Claim = "the cluster is within the limit",
       .Fault = Blocks > Limit,
       .About = Obligation::BlockLimit,
       .Provisos = {
           {assuming("the device has clusters"), HasClusters ? 0 : Blocks > 1},
           {assuming("the opt-in to large clusters is made and granted"),
            Blocks > PortableClusterBlocks}}});
  if (!Found)
    return;
  const Int Count = Found->Values.at(Blocks);
  C.report(C.L.Syntax.Whole,
           formatv("a cluster has {0} blocks; the limit is {1}{2}", Count,
                   Limit, C.L.AllowsLargeClusters ? "" : " without opting in"),
           std::move(*Found), Blocks > Limit)
      .advise(C.L.Syntax.Whole,
              Count > MaxClusterBlocks
                  ? "use a smaller cluster"
                  : "call cudaFuncSetAttribute with "
                    "cudaFuncAttributeNonPortableClusterSizeAllowed first");
}

} // namespace

void checkClusterDims(RuleContext &C) {
  if (C.L.HasUnreadAttributes && !C.L.Cluster)
    C.leaveOpen("any cluster fits the grid and the device", {},
                "its attributes are not followed");
  if (!C.L.Cluster)
    return;
  const Expr Blocks = volume(*C.L.Cluster);
  // A launcher that asks for the device's properties may know better.
  if (C.arch().Capability < FirstWithClusters && Blocks.range().Lo > 1 &&
      !C.L.Condition.has(kind::Hardware | kind::Opaque)) {
    C.report(C.L.Syntax.Whole,
             formatv("{0} is launched in clusters, which sm_{1} does not have",
                     C.kernelName(), C.arch().Capability),
             C.anyInputs(C.L.Condition))
        .advise(C.L.Syntax.Whole, "build it for sm_90 or later only");
    return;
  }
  checkSize(C, Blocks);
  checkDivisibility(C, *C.L.Cluster);
}

} // namespace launchlint
