#include "rules/Rules.h"

namespace launchlint {

void checkLaunchBounds(RuleContext &C) {

  if (!C.L.MaxThreads) {
    checkRegisterLimit(C);
    return;
  }
  const Expr Threads = volume(C.L.Block);
  const Expr Fault = Threads > *C.L.MaxThreads;
  std::optional<Witness> Found =
      C.check({.Claim = "the block is within the __launch_bounds__",
               .Where = C.L.Syntax.Block,
               .Fault = Fault,
               .About = Obligation::KernelsNeed});
  if (!Found)
    return;
  const std::string Message = formatv(
      "a block of {0} threads exceeds the __launch_bounds__({1}) of {2}",
      Found->Values.at(Threads), *C.L.MaxThreads, C.kernelName());
  const std::string Rejected =
      C.with(Found->Values, Threads) + "the launch is rejected";
  C.report(C.L.Syntax.Block, Message, std::move(*Found), Fault)
      .note(C.L.Syntax.Whole, Rejected)
      .advise(C.L.Syntax.Block,
              formatv("launch at most {0} threads a block, or raise the bound",
                      *C.L.MaxThreads));
}

} // namespace launchlint
