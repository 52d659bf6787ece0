#include "rules/Rules.h"

namespace launchlint {

void checkBlockLimit(RuleContext &C) {

  const Dim3 &Block = C.L.Block;
  // A long x or y beside an empty side is an empty launch.
  const Expr Fault =
      volume(Block) > MaxBlockThreads || Block[2] > MaxBlockDim[2];
  std::optional<Witness> Found =
      C.check({.Claim = "the block is within the limits",
               .Where = C.L.Syntax.Block,
               .Fault = Fault,
               .About = Obligation::BlockLimit});
  if (!Found)
    return;
  const Assignment &Values = Found->Values;
  const bool TooMany = Values.holds(volume(Block) > MaxBlockThreads);
  const char *Verb = Found->Sureness == Certainty::Definite ? "is" : "can be";
  const std::string Message =
      TooMany ? formatv("the block {0} {1} threads; the limit is {2}", Verb,
                        Values.at(volume(Block)), MaxBlockThreads)
                    .str()
              : formatv("blockDim.z {0} {1}; the limit is {2}", Verb,
                        Values.at(Block[2]), MaxBlockDim[2])
                    .str();
  const std::string Rejected = formatv(
      "{0}the block is {1}, so the launch is rejected and {2} never runs",
      C.with(Values, Block), dimsText(Block, Values), C.kernelName());
  C.report(C.L.Syntax.Block, Message, std::move(*Found), Fault)
      .upsets({Effects::BlockSize})
      .note(C.L.Syntax.Whole, Rejected)
      .advise(
          C.L.Syntax.Block,
          TooMany
              ? "use a fixed block, such as 256 threads, and let the grid "
                "cover the rest"
              : "put the long dimension on x, or cover it with more blocks");
}

} // namespace launchlint
