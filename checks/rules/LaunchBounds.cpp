#include "rules/Rules.h"

namespace launchlint {
namespace {

/// The bound that registers impose, once the probe has compiled the kernel.
void checkRegisterLimit(RuleContext &C) {
  const CompiledKernel *Compiled =
      compiledKernel(C.L, C.Options.PlanExperiments);
  if (!Compiled)
    return;
  const Expr Threads = volume(C.L.Block);
  const Expr Fault =
      Threads > Compiled->MaxThreads && Threads <= MaxBlockThreads;
  std::optional<Witness> Found =
      C.check({.Claim = "the block's registers fit on an SM",
               .Where = C.L.Syntax.Block,
               .Fault = Fault,
               .About = Obligation::BlockLimit});
  if (!Found)
    return;
  const Int Size = Found->Values.at(Threads);
  const std::string Rejected =
      C.with(Found->Values, Threads) + "the launch is rejected";
  C.report(C.L.Syntax.Block,
           formatv("{0} needs {1} registers a thread, which is too many for a "
                   "block of {2} threads",
                   C.kernelName(), Compiled->Registers, Size),
           std::move(*Found), Fault)
      .fact("registers", Int(Compiled->Registers))
      .note(C.L.Syntax.Whole, Rejected)
      .advise(C.L.Syntax.Block,
              formatv("launch at most {0} threads a block, or declare the "
                      "kernel __launch_bounds__({1})",
                      Compiled->MaxThreads, Size));
}

} // namespace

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
